#!/usr/bin/env bats
# Where threads really run. The list is mostly B,A, so that list order differs from CPU order.
# shellcheck disable=SC2154 # run sets $stderr
load ../support/common
load programs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build_where where
    build_where where-gomp -fopenmp
    COMPILER=clang build_where where-llvm -fopenmp
    build_where where-static -fopenmp -static 2>/dev/null
    build_library libplain.so
    build_library libwith-gomp.so -fopenmp
    COMPILER=clang build_library libwith-llvm.so -fopenmp
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
    use_two_cpus
}

pin() { likwid-pin -q -c N:1,0 "$@" 2>&1; }

@test "a program starts on the whole list; then the main thread takes the first CPU, and threads wrap" {
    equals "$(pin ./where self pthreads 3)" "self: $A+$B" "pthreads: $B $A $B $A"
    equals "$(pin ./where c11)" "c11: $B $A"
    equals "$(likwid-pin -q -c N:1 ./where self pthreads 2)" "self: $B" "pthreads: $B $B $B"
}

@test "C++ threads and pthreads of one program share one sequence" {
    TEST_CFLAGS='' compile threads "$PROGRAMS/threads.cpp" -O0 -g0
    equals "$(pin ./threads)" "threads: $B $A $B"
}

@test "OpenMP thread i has entry i under both runtimes, whatever threads start first" {
    for program in where-gomp where-llvm; do
        equals "$(pin "./$program" openmp)" "openmp: $B $A"
        equals "$(pin "./$program" helper openmp)" "openmp: $B $A"
        equals "$(pin -s 0x1 "./$program" load ./libplain.so helper openmp)" "openmp: $B $A"
        equals "$(OMP_NUM_THREADS=5 pin "./$program" openmp)" "openmp: $B $A $B $A $B"
    done
}

@test "a runtime that is loaded after threads were pinned still gets the list" {
    equals "$(pin ./where helper load ./libwith-gomp.so openmp)" "openmp: $B $A"
    equals "$(pin ./where helper load ./libwith-llvm.so openmp)" "openmp: $B $A"
}

@test "a library's thread does not shift the program's" {
    equals "$(pin ./where load ./libplain.so helper pthreads 2)" "pthreads: $B $A $B"
}

# bats test_tags=nosan
@test "MPI's threads are left on the list and shift nothing" { # MPI_Init takes too long to repeat
    COMPILER=mpicc.mpich compile mpi "$PROGRAMS/mpi.c" "$PROGRAMS/steps.c" -fopenmp -O0 -g0
    run -0 --separate-stderr likwid-pin -c N:1,0 ./mpi
    equals "$output" "pthread: $A" "openmp: $B $A"
    contains "$stderr" "thread 1 (a library's helper) -> not pinned"
}

@test "conflicting placement settings are overridden, with a note" {
    for program in where-gomp where-llvm; do
        OMP_PROC_BIND=false OMP_PLACES=sockets KMP_AFFINITY=disabled GOMP_CPU_AFFINITY=$A \
            KMP_HW_SUBSET=1c run -0 --separate-stderr likwid-pin -c N:1,0 "./$program" openmp
        equals "$output" "openmp: $B $A"
        contains "$stderr" "overridden by the CPU list: OMP_PLACES=sockets, OMP_PROC_BIND=false, GOMP_CPU_AFFINITY=$A, KMP_AFFINITY=disabled, KMP_HW_SUBSET=1c"
        lacks "$stderr" "OMP: "
    done
}

@test "so are those that a script makes on the way, and its larger team goes round the list" {
    for program in where-gomp where-llvm; do
        run -0 --separate-stderr likwid-pin -c N:1,0 env OMP_PLACES=cores KMP_AFFINITY=compact \
            "GOMP_CPU_AFFINITY=$A $B" "./$program" openmp
        equals "$output" "openmp: $B $A"
        contains "$stderr" "overridden by the CPU list: OMP_PLACES=cores, GOMP_CPU_AFFINITY"
        run -0 --separate-stderr likwid-pin -c N:1,0 env OMP_NUM_THREADS=4 "./$program" openmp
        equals "$output" "openmp: $B $A $B $A"
        lacks "$stderr" overridden
    done
}

@test "a smaller OMP_NUM_THREADS cuts the list, with a note" {
    OMP_NUM_THREADS=1 run -0 --separate-stderr likwid-pin -c N:1,0 ./where pthreads 1
    equals "$output" "pthreads: $B $B"
    contains "$stderr" "the list of 2 CPUs is cut"
}

@test "skipped threads keep the whole list and use no entry, at any bit of the mask" {
    equals "$(pin -s 0x0 ./where pthreads 2)" "pthreads: $B $A $B"
    equals "$(pin --skip 0x1 ./where pthreads 3)" "pthreads: $B $A+$B $A $B"
    equals "$(pin -s A ./where pthreads 4)" "pthreads: $B $A $A+$B $B $A+$B"
    read -ra masks < <(pin -s 0x200000000000000000 ./where pthreads 71) # bit 69
    equals "${masks[*]:70}" "$A $A+$B $B"
}

