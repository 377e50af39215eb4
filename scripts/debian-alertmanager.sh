#!/bin/sh
# Unpacks Alertmanager from Debian's package to the folder given. Installing the package would start a server.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rwx "$work" # apt downloads as a user of its own
apt-get update -qq
(cd "$work" && apt-get download -qq prometheus-alertmanager && dpkg-deb -x prometheus-alertmanager_*.deb .)
# Debian's build reads its templates from this fixed place.
install -D -m 644 -t /usr/share/prometheus/alertmanager "$work"/usr/share/prometheus/alertmanager/*.tmpl
install -D -t "$1" "$work/usr/bin/prometheus-alertmanager"
