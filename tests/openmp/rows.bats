#!/usr/bin/env bats
# The rows of OpenMP programs, against the times that the programs take of themselves.
# The programs are not built with a sanitizer, so they cannot load a runtime that is.
# bats file_tags=nosan
load openmp

WORKER=OpenMP_Thread_Type_ompt_thread_worker

setup_file() {
    for compiler in gcc clang; do
        plain $compiler waits-$compiler waits.c
        plain $compiler shapes-$compiler shapes.c
    done
}

has_the_waits() {
    local worker=profile.0.0.1
    equal "$(echo profile.*)" "profile.0.0.0 $worker"
    equal "$(sum 2 'Parallel_Region .*' profile.*) $(sum 2 'Implicit_Task .*' profile.*)" "2 4"
    about "$(inclusive 'OpenMP_Parallel_Region skewed')" "$(told region)"
    about "$(inclusive 'OpenMP_Implicit_Task skewed')" "$(told work0)"
    about "$(inclusive 'OpenMP_Implicit_Task skewed' $worker)" "$(told work1)"
    about "$(sum 4 'Sync_Region_Barrier_Implicit_Parallel skewed' $worker)" "$(told closing)"
    about "$(sum 4 'Sync_Region_Barrier(_Explicit)? contended' $worker)" "$(told barrier)"
    about "$(sum 4 'Mutex_Waiting_Critical contended' $worker)" "$(told critical)"
    about "$(sum 4 'Mutex_Waiting_Lock contended' $worker)" "$(told lock)"
    equal "$(sum 2 'Mutex_.*' $worker) $(sum 2 'Sync_.*' $worker)" "2 3"
    adds_up
    adds_up $worker
}

has_the_places() {
    local file=$PROGRAMS/waits.c
    contains "$(cat profile.0.0.0)" \
        "\"OpenMP_Parallel_Region skewed [{$file} {$(line_of waits.c '/* skewed'),0}]\" 1 "
    contains "$(cat profile.0.0.1)" \
        "\"OpenMP_Mutex_Waiting_Lock contended [{$file} {$(line_of waits.c '/* lock'),0}]\" 1 "
    equal "$(group 'OpenMP_Implicit_Task skewed' profile.0.0.1)" TAU_OPENMP
}

@test "each thread has its work and its waits, with either runtime, and idle time is neither" {
    for compiler in gcc clang; do
        run -0 --separate-stderr tau_exec waits-$compiler
        equal "$stderr" ""
        has_the_waits
        has_the_places
        between "$(exclusive "$WORKER" profile.0.0.1)" $(($(told idle) - 1000)) 1e8
    done
}

@test "GCC's code on LLVM's runtime is counted once" {
    LD_PRELOAD=$(llvm_runtime waits-clang) run -0 --separate-stderr tau_exec waits-gcc
    equal "$stderr" ""
    has_the_waits
    has_the_places
}

@test "calls that go past the wrappers are known from OMPT alone" {
    local preloads
    preloads=$(tau_exec -s true | grep -o 'LD_PRELOAD=[^ ]*')
    run -0 env "LD_PRELOAD=$(llvm_runtime waits-clang):${preloads#*=}" waits-clang
    about "$(sum 4 'Mutex_Waiting_Lock contended' profile.0.0.1)" "$(told lock)"
    about "$(sum 4 'Mutex_Waiting_Critical contended' profile.0.0.1)" "$(told critical)"
    equal "$(sum 2 'Implicit_Task .*' profile.*)" 4
}

@test "a program that the wrappers have built needs no tau_exec, and is counted once under it" {
    for compiler in gcc clang; do
        TAU_CC=$compiler build tau_cc.sh wrapped waits.c -fopenmp
        run -0 wrapped
        has_the_waits
    done
    run -0 tau_exec -ompt wrapped
    has_the_waits
}

@test "a killed program keeps its waits, the last closing barrier too" {
    run -137 tau_exec waits-gcc kill
    tau_recover -o recovered .
    cd recovered
    about "$(sum 4 'Sync_Region_Barrier_Implicit_Parallel skewed' profile.0.0.1)" "$(told closing)"
    between "$(exclusive "$WORKER" profile.0.0.1)" 149000 1e8
}

@test "the events tell each outermost region's time, useful time and size" {
    for compiler in gcc clang; do
        run -0 tau_exec shapes-$compiler tasks
        equal "$(event 'Team Size' 1) $(event 'Team Size' 4)" "1 2"
        about "$(event 'Useful Time (us)' 4)" "$(told tasks)"
        near "$(event 'Region Time (us)' 4)" "$(inclusive 'OpenMP_Parallel_Region tasks_in_barriers')" 1
        run -0 tau_exec waits-$compiler
        equal "$(event 'Region Time (us)' 1)" 2
        about "$(event 'Imbalance (us)' 3)" $(($(told work0) - $(told work1)))
        near "$(event "Workers' Time (us)" 3)" "$(event 'Region Time (us)' 3)" 1
        about "$(event 'Useful Time (us)' 3)" $(($(told work0) + $(told work1)))
    done
}

@test "tasks that run inside barriers are not waits" {
    for compiler in gcc clang; do
        run -0 tau_exec shapes-$compiler tasks
        equal "$(sum 2 'Task tasks_in_barriers' profile.*)" 16
        about "$(sum 4 'Task .*' profile.*)" "$(told tasks)"
        between "$(sum 4 'Sync_.*' profile.*)" 0 \
            $((2 * $(sum 5 'Parallel_Region .*' profile.*) - $(told tasks)))
        adds_up profile.0.0.1
    done
}

