#!/bin/sh
# Checks the tarball as CRAN does, less what needs the internet. Any finding fails, but for the size of
# the installed library, which holds the Rust core.
set -eu
cd build
_R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false R_LIBS= \
    R CMD check --as-cran --no-manual cogchoice_*.tar.gz
! grep -E '(NOTE|WARNING|ERROR)$' cogchoice.Rcheck/00check.log | grep -v -e 'installed package size' -e '^Status'
