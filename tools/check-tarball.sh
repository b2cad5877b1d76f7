#!/bin/sh
# Checks the tarball as CRAN does, less what needs the internet. Arguments go to R CMD check.
set -eu
cd build
_R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false R_LIBS= \
    R CMD check --as-cran --no-manual "$@" cogchoice_*.tar.gz
Rscript ../tools/judge-check.R
