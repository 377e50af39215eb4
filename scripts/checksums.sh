#!/bin/sh
# Writes the checksums of the archives and the chart in dist/.
set -eu
cd dist
if command -v sha256sum >/dev/null; then
	sha256sum -- otelcol-vllm* >checksums.txt
else
	shasum -a 256 -- otelcol-vllm* >checksums.txt
fi
cat checksums.txt
