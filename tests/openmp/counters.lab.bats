#!/usr/bin/env bats
# A performance group for the parallel regions of an unmodified program, in the x86 guest.
load ../support/common
load ../support/lab

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O2 -g -fopenmp -o additions "$BATS_TEST_DIRNAME/programs/additions.c"
    LAB_SMP=2 in_x86_guest spr <<'GUEST'
export OMP_WAIT_POLICY=passive
keep alone likwid-perfctr -C 0-1 -g MEM_DP -O --functions ./additions
keep job likwid-mpirun -mpi mpich -np 1 -t 2 -g MEM_DP -O --functions ./additions
GUEST
}

# Socket 0's eight channels count 36 times the event's code a millisecond, in lines of 64 bytes.
BANDWIDTH=$((36 * (0x05cf + 0x05f0) * 64 / 1000))

@test "MEM_DP has each thread's FLOPs and the socket's bandwidth, also under likwid-mpirun" {
    cd "$BATS_FILE_TMPDIR"
    for name in alone job; do
        cat $name.out $name.err
        [ "$(<$name.status)" = 0 ]
        region=$(sed -n '/OpenMP_Implicit_Task add/,$p' $name.out)
        [ "$(csv_value FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 3 <<<"$region")" = 3200000 ]
        [ "$(csv_value FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 4 <<<"$region")" = 6400000 ]
        near "$(csv_value 'Memory bandwidth [MBytes/s]' 2 <<<"$region")" $BANDWIDTH 2
    done
}
