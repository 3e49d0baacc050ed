#!/usr/bin/env bats
# Launchers that Debian lacks, and hosts that fail, through a recording mock.
# shellcheck disable=SC2154,SC2016
load ../support/common
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin && ln -s "$SOURCE_DIR/tests/mpirun/mock-mpiexec" bin/mpiexec
    PATH=$PWD/bin:$PATH
    printf 'a:1\nb:1\n' >hosts
}

@test "Intel MPI is detected, probes once, and does not pin" {
    run -0 --separate-stderr likwid-mpirun -np 2 -hostfile hosts --mpiopts '-iface ib0' \
        sh -c 'echo $PMI_RANK $MOCK_HOST'
    same "$(sort <<<"$output")" $'0 a\n1 b'
    same "$(cut -d' ' -f1,2,4-7 calls | uniq -c | xargs)" '2 I_MPI_PIN=off -machinefile -iface ib0 -np 2'
    same "$(cat machinefile)" "$(cat hosts)"
}

@test "this host alone is not probed" {
    run -0 likwid-mpirun -np 1 -mpi intelmpi -d true
    contains "$output" 'rank 0 on '
    [ "$(wc -l <calls)" -eq 1 ]
}

@test "a launcher is known by its version" {
    MOCK_VERSION='mpirun (Open MPI) 5.0.11' run -0 likwid-mpirun --dry-run -np 1 true
    contains "$output" "bin/mpiexec --hostfile"
    MOCK_VERSION='HYDRA build details:' run -0 likwid-mpirun --dry-run -np 1 --launcher bin/mpiexec true
    contains "$output" 'MV2_ENABLE_AFFINITY=0'
    MOCK_VERSION='' run -1 likwid-mpirun -np 1 --launcher bin/mpiexec true
    contains "$output" 'add -mpi'
    MOCK_VERSION='' likwid-mpirun -np 1 --launcher bin/mpiexec -mpi intelmpi true
}

@test "a host that does not answer stops the job before it starts" {
    MOCK_DOWN=b run -1 likwid-mpirun -np 2 -hostfile hosts touch ran
    contains "$output" 'b did not answer'
    MOCK_DOWN=b MOCK_STUCK=1 LIKWID_MPIRUN_PROBE_SECONDS=1 run -1 likwid-mpirun -np 2 -hostfile hosts touch ran
    contains "$output" 'within 1 s'
    LIKWID_MPIRUN_PROBE_SECONDS=soon run -1 likwid-mpirun -np 2 -hostfile hosts touch ran
    contains "$output" "LIKWID_MPIRUN_PROBE_SECONDS: "
    run -127 likwid-mpirun -np 2 -hostfile hosts ./missing
    contains "$output" "cannot run './missing'"
    [ ! -e ran ]
}

@test "ranks that cannot reach the launching host use its folder" {
    MOCK_UNSET=LIKWID_MPIRUN_CONTACT run -0 --separate-stderr likwid-mpirun -np 2 -hostfile hosts -g CLOCK -O true
    contains "$output" ':1:'
    contains "$stderr" 'cannot be reached, so its result goes to'
    omits likwid-mpirun- ls
}

@test "a wrong -mpi is named" {
    printf '#!/bin/sh\nshift 6; exec "$@"\n' >bin/launcher && chmod +x bin/launcher
    run -1 likwid-mpirun -np 1 -mpi mpich --launcher launcher true
    contains "$output" 'has not set PMI_RANK; is -mpi right?'
}
