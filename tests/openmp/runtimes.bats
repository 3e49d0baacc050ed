#!/usr/bin/env bats
# Each call reaches the right runtime, and one that cannot be seen gets a note.
# bats file_tags=nosan
load openmp

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O2 -D_GNU_SOURCE -o host "$PROGRAMS/host.c" -ldl
    plain gcc first.so module.c -shared -fPIC
    plain gcc eager.so module.c -shared -fPIC -DAT_LOAD
    plain clang llvm.so module.c -shared -fPIC
    # A renamed copy of libgomp, as in Python's wheels.
    LC_ALL=C sed 's/libgomp\.so\.1/libcopy.so.1/' "$(gcc -print-file-name=libgomp.so.1)" >libcopy.so.1
    gcc -O2 -g -fopenmp -fPIC -c "$PROGRAMS/module.c"
    gcc -shared -o second.so module.o libcopy.so.1 -Wl,-rpath,"$PWD"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$BATS_FILE_TMPDIR:$PATH
    export LD_LIBRARY_PATH=$BATS_FILE_TMPDIR
}

@test "every construct gives its result, with either compiler and either runtime" {
    plain gcc constructs-gcc constructs.c
    plain clang constructs-clang constructs.c
    for program in constructs-gcc constructs-clang; do
        run -0 tau_exec $program
        equal "$(grep -c ' 4950$' <<<"$output") ${#lines[@]}" "16 16"
        equal "$(sum 2 'Mutex_Waiting_Critical .*' profile.*)" 100
        equal "$(sum 2 'Mutex_Waiting_Nest_Lock .*' profile.*)" 200
        equal "$(sum 2 'Parallel_Region (tasks|others)' profile.*)" 3
        equal "$(sum 2 'Task loops' profile.*)" 100
        for file in profile.*; do adds_up "$file"; done
    done
}

@test "a program without OpenMP sees none of its symbols, and loads no runtime" {
    run -0 tau_exec host
    equal "$output" "done"
    omits OpenMP cat profile.0.0.0
    omits libgomp tau_exec cat /proc/self/maps
    build tau_cc.sh wrapped host.c -ldl
    run -0 wrapped
    equal "$output" "done"
    omits libgomp ldd "$BATS_FILE_TMPDIR/wrapped"
}

@test "plug-ins with runtimes of their own keep their results, however they are loaded" {
    # Three threads add 3, 13 and 23.
    for plugins in "Nfirst.so Nsecond.so" "Lsecond.so Lfirst.so" "Nsecond.so Gfirst.so" \
        "Gfirst.so Lsecond.so" "Lllvm.so Lsecond.so"; do
        # shellcheck disable=SC2086
        run -0 tau_exec host $plugins
        equal "$output" "39 39 39 39 done"
        equal "$(sum 2 'Implicit_Task sum_of_numbers' profile.*)" 12
        equal "$(sum 2 'Mutex_Waiting_Critical .*' profile.*)" 12
    done
}

@test "--functions starts measuring when a plain program loads a plug-in that needs it" {
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS:SW0 -O --functions host Lfirst.so
    equal "$(csv_value 'OpenMP_Implicit_Task sum_of_numbers' 2 <<<"$output")" 6
    echo 'int sum_of_numbers(void) { return 39; }' >serial.c
    for compiler in gcc clang; do
        TAU_CC=$compiler tau_cc.sh -shared -fPIC -o serial.so serial.c
        run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS:SW0 -O --functions host L./serial.so
        equal "$(csv_value sum_of_numbers 2 <<<"$output")" 2
    done
}

@test "a region may run while its plug-in is being loaded" {
    run -0 timeout 60 tau_exec host Nsecond.so Leager.so
    equal "$output $(sum 2 'Implicit_Task .*' profile.*)" "39 39 39 39 done 15"
}

@test "Python's modules are measured" {
    run -0 tau_exec "$(python3 -c 'import sys; print(sys.executable)')" -c 'import ctypes
print([ctypes.CDLL(name).sum_of_numbers() for name in ("first.so", "second.so")])'
    equal "$output $(sum 2 'Implicit_Task .*' profile.*)" "[39, 39] 6"
}

@test "libgomp gets a note if it is linked in, or called directly" {
    gcc -O2 -fopenmp -D_GNU_SOURCE -c "$PROGRAMS/shapes.c"
    gcc -s -o static shapes.o -l:libgomp.a -pthread -ldl
    run -0 tau_exec ./static faults
    contains "$output" "OpenMP is not measured: the program has libgomp linked in"
    contains "$(cat profile.0.0.0)" "<name>OpenMP Not Measured</name>"
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS:SW0 --functions ./static faults
    contains "$output" "OpenMP is not measured: the program has libgomp linked in"
    run -0 tau_exec host Dfirst.so
    contains "$output" "39 39 done"
    contains "$output" "first.so calls its runtime directly"
}

@test "LLVM's runtime gets a note under RTLD_DEEPBIND" {
    run -0 tau_exec host Dllvm.so
    contains "$output" "39 39 done"
    contains "$output" "llvm.so calls its runtime directly"
}

@test "a program that is built with AddressSanitizer, or for another liblikwid, runs" {
    mkdir other
    cc -shared -Wl,-soname,liblikwid.so.5 -o other/liblikwid.so.5 -x c /dev/null
    echo 'int pthread_attr_setaffinity_np(); void *as_in_libgomp = pthread_attr_setaffinity_np;' >extra.c
    plain gcc checked shapes.c extra.c -fsanitize=address \
        -Wl,--no-as-needed,--disable-new-dtags,-rpath,"$PWD/other" other/liblikwid.so.5
    ASAN_OPTIONS=detect_leaks=0 run -0 tau_exec checked brief
    equal "$output$(calls 'OpenMP_Parallel_Region brief')" 3000
}

@test "the user's own OMPT tool comes first, and OMP_TOOL is obeyed" {
    cc -shared -fPIC -o rival.so "$PROGRAMS/rival.c"
    OMP_TOOL_LIBRARIES=$PWD/rival.so run -0 tau_exec host Nllvm.so
    contains "$output" "the rival runs"
    contains "$output" "OpenMP is not measured: another tool"
    OMP_TOOL=disabled run -0 tau_exec host Nllvm.so
    contains "$output" "39 39 done"
    contains "$output" "OMP_TOOL disables it"
}
