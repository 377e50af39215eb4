#!/bin/sh
# generate-wording.sh FOLDER: unpacks the packages of tools/wording/sources.txt in FOLDER, unless they
# are there, and writes the table of their messages' words. Needs micromamba and 15 GB.
set -eu
root=$1

# The packages are only read, and could not be installed together. An explicit list skips the solver.
if [ ! -d "$root/conda-meta" ]; then
	list=$(mktemp -d)/packages.txt
	echo @EXPLICIT >"$list"
	for package in $(grep -v '^#' tools/wording/sources.txt); do
		micromamba search -c conda-forge "$package" | awk '$1 == "URL" {print $2}' >>"$list"
	done
	micromamba create --yes --quiet --no-pyc --prefix "$root" --file "$list"
	rm -r "$(dirname "$list")"
fi

libraries=$(find "$root" -type f \( -name '*.so' -o -name '*.so.[0-9]*' -o -name 'python3.[0-9][0-9]' \) -size +8k |
	grep -vE 'test|Test|gconv|instrumentation|unicodedata|_tkinter|_curses')

# shellcheck disable=SC2086 # one argument for each library
{
	"$root/bin/python3" -B tools/wording/messages.py "$root"
	# The lines that the parsers know, from any release of vLLM.
	grep -rhoE --include='*.go' --exclude='*_test.go' '"[^"]* [^"]*"' internal/vllm/syntax
} | go run ./tools/wording internal/redact/wording/table.bin $libraries
