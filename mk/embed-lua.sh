#!/bin/sh
# Prints one C initialiser, {name, bytes, size}, for each Lua file given.
set -eu

for file in "$@"; do
    printf '{"%s", (const unsigned char[]){\n' "$(basename "$file" .lua)"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    printf '0}, %d},\n' "$(wc -c <"$file")"
done
