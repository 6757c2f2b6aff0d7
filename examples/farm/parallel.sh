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

# Each part's words go in as parallel's input. On its command line it would expand the {}, {#} or
# {.} in an option.
for part in $(seq "$parts"); do
  printf '%s\0' "$lua" "$@" "$part_option" "$part/$parts"
done | parallel --null --max-replace-args=$(($# + 3)) exec
"$lua" "$@" ${finish_option:+"$finish_option"}
