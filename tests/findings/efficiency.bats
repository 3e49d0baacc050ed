#!/usr/bin/env bats
# The POP efficiencies of programs whose phases are known.
# bats file_tags=nosan
load ../profile/profile

# A thread that a busy machine wakes late has really waited, and the figures then say so.
# shellcheck disable=SC2034
BATS_TEST_RETRIES=2

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    source=$SOURCE_DIR/tests/findings/programs/phases.c
    gcc -O2 -fopenmp -o gnu "$source"
    clang -O2 -fopenmp -o llvm "$source"
    mpicc.openmpi -O2 -fopenmp -DWITH_MPI -o hybrid "$source"
    export OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1
}

ranks() { mpirun.openmpi --bind-to none -np 2 tau_exec hybrid "$@" >clocks; }

# are INPUT VALUE...: the six figures, in their order, are within 0.03 of these, or null.
are() {
    local found expected=("${@:2}")
    likwid-report --findings "$1" -o findings.json
    mapfile -t found < <(jq '.efficiency | .parallel, .mpi_load_balance, .mpi_communication,
        .openmp_serialisation, .openmp_load_balance, .openmp_scheduling' findings.json)
    echo "found ${found[*]}"
    for i in {0..5}; do
        if [ "${expected[i]}" = null ]; then
            equal "${found[i]}" null
        else
            between "$(jq -n "${found[i]} - (${expected[i]})")" -0.03 0.03
        fi
    done
}

# all_absent REASON: the profile in this folder has no figure, for that reason.
all_absent() {
    are . null null null null null null
    contains "$(jq -r .efficiency_absent.parallel findings.json)" "$1"
}

# The share of work by the program's own clock.
own_efficiency() {
    awk '{ threads += $1; work += $3; if ($2 > time) time = $2 } END { print work / threads / time }' clocks
}

@test "OpenMP: serial code, an uneven region and an even one, with either runtime" {
    for program in gnu llvm; do
        tau_exec $program serial 400 region 200 1000 region 600 600 >clocks
        # Of 4.0 s on two threads, 0.4 s are idle outside the regions, and 0.8 s inside.
        are . 2.8/4 null null 3.6/4 2.8/3.6 1
        are . "$(own_efficiency)" null null 3.6/4 2.8/3.6 1
    done
}

@test "OpenMP: an imbalance that changes sides is one still, and a lock is scheduling" {
    tau_exec gnu region 100 700 region 700 100
    are . 1.6/2.8 null null 1 1.6/2.8 1
    tau_exec gnu locked 800
    are . 0.5 null null 1 1 0.5
}

@test "MPI: uneven ranks are load balance, and ranks that take turns are communication" {
    ranks ranks 500 1500
    are . 2/3 2/3 1 null null null
    ranks relay 800
    are . 0.5 1 0.5 null null null
}

@test "a loop that only polls is waiting, and one that computes between its polls is not" {
    OMPI_MCA_mpi_yield_when_idle=0 ranks polled 1000 0
    likwid-report --findings . -o findings.json
    # It is 0.5, and more by the time that a neighbour takes the CPU between two polls.
    between "$(jq .efficiency.parallel findings.json)" 0.47 0.62
    OMPI_MCA_mpi_yield_when_idle=0 ranks polled 1000 50000
    are . 1 1 1 null null null
}

@test "a hybrid job's figures multiply to its parallel efficiency, in every view" {
    ranks region 1000 400 ranks 200 800
    # Four threads for 1.8 s. The ranks are outside MPI for 1.2 and 1.8 s, and 0.2 and 0.8 s alone.
    are . 3.8/7.2 1.5/1.8 1 5/6 3.8/5 1
    between "$(jq ".efficiency.parallel - $(own_efficiency)" findings.json)" -0.02 0.02
    near "$(jq '.efficiency | del(.parallel) | reduce .[] as $it (1; . * $it)' findings.json)" \
        "$(jq .efficiency.parallel findings.json)" 0.1
    likwid-report . | grep -E '^\| +MPI load balance +\| +0\.8[0-9] \|'
    likwid-report --findings . | grep -E '^\| Parallel efficiency +\| +0\.5[0-9] \|'
    likwid-report . -o page.html
    grep -qF '"label":"MPI load balance","value":0.8' page.html
}

@test "call sites change no figure" {
    TAU_CALLSITE=1 ranks ranks 500 1000
    are . 0.75 0.75 1 null null null
}

@test "a program's own routine is not MPI, whatever its name" {
    echo 'void MPI_Pack_halo() { usleep(1000); } int main() { MPI_Pack_halo(); }' >own.cpp
    tau_cxx.sh -include unistd.h own.cpp -o own
    ./own
    grep -q MPI_Pack_halo profile.0.0.0
    all_absent "no MPI call or OpenMP region"
}

@test "a team inside a team of one thread counts in full" {
    for program in gnu llvm; do
        tau_exec $program inner 400 800
        are . 0.75 null null 1 0.75 1
    done
}

@test "work in a team of one thread is serial, not uneven" {
    for program in gnu llvm; do
        tau_exec $program alone 600 region 600 600
        are . 0.75 null null 0.75 1 1
    done
}

@test "a region that never ended is not serial code, and matters only if it was long" {
    run -143 tau_exec gnu killed 200
    all_absent "had not ended"
    run -143 tau_exec llvm region 1 1 killed 200
    all_absent "had not ended"
    run -143 tau_exec gnu region 1000 2000 killed 0
    are . 0.75 null null 1 0.75 1
}

@test "excluded MPI calls are not useful time, and matter only if they were long" {
    printf 'BEGIN_EXCLUDE_LIST\nMPI_Barrier#\nEND_EXCLUDE_LIST\n' >long
    TAU_SELECT_FILE=long ranks ranks 100 300
    all_absent "MPI calls were excluded"
    sed s/Barrier/Comm_rank/ long >short
    TAU_SELECT_FILE=short ranks ranks 500 1000
    are . 0.75 0.75 1 null null null
}

@test "several jobs or programs in one profile have no figures" {
    job="mpirun.openmpi --bind-to none -np 2 hybrid ranks 1 1"
    tau_exec bash -c "$job; $job; true"
    all_absent "several MPI jobs"
    rm profile.*
    tau_exec bash -c "gnu region 100 100; gnu region 100 200; true"
    all_absent "several programs"
}

@test "MPI inside a region costs the thread that calls it, whichever that is" {
    for caller in 0 1; do
        ranks overlap $caller 1000
        are . 0.75 0.75 1 1 1 1
    done
    # Of 8 s, MPI takes 1 s in the region and 1 s after it. Idle threads lose 1.5 s.
    ranks overlap 0 1000 ranks 500 1000
    are . 4.5/8 6/8 1 4.5/6 1 1
}

@test "what does not apply or was not measured is null, with the reason" {
    nulls=(null null null null null null)
    tau_exec gnu serial 1
    are . "${nulls[@]}"
    omits Efficiency likwid-report .
    likwid-perfctr -g OS --save whole.run gnu region 1 1
    are whole.run "${nulls[@]}"
    contains "$(jq -r .efficiency_absent.parallel findings.json)" "needs a function profile"
    ranks ranks 1 1
    rm profile.1.*
    are . "${nulls[@]}"
    equal "$(jq -r .efficiency_absent.mpi_load_balance findings.json)" "ranks are missing"
    run -1 likwid-report --findings . -o findings.xml
    contains "$output" "writes .txt or .json"
}
