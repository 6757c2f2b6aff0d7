#!/bin/sh
# Renders the README's pictures into docs/images/. Run it from the repository's root, after `make`.
#
#   tools/gallery.sh [NAME...]      all of them, or those named
#
# SAMPLES=8 makes quick drafts, and IMAGES=folder puts them somewhere else.
set -eu

images=${IMAGES:-docs/images}
wanted=" $* "
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$images"

# picture NAME EXTENSION WIDTH SAMPLES [OPTION...]
picture() {
    name=$1 file=$1.$2 width=$3 samples=${SAMPLES:-$4}
    shift 4
    case $wanted in "  " | *" $name "*) ;; *) return 0 ;; esac
    lua5.4 "examples/$name.lua" --width "$width" --samples "$samples" --output "$scratch/$file" "$@" \
        >/dev/null
    cp "$scratch/$file" "$images/$file"
    echo "$images/$file: $(($(wc -c <"$images/$file") / 1000)) kB"
}

picture cover jpg 1200 500
picture sunset jpg 540 32
picture pool jpg 540 64
picture gem jpg 540 96
picture caustics jpg 540 48
picture product jpg 540 64
picture night jpg 600 1024 --no-denoise
picture gyroid jpg 540 24
picture mandelbulb jpg 540 16
picture bounce gif 320 128 --frames 40 --fps 20
