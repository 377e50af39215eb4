#!/bin/sh
# Writes the version into each file that names it.
# Usage: stamp-version.sh VERSION
set -eu
version=$1
number='[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?'

# stamp replaces the number that follows a pattern. A file that is up to date keeps its time.
stamp() {
	before=$1
	shift
	for file; do
		text=$(sed -E "s#($before)$number#\\1$version#g" "$file")
		[ "$text" = "$(cat "$file")" ] || printf '%s\n' "$text" >"$file"
	done
}

stamp '^  version: ' builder-config.yaml test/kafka/builder-config.yaml
stamp '^version: |^appVersion: ' deploy/helm/otelcol-vllm/Chart.yaml
stamp 'app.kubernetes.io/version: "' deploy/kubernetes/otelcol-vllm.yaml
# The module, the image and the archive.
stamp 'otelcol-vllm v|otelcol-vllm[:_]' builder-config.yaml test/kafka/builder-config.yaml \
	deploy/kubernetes/otelcol-vllm.yaml examples/*/*.yaml README.md docs/*.md
