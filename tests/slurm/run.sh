#!/bin/sh
# Runs examples/farm/slurm.sh against a real single-node Slurm, and compares with plain runs.
#
# Nothing is installed: Debian's packages are unpacked in a temporary folder. The daemons live in
# namespaces of their own, where loopback is the only network and where they end with this script.
# That needs root. Run it from the repository's root, as `make test-slurm` does.
set -eu

say() {
    echo "slurm: $*"
}

fail() {
    say "FAILED: $*" >&2
    tail -n 20 "$work"/*.log "$work"/jobs/slurm-*.out >&2 || true
    exit 1
}

unpack_packages() {
    wanted="slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge iproute2"
    missing=$(apt-get install --simulate --no-install-recommends $wanted | awk '/^Inst/ {print $2}')
    (cd "$work" && apt-get download -qq -o APT::Sandbox::User=root $wanted $missing)
    for package in "$work"/*.deb; do
        dpkg-deb --extract "$package" "$work/root"
    done
    # Where Debian would link these through update-alternatives.
    for daemon in "$work"/root/usr/sbin/*-wlm; do
        [ ! -e "$daemon" ] || ln -s "$daemon" "${daemon%-wlm}"
    done
}

# wait_until SECONDS COMMAND...
wait_until() {
    deadline=$(($(date +%s) + $1))
    shift
    until "$@"; do
        [ "$(date +%s)" -lt "$deadline" ] || fail "gave up waiting for: $*"
        sleep 0.5
    done
}

node_is_idle() {
    [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]
}

queue_is_empty() {
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

start_cluster() {
    plugins=$(dirname "$(find "$work/root" -name libslurmfull.so)")
    export PATH="$work/root/usr/sbin:$work/root/usr/bin:$work/root/bin:$PATH"
    export LD_LIBRARY_PATH="$plugins:${plugins%/*}" SLURM_CONF="$work/slurm.conf"
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # or getaddrinfo decides that there is no IPv4

    mkdir "$work/state" "$work/spool"
    cat >"$SLURM_CONF" <<END
ClusterName=luaray
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
PluginDir=$plugins
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END
    mungekey --create --keyfile="$work/munge.key"
    munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" --log-file="$work/munge.log"
    slurmctld
    slurmd -d "$work/root/usr/sbin/slurmstepd"
    wait_until 60 node_is_idle
}

# Submits a job, waits for it, and leaves the id of its last step in $finish.
submit() {
    ids=$("$examples/farm/slurm.sh" "$@")
    finish=${ids#* }
    wait_until 180 queue_is_empty
}

test_animation() {
    set -- "$examples/orbit.lua" --width 65 --samples 2 --frames 7 --output
    submit animation 3 "$@" "farm's orbit.mp4"
    lua5.4 "$@" plain.mp4 >/dev/null
    grep -q "0 frames rendered, 7 reused" "slurm-$finish.out" || fail "the last job had to render"
    diff -r "farm's orbit-frames" plain-frames || fail "the shards' frames differ from one run's"
    frames=$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 \
        "farm's orbit.mp4")
    [ "$frames" = 7 ] || fail "the video has $frames frames, not 7"
    say "three shards and an encoding job made the same animation as one run"
}

test_still() {
    set -- "$examples/farm/still.lua" --width 48 --samples 10 --output
    submit still 3 "$@" farm.pfm
    lua5.4 "$@" plain.pfm && lua5.4 "$@" plain.pfm --merge 1 >/dev/null
    lua5.4 -e 'local rt = require "luaray"
        assert(rt.compare(rt.load_image "farm.pfm", rt.load_image "plain.pfm").max < 1e-5)' ||
        fail "the merged slices differ from one render"
    say "three slices and a merging job made the same still as one run"
}

test_failure() {
    submit animation 2 "$examples/orbit.lua" --width 0 --output broken.mp4
    scontrol show job "$finish" | grep -q JobState=CANCELLED || fail "a failed array was finished"
    say "failed parts cancel the encoding job"
}

if [ "${1:-}" = inside ]; then
    work=$2 examples=$PWD/examples
    export LUA_CPATH="${LUA_CPATH:-$PWD/?.so}"
    start_cluster
    cd "$work/jobs"
    test_animation
    test_still
    test_failure
    exit
fi

[ "$(id -u)" = 0 ] || exec sudo env LUA_CPATH="${LUA_CPATH:-$PWD/?.so}" "$0"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir "$work/jobs"
unpack_packages
unshare --net --uts --pid --mount-proc --fork --kill-child "$0" inside "$work"
say "passed"
