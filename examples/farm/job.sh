# Reads KIND PARTS from the command line of parallel.sh or slurm.sh, and leaves SCRIPT [OPTION...].
# shellcheck shell=sh disable=SC2034

usage() {
  echo "usage: $0 animation|still PARTS SCRIPT [OPTION...]" >&2
  exit 2
}

[ $# -ge 3 ] || usage
lua=${LUA:-lua5.4}
parts=$2
case $parts in '' | 0* | *[!0-9]*) usage ;; esac
case $1 in
animation) part_option=--shard finish_option= ;; # a plain run reuses the frames and encodes them
still) part_option=--slice finish_option=--merge=$parts ;;
*) usage ;;
esac
shift 2
