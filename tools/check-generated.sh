#!/bin/sh
# Fails if `make document` changes a file that it generates.
set -eu
generated="NAMESPACE R/extendr-wrappers.R man data inst/extdata/simulated-laptops.csv"
before=$(mktemp -d)
trap 'rm -rf "$before"' EXIT
tar cf - $generated | tar xf - -C "$before"
make document >"$before/log" 2>&1 || { cat "$before/log"; exit 1; }
for path in $generated; do
    diff -r "$before/$path" "$path" || { echo "$path was stale: commit what make document wrote." >&2; exit 1; }
done
