# The MPI wrappers, with Open MPI and MPICH, from C and Fortran.
load exec

setup_file() {
    for mpi in openmpi mpich; do compile_mpi "$mpi" "traffic.$mpi" traffic.c; done
    compile_mpi mpich ping ping.c
}

check_messages() {
    equal "$(event 'Message size sent to node 1') $(event 'Message size sent to node 0')" "41 4756 "
    equal "$(event 'Message size received from all nodes' profile.1.0.0)" "41 4756"
    equal "$(event 'Message size sent to node 0' profile.1.0.0)" "3 236"
    equal "$(event 'Message size received from all nodes')" "3 236"
    equal "$(event 'Message size received in wait' profile.1.0.0)" "28 568"
}

check_sizes() {
    equal "$(events | sed -n 's/^Message size for \([^|]*|[^|]*|[^|]*\).*/\1/p' | xargs)" \
        "broadcast|1|80 reduce|1|40 all-reduce|1|24 gather|1|56 gatherv|1|28 scatter|1|72 $(
        )all-gather|1|88 all-to-all|2|244 scan|1|16 reduce-scatter|1|28 ibroadcast|1|36 $(
        )put|1|120 get|1|124"
    equal "$(event 'Message size for gather' profile.1.0.0)" ""
    equal "$(event 'Message size for scatter' profile.1.0.0)" "1 72"
    equal "$(event 'MPI-IO Bytes Written') $(event 'MPI-IO Bytes Read')" "2 4040 1 2000"
    between "$(event_maximum 'MPI-IO Write Bandwidth (MB/s)')" 1e-6 1e6
}

check_traffic() {
    TAU_COMM_MATRIX=1 TAU_TRACE=1 TAU_PROFILE=1 run -0 launch "$1" -np 2 tau_exec "traffic.$1"
    equal "$(sort <<<"$output" | xargs)" "rank 0 is done rank 1 is done"
    # MPI's own threads get no files, and its own calls no rows.
    equal "$(echo profile.*)" "profile.0.0.0 profile.1.0.0"
    equal "$(calls 'MPI_Send()  ') $(calls 'MPI_Isend()  ') $(calls 'MPI_Bcast()  ')" "15 20 2"
    equal "$(calls 'MPI_Win_fence()  ') $(calls 'MPI_File_open()') $(group 'MPI_Put()  ')" "3 2 MPI"
    equal "$(calls 'MPI_Comm_rank()  ') $(child_calls 'MPI_File_write_at_all()')" "1 0"
    check_messages
    check_sizes
    adds_up

    tau_trace2json
    for trace in traces.otf2 traces.json; do
        run -0 summary "$trace"
        contains "$output" "messages|0|1|41|4756"
        contains "$output" "messages|1|0|3|236"
        for rank in 0 1; do agrees "$output" "profile.$rank.0.0" "$rank.0"; done
    done
}

@test "Open MPI: calls, sizes and the matrix, in the profile and the trace" { check_traffic openmpi; }
@test "MPICH: calls, sizes and the matrix, in the profile and the trace" { check_traffic mpich; }

@test "MPI's user events have call paths only on request, as Hatchet cannot read those" {
    export TAU_COMM_MATRIX=1 TAU_CALLPATH=1
    launch mpich -np 2 tau_exec traffic.mpich
    check_messages
    omits "=>" events
    omits "=>" events profile.1.0.0
    TAU_EVENT_PATHS=1 launch mpich -np 2 tau_exec ping
    equal "$(event 'Message size sent to node 1 : taupreload_main => MPI_Send()  ')" "20 160"
}

# The constructor of MPI's libnuma reaches our fopen() before a sanitizer has started.
# bats test_tags=nosan
@test "TAU_EVENT_PATHS=0 takes the call paths from the events of I/O and the heap too" {
    TAU_COMM_MATRIX=1 TAU_CALLPATH=1 TAU_EVENT_PATHS=0 launch mpich -np 2 tau_exec -io -memory ping
    contains "$(events)" "Heap Memory Used (KB) at Entry|"
    omits " : " events
}

# bats test_tags=nosan
@test "threads that call MPI at once keep their own counts, and MPI's timers are not throttled" {
    compile_mpi mpich threads mpi_threads.c -pthread
    TAU_COMM_MATRIX=1 TAU_THROTTLE_NUMCALLS=10 launch mpich -np 1 tau_exec threads
    for file in profile.0.0.{0,1}; do
        equal "$(calls 'MPI_Isend()  ' "$file") $(event 'Message size received in wait' "$file")" \
            "2000 2000 24000"
    done
}

check_ring() {
    equal "$(rows | awk -F'|' '$6 == "MPI" { sub(/\(.*/, "", $1); print $1, $2 }' | xargs)" \
        "MPI_Init 1 MPI_Comm_rank 1 MPI_Comm_size 1 MPI_Irecv 5 MPI_Send 5 MPI_Wait 5 $(
        )MPI_Allreduce 1 MPI_Allgatherv 1 MPI_Finalize 1"
    equal "$(event 'Message size sent to node 0' profile.1.0.0)" "5 400"
    equal "$(event 'Message size received in wait') $(event 'Message size for all-reduce')" \
        "5 400 1 80"
}

