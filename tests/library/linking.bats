#!/usr/bin/env bats
# Which liblikwid a program gets, with another one ahead of ours in the search path.
# bats file_tags=nosan
load ../support/common

EXAMPLE=$SOURCE_DIR/examples/triad.c

# The other library has LIKWID's names and, like it, no symbol versions.
setup_file() {
    export OTHER=$BATS_FILE_TMPDIR/other
    mkdir "$OTHER"
    {
        echo '#include <stdio.h>'
        echo '__attribute__((constructor)) static void loaded(void) { puts("the other one"); }'
        printf 'int likwid_marker%s() { return 0; }\n' Init ThreadInit {Register,Start,Stop,Get}Region \
            DeclareWork Close
    } | cc -shared -fPIC -Wl,-soname,liblikwid.so.5.2 -o "$OTHER/liblikwid.so.5.2" -x c -
    ln -s liblikwid.so.5.2 "$OTHER/liblikwid.so.5"
    ln -s liblikwid.so.5.2 "$OTHER/liblikwid.so"
}

setup() { cd "$BATS_TEST_TMPDIR" || return; }

beside_other() { LD_LIBRARY_PATH=$OTHER "$@"; }

# has_ours_alone FILE
has_ours_alone() {
    run -0 beside_other ldd "$1"
    lacks "$output" "$OTHER"
    [ "$(awk '/liblikwid\./ { print $3 }' <<<"$output")" -ef "$INSTALLED/lib/liblikwid.so" ]
}

# is_measured PROGRAM
is_measured() {
    run -0 beside_other likwid-perfctr -g TIME -m -O "$1"
    contains "$output" "call count,20"
}

@test "a program without a run path gets ours or does not start" {
    local flags
    cc -DLIKWID_PERFMON -I"$INSTALLED/include" "$EXAMPLE" -L"$INSTALLED/lib" -llikwid -o plain
    read -ra flags < <(PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig pkg-config --cflags --libs likwid)
    cc -DLIKWID_PERFMON "$EXAMPLE" "${flags[@]}" -o configured
    for program in ./plain ./configured; do
        run -0 beside_other ldd $program
        [[ $output =~ liblikwid\.so\.500\ =\>\ (not\ found|/[^\ ]*/liblikwid\.so\.500) ]]
        lacks "$output" "$OTHER"
        LD_LIBRARY_PATH=$OTHER:$INSTALLED/lib run -0 $program
        lacks "$output" "the other one"
        is_measured $program
    done
}

@test "a run path leads to ours, also from CMake" {
    compile own "$EXAMPLE" -DLIKWID_PERFMON -llikwid
    has_ours_alone ./own
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(p C)' 'find_package(likwid CONFIG)' \
        "add_executable(triad $EXAMPLE)" 'target_link_libraries(triad likwid::markers)' >CMakeLists.txt
    cmake -S . -B build -DCMAKE_PREFIX_PATH="$INSTALLED"
    cmake --build build
    has_ours_alone build/triad
}

@test "libTAU and the programs of the compiler wrappers get ours" {
    has_ours_alone "$INSTALLED/lib/libTAU.so"
    TAU_MAKEFILE=Makefile.tau tau_cc.sh -DLIKWID_PERFMON "$EXAMPLE" -llikwid -o wrapped
    has_ours_alone ./wrapped
    run -0 beside_other ./wrapped
    lacks "$output" "the other one"
    grep -q '^"main' profile.0.0.0
}

@test "a program that was linked against the other one is measured by ours" {
    cc -DLIKWID_PERFMON -I"$INSTALLED/include" "$EXAMPLE" -L"$OTHER" -llikwid -o foreign
    run -0 beside_other ./foreign
    contains "$output" "the other one"
    is_measured ./foreign
    lacks "$output" "the other one"
}

@test "a program with only markers loads neither hwloc nor libpfm4" {
    compile own "$EXAMPLE" -DLIKWID_PERFMON -llikwid
    run -0 likwid-perfctr -C N:0 -g CLOCK -m env LD_DEBUG=files ./own
    contains "$output" "file=liblikwid.so.500"
    lacks "$output" libhwloc
    lacks "$output" libpfm
}

# old_program SONAME [FLAG...]: builds ./old against a library of that name, which is then gone.
old_program() {
    printf 'int likwid_marker%s() { return 0; }\n' Init ThreadInit {Register,Start,Stop,Get}Region \
        DeclareWork Close | cc -shared -fPIC -Wl,-soname,"$1" "${@:2}" -o gone.so -x c -
    cc -DLIKWID_PERFMON -I"$INSTALLED/include" "$EXAMPLE" gone.so -o old
    rm gone.so
}

# with_cache COMMAND...: the loader has ./cache in place of the machine's.
with_cache() {
    # shellcheck disable=SC2016
    env -u LD_LIBRARY_PATH unshare -rm sh -c 'mount --bind cache /etc/ld.so.cache && exec "$@"' - "$@"
}

@test "programs of LIKWID and of 0.1.0 find the library through ldconfig's cache" {
    unshare -rm true || skip "needs user namespaces"
    echo "$INSTALLED/lib" >conf
    # The mount keeps ldconfig from its second cache.
    PATH=$PATH:/sbin unshare -rm sh -c \
        '{ [ ! -d /var/cache ] || mount -t tmpfs none /var/cache; } && ldconfig -X -C cache -f conf'
    echo 'LIKWID_5 { likwid_*; }; CORESCOPE_1 { likwid_markerDeclareWork; } LIKWID_5;' >versions
    for name in liblikwid.so.5 liblikwid.so.5.{2,3,4,5}; do
        if [ "$name" = liblikwid.so.5 ]; then
            old_program "$name" -Wl,--version-script=versions
        else
            old_program "$name"
        fi
        rm -f result.txt
        LIKWID_EVENTS=TIME LIKWID_THREADS=0 LIKWID_FILEPATH=result.txt run -0 with_cache ./old
        lacks "$output" "version information"
        grep -qE '^1 0 -?[0-9]+ 20 ' result.txt
    done
}

@test "each soname gives dlopen the one runtime" {
    cat >opens.c <<'END'
#include <dlfcn.h>
int main(int argc, char **argv)
{
    void *first = 0;
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        void *call = library ? dlsym(library, "likwid_markerInit") : 0;
        if (!call || (first && call != first))
            return 1;
        first = call;
        ((void (*)(void))call)();
        dlclose(library);
    }
}
END
    cc opens.c -ldl -o opens
    ./opens "$INSTALLED"/lib/liblikwid.so.{5,5.2,5.3,5.4,5.5,500}
    ./opens "$INSTALLED"/lib/liblikwid.so.{5.5,5,500}
}

@test "a preload of liblikwid.so.5 comes before the program's own libraries" {
    cc -DLIKWID_PERFMON -I"$INSTALLED/include" "$EXAMPLE" -L"$OTHER" -llikwid -o foreign
    LIKWID_EVENTS=TIME LIKWID_THREADS=0 LIKWID_FILEPATH=result.txt \
        run -0 beside_other env LD_PRELOAD="$INSTALLED/lib/liblikwid.so.5" ./foreign
    grep -qE '^1 0 -?[0-9]+ 20 ' result.txt
}
