#!/bin/sh
# Submits a Slurm job array, and a job that finishes the work once every part has succeeded.
# Prints the two job ids. The nodes must share this folder.
#
#   slurm.sh animation PARTS SCRIPT [OPTION...]   frames by --shard, then the video
#   slurm.sh still PARTS SCRIPT [OPTION...]       samples by --slice, then --merge
#
# CPUS sets the cores for each part; SBATCH_PARTITION, SBATCH_TIMELIMIT and the like work as usual.
# After a failure or a time-out, submit it again: finished work is kept.
set -eu
# shellcheck source=examples/farm/job.sh
. "$(dirname "$0")/job.sh"

submit() {
  sbatch --parsable --cpus-per-task="${CPUS:-1}" "$@"
}

# The batch scripts come from stdin, and get the command as their arguments.
array=$(
  submit --job-name=luaray-part --array="1-$parts" /dev/stdin "$parts" "$lua" "$@" "$part_option" <<'END'
#!/bin/sh
parts=$1
shift
exec "$@" "$SLURM_ARRAY_TASK_ID/$parts"
END
)
array=${array%%;*} # without the cluster's name

finish=$(
  submit --job-name=luaray-finish --dependency="afterok:$array" --kill-on-invalid-dep=yes \
    /dev/stdin "$lua" "$@" ${finish_option:+"$finish_option"} <<'END'
#!/bin/sh
exec "$@"
END
)
echo "$array ${finish%%;*}"
