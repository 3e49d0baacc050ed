#!/usr/bin/env bats
# The ways to reach the markers: languages, build systems, old binaries and the environment.
# shellcheck disable=SC2016
load ../support/common
load markers

EXAMPLES=$SOURCE_DIR/examples
STRICT=(-Wall -Wextra -Werror -pedantic)

setup_file() { build_drive; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

timed() { run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -m -O "$@"; }

# by_variables GROUPS WORD...
by_variables() {
    needs_perf_event
    LIKWID_EVENTS=$1 LIKWID_THREADS=0 LIKWID_FILEPATH=${FILE:-result.txt} LIKWID_MODE=1 \
        run -0 --separate-stderr "$DRIVE" "${@:2}"
}

@test "the C example is C99, and needs no library without LIKWID_PERFMON" {
    compile triad "$EXAMPLES/triad.c" -std=c99 "${STRICT[@]}" -DLIKWID_PERFMON -llikwid
    timed ./triad
    [ "$(cells triad "call count") $(cells setup "call count")" = "20 1" ]
    contains "$output" "20 passes"
    compile plain "$EXAMPLES/triad.c" -std=c99 "${STRICT[@]}"
    timed ./plain
    contains "$stderr" -DLIKWID_PERFMON
}

@test "the OpenMP example has a column for each thread" {
    compile threads "$EXAMPLES/threads.c" -fopenmp "${STRICT[@]}" -DLIKWID_PERFMON -llikwid
    [ "$(nproc)" -gt 1 ] || skip "two CPUs are needed"
    run -0 likwid-perfctr -C N:0-1 -g TIME -m -O ./threads
    [ "$(cells integrate "call count" | xargs)" = "1 1" ]
    contains "$output" "pi is 3.141593"
    [[ $output =~ Region\ Info,HWThread\ [0-9]+,HWThread\ [0-9]+ ]]
}

@test "the C++ example's scope guard ends regions on return and on an exception" {
    compile scope "$EXAMPLES/scope.cpp" -std=c++11 "${STRICT[@]}" -DLIKWID_PERFMON -llikwid
    timed ./scope
    [ "$(cells median "call count") $(cells sort "call count")" = "2 1" ]
    lacks "$output" "still open"
}

@test "Fortran has the example, and all subroutines" {
    [ -e "$INSTALLED/include/likwid.mod" ] || skip "built without Fortran"
    compile product "$EXAMPLES/product.f90" -llikwid
    timed ./product
    [ "$(cells matmul "call count")" = 5 ]
    compile all "$PROGRAMS/all.f90" -llikwid
    run -0 likwid-perfctr -C N:0 -g TASK_CLOCK:SW0 -g TIME -m -O ./all
    contains "$output" "2 calls, 1 events, T"
    [ "$(cells "a b" "call count" 1) $(cells "a b" "call count" 2)" = "1 3" ]
    [ "$(cells "a b" DECLARED_FLOPS 3) $(cells "a b" DECLARED_BYTES 3)" = "800 3200" ]
    grep -qx "0:a b-0" fortran.txt
}

@test "all macros compile from either header, beside a program's own copies" {
    cat >all.c <<'END'
#include HEADER
#ifdef LIKWID_PERFMON
#define LIKWID_MARKER_INIT likwid_markerInit()
#define LIKWID_MARKER_START(regionTag) likwid_markerStartRegion(regionTag)
#endif
int main(void)
{
    LIKWID_MARKER_INIT; LIKWID_MARKER_THREADINIT; LIKWID_MARKER_REGISTER("a");
    LIKWID_MARKER_START("a"); LIKWID_MARKER_STOP("a"); LIKWID_MARKER_GET("a", 0, 0, 0, 0);
    LIKWID_MARKER_RESET("a"); LIKWID_MARKER_SWITCH; LIKWID_MARKER_WRITE_FILE("f");
    LIKWID_MARKER_WORK("a", 1, 2); LIKWID_MARKER_CLOSE;
    return 0;
}
END
    for compiler in "cc -std=c99" "c++ -xc++ -std=c++98"; do
        for header in likwid.h likwid-marker.h; do
            for define in -D -U; do
                $compiler "${STRICT[@]}" -Wno-long-long -I"$INSTALLED/include" \
                    -DHEADER="<$header>" ${define}LIKWID_PERFMON -c all.c
                expected=$([ $define = -D ] && echo 11 || echo 0)
                [ "$(nm -u all.o | grep -c ' likwid_marker')" = "$expected" ]
            done
        done
    done
}

@test "outside the tool there is one notice, and the calls do nothing" {
    run -0 --separate-stderr "$DRIVE" init init threadinit register=a status +a status -a status \
        reset=a status switch write=file status get=a close
    [ "$output" = "$(printf 'status,-14\n%.0s' 1 2 3 4 5)"$'\nget,0,0' ]
    [[ ${#stderr_lines[@]} = 1 && $stderr == *"likwid-perfctr -m"* && ! -e file ]]
}

@test "the variables alone give LIKWID's result file" {
    by_variables "$FAULT_EVENT|TIME" init +a touch=1000 -a cd=/ switch \
        forks=1 [ +b sleep=1 -b close ] repeat=2 [ +a sleep=10 -a ] get=a shell='ls -d /proc/$PPID' close
    [ "$(head -4 result.txt | xargs)" = "2 3 2 0:a-0 1:a-1 2:b-1" ]
    read -r id group cpu calls _ events faults < <(sed -n 5p result.txt)
    [ "$id $group $cpu $calls $events" = "0 0 0 1 1" ]
    about "$faults" 1000
    read -r id group cpu calls seconds events < <(sed -n 6p result.txt)
    [ "$id $group $cpu $calls $events" = "1 1 0 2 0" ]
    between "$seconds" 0.02 60
    contains "$output" get,2,
}

@test "the variables alone need no CLOSE, name open regions and leave no records" {
    by_variables "$FAULT_EVENT" +a touch=100 -a +open shell='grep -o "/.*\.live" /proc/$PPID/maps'
    grep -qx 0:a-0 result.txt
    [ "$(warnings "'open': still open")" = 1 ]
    [[ ${lines[0]} == *.live && ! -e $(dirname "${lines[0]}") ]]
}

@test "bad variables turn the markers off, with one message" {
    by_variables NO_SUCH_GROUP init +a status -a close
    [[ $output = status,-14 && ${#stderr_lines[@]} = 1 && $stderr == *NO_SUCH_GROUP* ]]
    FILE=missing/result.txt by_variables TIME init +a status
    [[ $output = status,-14 && $stderr == *missing* ]]
}

@test "-m sets LIKWID's variables, and WRITE_FILE works under it" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -g CLOCK -m "$DRIVE" +a -a write=now.txt \
        status write=missing/now.txt status shell='echo "$LIKWID_EVENTS $LIKWID_MODE"'
    contains "$output" $'status,0\nstatus,-2\nTIME|CLOCK -1'
    [ "$(head -2 now.txt | xargs)" = "1 2 2 0:a-0" ]
}

@test "the main thread has the list's first CPU after INIT, or once it has made a thread" {
    needs_cpus_0_and_1
    run -0 likwid-perfctr -C 1,0 -g TIME -m -O "$DRIVE" init +a -a \
        forks=1 [ shell='grep Cpus_allowed_list /proc/self/status' ]
    contains "$output" $'Region Info,HWThread 1,\n'
    contains "$output" $'Cpus_allowed_list:\t0-1\n'
    run -0 likwid-perfctr -C 1,0 -g TIME -m -O "$DRIVE" +a threads=1 [ +a -a ] -a
    contains "$output" "Region Info,HWThread 1,HWThread 0"
}

@test "THREADINIT pins a thread that has got loose" {
    needs_cpus_0_and_1
    run -0 likwid-perfctr -C 1 -g TIME -m -O env -u LD_PRELOAD taskset -c 0,1 "$DRIVE" \
        threadinit +a -a shell='grep Cpus_allowed_list /proc/$PPID/status'
    contains "$output" $'Cpus_allowed_list:\t1\n'
    contains "$output" "Region Info,HWThread 1"
}

# bats test_tags=nosan
@test "the library has LIKWID's sonames, and needs only libc" {
    library=$INSTALLED/lib/liblikwid.so
    run -0 objdump -p "$library"
    [[ $output =~ SONAME\ +liblikwid\.so\.500$'\n' ]]
    [ "$(grep NEEDED <<<"$output" | grep -cvE ' (libc|libm|libdl|libpthread|librt|ld-linux.*)\.so')" = 0 ]
    for version in 5 5.2 5.3 5.4 5.5; do
        [[ $(objdump -p "$library.$version") =~ SONAME\ +liblikwid\.so\.$version$'\n' ]]
    done
}

# Programs that were linked with an earlier release need every one of them.
@test "the library exports the public symbols on its list, and no others" {
    nm -D --defined-only "$INSTALLED/lib/liblikwid.so" |
        awk '$2 != "A" && $3 !~ /^corescope_.*@CORESCOPE_PRIVATE$|^_+(gcov|odr_asan)/ { print $3 }' | LC_ALL=C sort |
        diff "$SOURCE_DIR/markerapi/liblikwid.symbols" -
}

# bats test_tags=nosan
@test "pkg-config and CMake find a tree that has been moved" {
    cp -a "$INSTALLED" moved
    read -ra flags < <(PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig pkg-config --cflags --libs likwid)
    contains "${flags[*]}" "-I$PWD/moved/"
    cc -DLIKWID_PERFMON "$EXAMPLES/triad.c" "${flags[@]}" -o triad
    timed ./triad
    [ "$(cells triad "call count")" = 20 ]
    cmake -S "$EXAMPLES" -B build -DCMAKE_PREFIX_PATH="$PWD/moved"
    cmake --build build
    contains "$(ldd build/triad)" "$PWD/moved/lib/liblikwid.so.500"
    timed build/triad
    [ "$(cells triad "call count")" = 20 ]
}
