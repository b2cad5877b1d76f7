#!/bin/sh
# Builds build/cogchoice_VERSION.tar.gz, with vignettes and vendored crates.
set -eu
stage=build/stage/cogchoice
rm -rf build/stage build/cogchoice_*.tar.gz
mkdir -p "$stage/src/rust"
Rscript tools/vendor.R "$stage/src/rust/vendor.tar.xz"
# R would copy these large folders before it ignores them.
tar cf - --exclude=./.git --exclude=./build --exclude=./src/rust/target . | tar xf - -C "$stage"
# R installs the package once, only to knit the vignettes.
cd build && COGCHOICE_PROFILE=quick COGCHOICE_TARGET="$PWD/../src/rust/target" R CMD build stage/cogchoice
rm -rf stage
test "$(cat cogchoice_*.tar.gz | wc -c)" -lt 10000000 || { echo "The tarball is over CRAN's 10 MB." >&2; exit 1; }
