#!/usr/bin/env bats
# Real binding on 4 sockets x 8 cores: socket s has CPUs 8s to 8s + 7.
# shellcheck disable=SC2154
load ../support/common
load ../support/lab
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_hybrid && write_access_hook
    # The guest has no network, so Slurm is fetched out here. Only root can do that.
    [ "$(id -u)" -ne 0 ] || { "$LAB/slurm-cluster" true && touch with-slurm; }
    { declare -f record in_guest_run && echo in_guest_run; } >script
    LAB_SOCKETS=4 LAB_THREADS=1 LAB_CACHE=${LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-lab} \
        in_numa_guest <<<"LAB='$LAB' INSTALLED='$INSTALLED' bash script"
}

# shellcheck disable=SC2016
in_guest_run() {
    local mask='while read -r key value; do [ "$key" != Cpus_allowed_list: ] ||
        echo "mask $SLURM_PROCID$OMPI_COMM_WORLD_RANK $value"; done </proc/$$/status'
    record sockets likwid-mpirun -mpi openmpi -np 32 -nperdomain S:8 -g CLOCK -O sh -c "$mask"
    record hybrid likwid-mpirun -np 2 -nperdomain S:1 -t 3 ./hybrid
    [ -e with-slurm ] || return 0
    # An ordinary user tries to count a whole CPU, in a job that asks for it and after it.
    local user='setpriv --reuid=65534 --clear-groups /mnt/bin/likwid-perfctr --doctor | grep "^Whole CPUs"'
    cp -r "$INSTALLED" /run/prefix && mount --bind /run/prefix /mnt
    echo 3 >/proc/sys/kernel/perf_event_paranoid
    LAB_SLURM_CONF="Prolog=$PWD/hook"$'\n'"Epilog=$PWD/hook" record access "$LAB/slurm-cluster" sh -c '
        srun --quiet -w node2 --exclusive --comment=hwperf sh -c "$0"
        until [ -z "$(squeue -h)" ]; do sleep 0.2; done; sh -c "$0"' "$user"
    # Another job holds the first CPUs of the node.
    record slurm "$LAB/slurm-cluster" salloc --quiet -w node2 -n3 -m block:block sh -c '
        srun --overlap -n1 --whole --cpu-bind=none grep Cpus_allowed_list /proc/self/status >other
        env -i PATH="$PATH" LD_LIBRARY_PATH="$LD_LIBRARY_PATH" SLURM_CONF="$SLURM_CONF" \
            salloc --quiet -w node2 -n2 -c2 -m block:block env SRUN_CPUS_PER_TASK=1 likwid-mpirun -np 2 -t 2 sh -c "$0"' "$mask"
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "32 ranks run on 32 different cores, 8 a socket, and give one merged table" {
    recall sockets
    same "$(grep ^mask <<<"$output" | sort -V)" "$(for rank in {0..31}; do echo "mask $rank $rank"; done)"
    same "$(grep -c '^TABLE,Group 1 Metric,' <<<"$output")" 1
    contains "$(table 'Group 1 Metric')" "Metric$(for rank in {0..31}; do printf ,guest:%d:%d "$rank" "$rank"; done)"
}

@test "each OpenMP thread of an MPI rank has its own core, whatever threads MPI starts" {
    recall hybrid
    same "$(sort <<<"$output")" "$(printf 'rank %d thread %d on %d of 1\n' 0 0 0 0 1 1 0 2 2 1 0 8 1 1 9 1 2 10)"
}

@test "the prolog lets an ordinary user count whole CPUs, and the epilog ends that" {
    [ -e with-slurm ] || skip "Slurm's daemons need root"
    recall access
    same "$(grep -oE 'CPUs +(yes|no)' <<<"$output" | xargs)" 'CPUs yes CPUs no'
}

@test "ranks stay on the CPUs that Slurm has given their job" {
    [ -e with-slurm ] || skip "Slurm's daemons need root"
    recall slurm
    same "$(cut -f2 other)" 0-2
    same "$(sort <<<"$output")" $'mask 0 3-4\nmask 1 5-6'
}