@test "recursive tasks are all counted, on few paths" {
    build tau_cc.sh wrapped shapes.c -fopenmp
    for command in "tau_exec shapes-gcc" "tau_exec shapes-clang" wrapped; do
        # shellcheck disable=SC2086
        TAU_CALLPATH=1 TAU_CALLPATH_DEPTH=1000 run -0 $command recursion
        # Of its 21891 calls, 10945 make two tasks and wait for them.
        equal "$output" "fibonacci 6765"
        equal "$(sum 2 'Task .*' profile.*) $(sum 2 'Sync_Region_Taskwait .*' profile.*)" "21890 10945"
        between "$(rows | wc -l)" 5 100
    done
}

@test "nested teams have all their shares, and only the outer one has events" {
    for compiler in gcc clang; do
        run -0 --separate-stderr tau_exec shapes-$compiler nested
        equal "$stderr" ""
        equal "$(sum 2 'Parallel_Region inner' profile.*) $(sum 2 'Implicit_Task inner' profile.*)" "4 8"
        equal "$(sum 2 'Sync_Region_Barrier_Implicit_Parallel .*' profile.*)" 10
        about "$(sum 4 'Implicit_Task inner' profile.*)" "$(told inner)"
        equal "$(cat profile.* | grep -c '"OpenMP Team Size" 1 2 2 ')" 1
        equal "$(cat profile.* | grep -c '"OpenMP Team Size"')" 1
    done
}

@test "nothing is throttled, and TAU's support level is accepted" {
    TAU_OMPT_SUPPORT_LEVEL=full TAU_THROTTLE_NUMCALLS=10 TAU_THROTTLE_PERCALL=1000 \
        run -0 tau_exec -T ompt shapes-gcc brief
    equal "$output" ""
    for row in Parallel_Region Sync_Region_Barrier Mutex_Waiting_Critical; do
        equal "$(calls "OpenMP_$row brief") $(group "OpenMP_$row brief")" "3000 TAU_OPENMP"
    done
}

@test "a select file can leave rows out" {
    printf 'BEGIN_EXCLUDE_LIST\nOpenMP_Sync#\nEND_EXCLUDE_LIST\n' >select.tau
    TAU_SELECT_FILE=select.tau tau_exec shapes-gcc tasks
    equal "$(sum 2 'Sync_.*' profile.*) $(sum 2 'Task .*' profile.*)" "0 16"
}

@test "a forked child has its own regions" {
    for compiler in gcc clang; do
        tau_exec shapes-$compiler forking
        equal "$(sum 2 'Implicit_Task .*' profile.0.0.*) $(sum 2 'Implicit_Task .*' profile.0.1.*)" "1 6"
    done
}

@test "a worker may end the program inside a region" {
    for compiler in gcc clang; do
        run -7 tau_exec shapes-$compiler leaving
        equal "$output$(sum 2 'Implicit_Task leaving' profile.*)" 2
    done
}

# shellcheck disable=SC2016 # the dollars are jq's
@test "a trace has every task and share, and ends all that it begins" {
    for compiler in gcc clang; do
        TRACEDIR=$compiler TAU_TRACE=1 TAU_TRACE_FORMAT=chrome tau_exec shapes-$compiler tasks
        run -0 jq -r '.traceEvents | map(select(.ph == "B")) as $starts | [
            ($starts | map(select(.name | startswith("OpenMP_Task"))) | length),
            ($starts | map(select(.name | startswith("OpenMP_Implicit_Task"))) | length),
            ($starts | length) - (map(select(.ph == "E")) | length)] | join(" ")' $compiler/traces.json
        equal "$output" "16 2 0"
    done
}

@test "regions are named in C++ and Fortran, and without debugging data" {
    for compiler in g++ clang++; do
        plain $compiler solver solver.cpp
        run -0 tau_exec solver
        equal "$output" "4950 45"
        contains "$(cat profile.0.0.1)" "OpenMP_Implicit_Task double physics::sum<double>(int) [{"
        contains "$(cat profile.0.0.1)" \
            "float physics::sum<float>(int) [{$PROGRAMS/solver.cpp} {$(line_of solver.cpp pragma),0}]"
    done
    plain gfortran solver solver.f90
    run -0 tau_exec solver
    equal "$output $(sum 2 'Mutex_Waiting_Lock physics::accumulate' profile.*)" "5000 99"
    equal "$(calls 'OpenMP_Parallel_Region solver')" 1
    contains "$(cat profile.0.0.0)" \
        "Region physics::accumulate [{$PROGRAMS/solver.f90} {$(line_of solver.f90 'parallel do'),0}]"
    for compiler in gcc clang; do
        plain $compiler bare shapes.c -g0
        tau_exec bare nested
        equal "$(sum 2 'Parallel_Region inner[.]_?omp_.*' profile.*)" 4
    done
}

@test "--functions gives each thread's counts for the regions of an unmodified program" {
    [ "$(nproc)" -ge 2 ] || skip "it needs two CPUs"
    for command in shapes-gcc shapes-clang "env shapes-gcc"; do
        # shellcheck disable=SC2086
        run -0 --separate-stderr likwid-perfctr -C N:0-1 -g PAGE_FAULTS:SW0 -O --functions $command faults
        region=$(sed -n '/^TABLE,Region OpenMP_Implicit_Task faults/,$p' <<<"$output")
        between "$(csv_value PAGE_FAULTS 3 <<<"$region")" 1000 1005
        between "$(csv_value PAGE_FAULTS 4 <<<"$region")" 3000 3005
    done
    equal "$(find . -name 'profile.*')" ""
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS:SW0 --functions true
    contains "$output" "no instrumented function ran, and no parallel region"
}
