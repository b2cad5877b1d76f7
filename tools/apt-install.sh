#!/bin/sh
# Installs Debian packages, through sudo unless run as root.
set -eu
if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Please install the equivalent of: $*" >&2
    exit 1
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