@test "a program's own binding has the last word" {
    equals "$(pin ./where bound "$B")" "pthreads: $B $B"
    equals "$(pin taskset -c "$A" ./where pthreads 1)" "pthreads: $A $A"
}

@test "through scripts, env and a threaded Python launcher, the list starts afresh" {
    printf '#!/bin/sh\n./where pthreads 1\nexec ./where-gomp openmp\n' >wrap && chmod +x wrap
    equals "$(pin env X=1 ./wrap)" "pthreads: $B $A" "openmp: $B $A"
    equals "$(pin python3 -c 'import subprocess, threading
threading.Thread(target=subprocess.run, args=["./wrap"]).start()')" "pthreads: $B $A" "openmp: $B $A"
}

@test "a program that a pinned thread starts gets the whole list, and the thread keeps its CPU" {
    for function in execv execlp execle; do
        equals "$(pin ./where start "$function" ./where)" "self: $A+$B" "pthreads: $B $A"
    done
    for function in system posix_spawn; do
        equals "$(pin ./where start "$function" ./where)" "self: $A+$B" "pthreads: $B $A" "starter: $A"
    done
    equals "$(pin ./where start execv ./missing)" "starter: $A"
    equals "$(pin ./where helper fork self pthreads 1)" "self: $A+$B" "pthreads: $B $A"
}

@test "a language's runtime counts the whole list, while its threads are pinned" {
    cat >runtime.c <<-'END'
		#include <sched.h>
		#include <stdio.h>
		void count(void)
		{
		    cpu_set_t set;
		    sched_getaffinity(0, sizeof set, &set);
		    printf("%d\n", CPU_COUNT(&set));
		}
	END
    TEST_CFLAGS='' compile libjvm.so runtime.c -shared -fPIC
    equals "$(pin ./where pthreads 1 load ./libjvm.so count self)" "pthreads: $B $A" 2 "self: $B"
    equals "$(pin python3 -c 'import os, re, threading
def show():
    mask = re.search(r"Cpus_allowed_list:\s*(.*)", open("/proc/thread-self/status").read())[1]
    print(len(os.sched_getaffinity(0)), mask)
thread = threading.Thread(target=show); thread.start(); thread.join(); show()
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}); show()')" "2 $A" "2 $B" "1 $A"
}

@test "a static program gets OpenMP placement, and a note on the rest" {
    run -0 --separate-stderr likwid-pin -c N:1,0 ./where-static openmp
    equals "$output" "openmp: $B $A"
    contains "$stderr" "./where-static is statically linked"
}

@test "each thread's place is reported on stderr" {
    for program in where-gomp where-llvm; do
        run -0 --separate-stderr likwid-pin -c N:1,0 "./$program" openmp
        equals "$(cut -d ' ' -f 2- <<<"$stderr" | tail -n +2)" "main thread -> CPU $B" "thread 1 (OpenMP) -> CPU $A"
    done
    run -0 likwid-pin -c N:1 true
    equals "$output" "likwid-pin: all threads run on CPU $B"
}

@test "sharing a CPU draws a warning only while another has no thread" {
    run -0 likwid-pin -c N:0@N:0@N:1 ./where pthreads 1
    contains "$output" "warning: threads share CPU $A while CPU $B of the list has none"
    run -0 likwid-pin -c N:0,1 ./where pthreads 1 pthreads 1
    contains "$output" "warning: threads share CPU $A while CPU $B of the list has none"
    run -0 likwid-pin -c N:0@N:0@N:1 ./where pthreads 4
    lacks "$output" warning
}

@test "an existing LD_PRELOAD is kept, and a program built with AddressSanitizer starts" {
    run -0 env LD_PRELOAD="$PWD/libplain.so" likwid-pin -q -c N:1,0 cat /proc/self/maps
    contains "$output" libplain.so
    contains "$output" liblikwidpin.so
    build_where where-asan -fsanitize=address
    equals "$(pin env ASAN_OPTIONS=detect_leaks=0 ./where-asan pthreads 1)" "pthreads: $B $A"
}

@test "pinning works from a moved tree with a blank in its path" {
    mkdir -p "my tree" && cp -a "$INSTALLED"/{bin,lib} "my tree"
    equals "$("my tree/bin/likwid-pin" -q -c N:1,0 ./where pthreads 1 2>&1)" "pthreads: $B $A"
}

# bats test_tags=nosan
@test "the preload library needs libc alone" { # sanitizers add their own
    equals "$(objdump -p "$INSTALLED/lib/corescope/liblikwidpin.so" | awk '/NEEDED/ && !/ld-linux|lib(dl|pthread|rt)\./ { print $2 }')" libc.so.6
}
