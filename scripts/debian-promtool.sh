#!/bin/sh
# Unpacks promtool, Prometheus and Alertmanager from Debian's packages to the folder given. Installing those would start servers.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rwx "$work" # apt downloads as a user of its own
apt-get update -qq
(cd "$work" && apt-get download -qq prometheus prometheus-alertmanager && for package in *.deb; do dpkg-deb -x "$package" .; done)
install -D -t "$1" "$work/usr/bin/promtool" "$work/usr/bin/prometheus" "$work/usr/bin/prometheus-alertmanager"
