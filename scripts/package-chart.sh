#!/bin/sh
# Writes the chart to dist/, with the image that it is released with as its default.
# Usage: package-chart.sh HELM IMAGE
set -eu
helm=$1 image=$2
chart=deploy/helm/otelcol-vllm
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -R "$chart/." LICENSE "$stage"
sed "s|^  repository: .*|  repository: $image|" "$chart/values.yaml" >"$stage/values.yaml"
"$helm" package "$stage" --destination dist