# bats test_tags=nosan
@test "Fortran's three bindings count each call once, in both MPIs" {
    for mpi in openmpi mpich; do
        for binding in 77 90 2008; do
            echo "$mpi $binding"
            "mpif90.$mpi" -w -DBINDING="$binding" -o ring "$PROGRAMS/ring.F90"
            TAU_COMM_MATRIX=1 launch "$mpi" -np 2 tau_exec ./ring
            check_ring
            rm profile.*
        done
    done
}

# bats test_tags=nosan
@test "the compiler wrappers give the same, however MPI is named, and tau_exec adds nothing twice" {
    export TAU_COMM_MATRIX=1
    TAU_FC=mpif90.openmpi tau_f90.sh -DBINDING=2008 -o ring "$PROGRAMS/ring.F90"
    launch openmpi -np 2 ./ring
    check_ring
    # shellcheck disable=SC2046
    tau_cc.sh -Wl,--as-needed -o ping "$PROGRAMS/ping.c" $(pkg-config --cflags --libs mpich)
    for prefix in env tau_exec; do
        rm profile.*
        launch mpich -np 2 "$prefix" ./ping
        equal "$(calls main) $(calls 'MPI_Send()  ') $(event 'Message size sent to node 1')" \
            "1 20 20 160"
    done
}

# bats test_tags=nosan
@test "an MPI that Python loads privately is found, and a serial program finds none" {
    compile_mpi openmpi ping.so ping.c -shared -fPIC
    launch openmpi -np 2 tau_exec "$(python)" -c 'if 1:
        import ctypes, sys
        assert not hasattr(ctypes.CDLL(None), "MPI_Init")
        sys.exit(ctypes.CDLL(sys.argv[1]).main())' "$BATS_FILE_TMPDIR/ping.so"
    equal "$(calls 'MPI_Recv()  ' profile.1.0.0)" 20
    [ -s profile.0.0.0 ]
    equal "$(events)" ""
}

@test "a stand-in for MPI is left alone, and an unknown MPI gets a note" {
    echo 'int MPI_Init(int *c, char ***v); int main(void) { return MPI_Init(0, 0); }' >main.c
    echo 'int MPI_Init(void) { return 5; }' >stub.c
    cc -shared -fPIC -o libstub.so stub.c
    cc -o main main.c ./libstub.so
    run -5 tau_exec ./main
    equal "$output" ""
    echo 'int PMPI_Init(void) { return 6; }' >>stub.c
    cc -shared -fPIC -o libstub.so stub.c
    run -5 tau_exec ./main
    contains "$output" "MPI calls are not measured: ./libstub.so is neither Open MPI nor"
}

# bats test_tags=nosan
@test "-io and -memory leave out MPI's start, and TAU_COLLECTIVE_SYNC times the wait" {
    TAU_COLLECTIVE_SYNC=1 TAU_TRACK_MESSAGE=1 launch mpich -np 2 tau_exec -io -memory traffic.mpich
    equal "$(child_calls 'MPI_Init()  ') $(calls 'MPI Collective Sync  ')" "0 12"
    equal "$(event 'Message size sent to all nodes') $(event 'Message size sent to node 1')" \
        "41 4756 "
    equal "$(event 'Bytes Read <file=shared.bin>' | cut -d' ' -f2)" 2000
}

# bats test_tags=nosan
@test "under likwid-mpirun the saved run has the MPI calls and the matrix" {
    TAU_COMM_MATRIX=1 run -0 timeout 120 likwid-mpirun -mpi mpich -np 2 -oversubscribe -g TIME \
        --functions --save run.json tau_exec ping
    contains "$output" "MPI_Send()"
    equal "$(jq -c 'select(.messages) | .messages' run.json | xargs)" "[[1,20,160]] [[0,20,160]]"
}

# bats test_tags=nosan
@test "a rank whose clock is an hour behind is aligned, and one that is not traced is no obstacle" {
    cc -shared -fPIC -o slow.so "$PROGRAMS/slow_clock.c"
    export TAU_TRACE=1 TAU_PROFILE=1
    launch mpich -np 1 tau_exec ping : -np 1 tau_exec -loadlib=slow.so ping
    run -0 summary traces.otf2
    contains "$output" "messages|0|1|20|160"
    between "${lines[-1]#length|}" 0 200
    agrees "$output" profile.1.0.0 1.0

    run -0 launch mpich -np 1 tau_exec ping : -np 1 ping
    contains "$output" "only some ranks are traced"
    run -0 tau_trace2otf2
    contains "$output" "only 1 of 2 ranks"
    contains "$(summary traces.otf2)" "region|0.0|MPI_Recv()  |20|"
}
