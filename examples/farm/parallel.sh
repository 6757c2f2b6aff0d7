#!/bin/sh
# Spreads a job over GNU parallel, then finishes it here.
#
#   parallel.sh animation PARTS SCRIPT [OPTION...]   frames by --shard, then the video
#   parallel.sh still PARTS SCRIPT [OPTION...]       samples by --slice, then --merge
#
# For other machines that share this folder: PARALLEL='--sshloginfile hosts --workdir . --jobs 1'
set -eu
# shellcheck source=examples/farm/job.sh
. "$(dirname "$0")/job.sh"

# --quote keeps each option one word, and the unusual replacement string leaves a {} in one alone.
seq "$parts" | parallel --quote -I '{part number}' "$lua" "$@" "$part_option" "{part number}/$parts"
"$lua" "$@" ${finish_option:+"$finish_option"}
