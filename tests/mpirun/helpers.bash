# shellcheck shell=bash
# What the tests of likwid-mpirun share.

unset PBS_NODEFILE LOADL_HOSTFILE "${!LSB_@}"
PROGRAMS=$SOURCE_DIR/tests/mpirun/programs

needs_two_cpus() {
    [ "$(nproc)" -ge 2 ] || skip "two ranks need two CPUs"
}

# compile_mpi MPI OUTPUT SOURCE [FLAG...]: without sanitizers, for which MPI libraries leak.
compile_mpi() {
    "mpicc.$1" -O2 -o "${@:2}"
}

# compile_where: where.openmpi and where.mpich print their rank, host and CPUs.
compile_where() {
    compile_mpi openmpi where.openmpi "$SOURCE_DIR/tests/lab/examples/mpi-where.c"
    compile_mpi mpich where.mpich "$SOURCE_DIR/tests/lab/examples/mpi-where.c"
}

compile_hybrid() {
    compile_mpi mpich hybrid "$PROGRAMS/hybrid.c" -fopenmp -D_GNU_SOURCE
}

compile_regions() {
    compile regions "$PROGRAMS/regions.c" -DLIKWID_PERFMON -llikwid
}

# enter_empty_folder: bats keeps files of its own in the test's folder.
enter_empty_folder() {
    mkdir "$BATS_TEST_TMPDIR/job" && cd "$BATS_TEST_TMPDIR/job" || return
}

# await COMMAND...: until it succeeds, for up to a minute.
await() {
    local tries=1200
    until "$@"; do
        ((tries--)) || return 1
        sleep 0.05
    done
}

# is_gone PID: a process that nobody has reaped yet counts as gone.
is_gone() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

# same TEXT EXPECTED
same() {
    diff -u <(echo "$2") <(echo "$1")
}

# table NAME: its records, from the CSV in `output`.
table() {
    awk -F, -v name="$1" '$1 == "TABLE" { inside = index($0, name ","); next } inside' <<<"$output"
}

# two_cpus: two usable CPUs, in the order in which ranks get them.
two_cpus() {
    likwid-pin -c N:0-1 -p | tr , ' '
}

# record NAME COMMAND...: for a script in the lab; leaves the files that recall reads.
# If the script hangs, the last name on stderr tells where.
record() {
    echo "recording $1" >&2
    "${@:2}" >"$1.out" 2>"$1.err" </dev/null
    echo $? >"$1.status"
}

# recall NAME [STATUS]: sets `output` and `stderr`; fails unless the status was STATUS, or 0.
recall() {
    output=$(cat "$1.out") stderr=$(cat "$1.err")
    printf '%s\n' "$output" "$stderr"
    same "$(cat "$1.status")" "${2:-0}"
}

# write_access_hook [COMMAND]: ./hook runs that, and then the prolog with the lab's copy of Slurm.
write_access_hook() {
    local usr
    usr=${LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-lab}/slurm-$(dpkg --print-architecture)/usr
    cat >hook <<END
#!/bin/sh
${1:-}
plugins=\$(echo '$usr'/lib/*/slurm-wlm)
CORESCOPE_SLURM_BIN='$usr/bin' LD_LIBRARY_PATH=\$plugins:\${plugins%/*} exec '$INSTALLED/share/likwid/slurm/counter-access'
END
    chmod +x hook
}

# placed "HOST CPU..."...: what where.* printed into `output` is one world with exactly these ranks.
placed() {
    local rank=0 place
    same "$(grep ^rank <<<"$output" | sort -V)" "$(for place; do
        echo "rank $((rank++))/$# host ${place%% *} cpus ${place#* }"
    done)"
}
