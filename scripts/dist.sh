#!/bin/sh
# Writes an archive for each platform to dist/.
# Usage: dist.sh BUILDER VERSION OS/ARCH...
set -eu
builder=$1 version=$2
shift 2
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=otelcol-vllm_${version}_${os}_$arch
	GOOS=$os GOARCH=$arch "$builder" --config builder-config.yaml
	mkdir -p "$stage/$name"
	mv _build/otelcol-vllm "$stage/$name/"
	GOOS=$os GOARCH=$arch go build -ldflags "-s -w -X main.version=$version" -o "$stage/$name/vllm-report" ./cmd/vllm-report
	cp examples/local.yaml "$stage/$name/config.yaml"
	cp -R LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs examples deploy "$stage/$name/"
	tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
done
