#!/bin/sh
# Unpacks promtool and prometheus from Debian's package to the folder given. Installing the package would start a server.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rwx "$work" # apt downloads as a user of its own
apt-get update -qq
(cd "$work" && apt-get download -qq prometheus && dpkg-deb -x prometheus_*.deb .)
install -D -t "$1" "$work/usr/bin/promtool" "$work/usr/bin/prometheus"
