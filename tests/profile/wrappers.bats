#!/usr/bin/env bats
load profile

# A compiler that lists its arguments, each followed by a 0 byte, in the file "arguments".
use_recorder() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nprintf "%%s\\0" "$@" >arguments\nexit ${STATUS:-0}\n' >recorder
    chmod +x recorder
    export TAU_CC=$PWD/recorder
}

@test "arguments reach the compiler byte for byte, and its status comes back" {
    use_recorder
    # shellcheck disable=SC2016
    words=('-DTEXT="a  b"' '' '$(touch no)' '*' $'new\nline\xff' "it's" -o -optVerbose -c 'a b.c')
    STATUS=42 run -42 tau_cc.sh "${words[@]}"
    equal "$output" ""
    mapfile -d '' seen <arguments
    contains "$(printf '<%s>' "${seen[@]}")" "$(printf '<%s>' "${words[@]}")"
    TAU_OPTIONS=-optDisable tau_cc.sh "${words[@]}"
    printf '%s\0' "${words[@]}" | cmp - arguments
}

@test "hooks and libraries are added only where they apply" {
    omits -lTAU tau_cc.sh -tau:show -c a.c
    contains "$(tau_cc.sh -tau:show -c a.c)" instrument-
    omits -finstrument tau_cc.sh -optInlinedInst -tau:show a.o
    omits instrument- tau_cc.sh -tau:show -E a.c
    omits instrument- tau_cc.sh -tau:show conftest.c
    omits "list=.h" tau_cc.sh -optInlinedInst -tau:show -c /home/j.hill/a.c
    echo "-c 'a.c'" >response
    omits -lTAU tau_cc.sh -tau:show @response
    contains "$(tau_cc.sh -tau:show a.c)" -lTAU
    equal "$(tau_cc.sh --version)" "$(gcc --version)"
}

@test "the compiler follows TAU_MAKEFILE, -optMPI and the variables" {
    equal "$(tau_f90.sh -tau:showcompiler)" gfortran
    equal "$(TAU_MAKEFILE=/mpi-1/Makefile.tau-ompi tau_cc.sh -tau:showcompiler)" gcc
    equal "$(TAU_MAKEFILE=/x/Makefile.tau-papi-mpi-pdt tau_cxx.sh -tau:showcompiler)" mpicxx
    equal "$(TAU_OPTIONS='-optQuiet -optMPI' tau_f90.sh -tau:showcompiler)" mpif90
    equal "$(TAU_CC='ccache clang' tau_cc.sh -optMPI -tau:showcompiler)" "ccache clang"
    TAU_CC=tau_cc.sh tau_cc.sh -c "$PROGRAMS/plugin.c"
    # shellcheck disable=SC2016
    printf 'include %s\nall: ; @echo $(TAU_CC) $(TAU_LIBS)\n' \
        "$INSTALLED/lib/Makefile.tau-mpi-pthread" >Makefile
    contains "$(make -s)" "mpicc -L$INSTALLED/lib"
}

@test "tau_compiler.sh takes the compiler from its words, and the tags of a linked makefile" {
    equal "$(tau_compiler.sh -optVerbose ccache g++ -O2 -tau:showcompiler)" "ccache g++"
    run -1 tau_compiler.sh -optVerbose
    contains "$output" "name the compiler"
    ln -s "$INSTALLED/lib/Makefile.tau-openmp" default
    contains "$(TAU_MAKEFILE=default tau_compiler.sh gcc -tau:show a.o)" " -fopenmp "
    omits -fopenmp tau_compiler.sh gcc -tau:show a.c
}

@test "options and tags that ask for a missing feature get a note, but not for each source" {
    use_recorder
    while IFS='|' read -r setting note; do
        contains "$(env "$setting" tau_cc.sh a.o 2>&1)" "$note"
        equal "$(env "$setting" tau_cc.sh -c a.c 2>&1)" ""
        equal "$(env "$setting" tau_cc.sh conftest.c 2>&1)" ""
    done <<'END'
TAU_OPTIONS=-optPDTInst|compiler hooks are used
TAU_OPTIONS=-optSaltInst|compiler hooks are used
TAU_OPTIONS=-optPDTInst -optNoCompInst|only the timers of TAU.h measure
TAU_OPTIONS=-optTrackPthread|-optTrackPthread has no effect
TAU_MAKEFILE=/x/Makefile.tau-papi-pdt|compiler hooks are used
TAU_MAKEFILE=/x/Makefile.tau-opari-openmp|the tag opari is not supported
END
    equal "$(TAU_MAKEFILE=/a-cuda-1/Makefile.tau-pdt-openmp tau_cc.sh -optCompInst a.o 2>&1)" ""
    omits instrument- tau_cc.sh -optNoCompInst -tau:show -c a.c
    run -0 --separate-stderr tau_exec -s -T opari,ompt,CUPTI,serial true
    equal "$(grep -o 'tag [a-z]*' <<<"$stderr" | xargs)" "tag opari tag cupti"
}

@test "what cannot work is refused by name, and -optRevert builds anyway" {
    TAU_OPTIONS=-optVerbos run -1 tau_cc.sh -c a.c
    contains "$output" "TAU_OPTIONS: unknown option -optVerbos"
    TAU_CC=no-such-cc run -1 tau_cc.sh -c a.c
    contains "$output" "cannot run the compiler no-such-cc"
    printf 'BEGIN_INSTRUMENT_SECTION\nloops routine="#"\nEND_INSTRUMENT_SECTION\n' >select.tau
    run -1 tau_cc.sh -optTauSelectFile=select.tau -c a.c
    contains "$output" "select.tau:2: the directive 'loops'"
    use_recorder
    run -1 tau_cc.sh -static a.o
    contains "$output" "static program"
    run -0 tau_cc.sh -optRevert -static a.o
    equal "$(xargs -0 <arguments)" "-static a.o"
}

@test "a select file that is built in matches whole names" {
    printf 'BEGIN_EXCLUDE_LIST\nvoid ti(void) C\n"#orial"\nEND_EXCLUDE_LIST\n' >"my list"
    TAU_OPTIONS="-optTauSelectFile='$PWD/my list'" build tau_cc.sh app calls.c -ldl
    rm "my list"
    app basic
    equal "$(calls ti)$(calls factorial) $(calls tiny)" " 6"
}

@test "an excluded source gets no hooks" {
    printf 'BEGIN_FILE_EXCLUDE_LIST\nplug*.c\nEND_FILE_EXCLUDE_LIST\n' >select.tau
    equal "$(tau_selectfile select.tau src/plugin.c) $(tau_selectfile select.tau a.c)" "no yes"
    tau_cc.sh -optTauSelectFile=select.tau -c "$PROGRAMS/plugin.c"
    equal "$(nm --undefined-only plugin.o | grep -E 'cyg_profile|Tau_hook')" ""
}

# bats test_tags=nosan
@test "the wrappers work under CMake and configure" {
    # Their test programs would need the sanitizer's flags.
    cat >CMakeLists.txt <<EOF
cmake_minimum_required(VERSION 3.16)
project(demo C)
add_executable(app $PROGRAMS/calls.c)
EOF
    CC=tau_cc.sh cmake -S . -B build >/dev/null
    cmake --build build >/dev/null
    build/app basic
    equal "$(calls tiny)" 6
    rm profile.0.0.0
    printf 'AC_INIT(demo, 1)\nAC_PROG_CC\nAC_CHECK_SIZEOF(short)\n' >configure.ac
    autoconf
    run -0 ./configure CC=tau_cc.sh
    contains "$output" "size of short... 2"
    equal "$(find . -name 'profile.*')" ""
}
