#!/bin/sh
# Prints one C initialiser, {name, bytes, size}, for each Lua file given.
set -eu

# Comments and indentation only take room. Every line stays, so errors give the right number.
compact() {
    sed -e 's/^ *//' -e 's/^--.*//' "$1"
}

for file in "$@"; do
    printf '{"%s", (const unsigned char[]){\n' "$(basename "$file" .lua)"
    compact "$file" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    printf '0}, %d},\n' "$(compact "$file" | wc -c)"
done
