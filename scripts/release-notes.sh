#!/bin/sh
# Prints a changelog's first section, which must be that of the tag.
# Usage: release-notes.sh CHANGELOG TAG
set -eu
changelog=$1 tag=$2
first=$(awk '/^## / { print $2; exit }' "$changelog")
if [ "$tag" != "v$first" ]; then
	echo "The tag is '$tag', but the changelog's first section is '$first'. CONTRIBUTING.md has the steps of a release." >&2
	exit 1
fi
awk '/^## / { section++; next } section == 1' "$changelog"
