#!/usr/bin/env bats
load profile

setup_file() {
    build tau_cc.sh handles handles.c -optLinkOnly -Wall -Wextra -Werror
}

# both_ways CASE CHECK: the check holds after an exit, and for what is recovered after SIGKILL.
both_ways() {
    mkdir ended killed
    cd ended || return
    run -0 --separate-stderr handles "$1"
    "$2"
    cd ../killed || return
    run -137 --separate-stderr handles "$1" die
    tau_recover . 2>/dev/null
    cd recovered || return
    "$2"
}

# A label may hold "|", which `group` takes for the next column.
label() { rows "${2:-}" | NAME=$1 awk -F'|' '$1 == ENVIRON["NAME"]' | cut -d'|' -f6-; }

check_phases() {
    equal "$(label io) $(label 'step [2]') $(label leaf)" "TAU_USER|TAU_PHASE TAU_USER|TAU_PHASE TAU_USER"
    equal "$(rows | grep -F '=>' | cut -d'|' -f1,2 | LC_ALL=C sort)" \
        ".TAU application => leaf|1
.TAU application => step [1]|1
.TAU application => step [2]|1
.TAU application => work|1
io => leaf|4
step [1] => between|1
step [1] => io|1
step [1] => leaf|1
step [2] => between|1
step [2] => io|1
step [2] => leaf|1"
    equal "$(label 'step [1] => io') $(child_calls 'step [1] => io')" "TAU_CALLPATH|TAU_USER 2"
    adds_up
}

@test "a phase profile has a row for each timer in its nearest phase" {
    handles phases
    equal "$(label io) $(calls 'step [2]') $(rows | grep -c '=>')" "TAU_USER 1 0"
    tau_exec -T serial,phase handles phases
    equal "$(calls 'io => leaf')" 4
    TAU_PROFILE_PHASE=1 both_ways phases check_phases
}

check_parameters() {
    local hundred='sized (long) [ <n> = <100> ]  ' same='descend [ <same> = <7> ]  '
    equal "$(calls 'sized (long)') $(calls "$hundred") $(child_calls "$hundred")" "7 2 2"
    equal "$(label "$hundred")" "TAU_PARAM | TAU_USER1"
    # A recursion is inclusive once.
    equal "$(calls "$same") $(child_calls "$same")" "3 2"
    between "$(awk "BEGIN { print $(inclusive "$same") - $(inclusive descend) }")" -0.01 0.01
    between "$(awk "BEGIN { print $(exclusive "$same") - $(exclusive descend) }")" -0.01 0.01
    # Nobody saw what the callees had used before the first of these calls.
    equal "$(calls 'sized (long) [ <n> = <2> ]  ') $(calls 'sized (long) [ <n> = <2> ] [UNTIMED]')" "1 1"
    equal "$(calls 'brief [ <sign> = <-1> ]  ') $(calls brief)" "25 50"
    equal "$(calls 'open [ <last> = <1> ]  ') $(child_calls 'open [ <last> = <1> ]  ')" "1 1"
    equal "$(inclusive 'open [ <last> = <1> ]  ')" "$(inclusive open)"
}

@test "a parameter's row has the whole of each call, wherever in it the value is given" {
    TAU_THROTTLE_NUMCALLS=10 TAU_THROTTLE_PERCALL=1000000 both_ways parameters check_parameters
    contains "$(pprof .. 2>&1)" "sized (long) [ <n> = <300> ]"
    # They repeat their timer's time, so views that add times up leave them out.
    likwid-report -o stacks.folded .
    contains "$(<stacks.folded)" callee
    lacks "$(<stacks.folded)" "<n>"
}

# bats test_tags=nosan
@test "a parameter's row has its own counts" {
    TAU_METRICS=page-faults,LOGICAL_CLOCK handles parameters
    cd MULTI__page-faults
    between "$(exclusive 'sized (long) [ <n> = <100> ]  ')" 200 230
    between "$(inclusive 'sized (long) [ <n> = <100> ]  ')" 600 630
    between "$(exclusive 'sized (long) [ <n> = <300> ]  ')" 300 330
    between "$(inclusive 'sized (long) [ <n> = <300> ]  ')" 900 930
}

check_changes() {
    equal "$stderr" ""
    equal "$output" "first|void (int)|SOLVER|20
unnamed long<first void (int)<.TAU application<"
    equal "$(calls 'first void (int)') $(label 'first void (int)') $(calls 'unnamed long')" "2 SOLVER 1"
    equal "$(calls 'unnamed void (int)')$(calls never)" ""
    equal "$(calls global) $(calls 'first void (int) => still inside')" "1 1"
    equal "$(calls renamed profile.0.0.5) $(calls renamed profile.0.0.9)" "1 1"
    equal "$(echo profile.*)" "profile.0.0.0 profile.0.0.5 profile.0.0.9"
}

@test "timers and threads change their names, and keep their totals" {
    TAU_CALLPATH=1 both_ways changes check_changes
    equal "$(LC_ALL=C sort ../../ended/dump_functionnames_n,c,t.0.0.0 | paste -sd,)" \
        ".TAU application,first void (int),global,number of functions 5,still inside,unnamed long"
}

check_tasks() {
    equal "$stderr$output" "1 3 3 2500"
    equal "$(calls own) $(calls inner) $(calls own profile.0.0.1)" "4  "
    equal "$(calls outer profile.0.0.1) $(calls inner profile.0.0.1) $(calls unasked profile.0.0.4)" "1 101 1"
    equal "$(rows profile.0.0.1 | grep ^given)" "given|4|6|1500|2500|TAU_USER|TAU_SET_BY_PROGRAM"
    grep -qxF '"load" 1000 2 2 2 4000' profile.0.0.1
}

@test "a task has a profile of its own, whose numbers the program may set" {
    both_ways tasks check_tasks
    cd ../../ended
    equal "$(echo early.*) $(calls inner early.0.0.1)" "early.0.0.1 3"
    equal "$(calls 'in child' profile.0.1.1)$(calls 'in child' profile.0.0.1)" 1
    TAU_METRICS=TIME,CPU_TIME run -0 handles tasks
    equal "$(calls outer MULTI__TIME/profile.0.0.1)$(calls outer MULTI__CPU_TIME/profile.0.0.1)" 1
}

@test "a program renames, switches, reads and prints its events" {
    TAU_COMM_MATRIX=1 run -0 handles events
    equal "${lines[0]}; ${lines[1]}" "size: 3 6 1 3 41; size : place: 2 6 1 3.5 37"
    equal "$(tr -s ' ' <<<"$output" | grep -A4 -x 'Event Name : size' | grep -c 'Total Value : 9')" 2
    grep -qxF '"Message size sent to node 3" 1 64 64 64 4096' profile.0.0.0
    grep -qxF '"Message size received from all nodes" 1 32 32 32 1024' profile.0.0.0
    grep -q '^"Memory Headroom Left (MB)" 1 ' profile.0.0.0
}

check_metadata() {
    local array='//attribute[name="array"]/value/array_element'
    contains "$stderr" "'endless' are left out"
    sed -n '2s/^[^<]*//p' profile.0.0.0 >metadata.xml
    equal "$(xmllint --xpath "concat(${array}[1], ',', ${array}[2], ',', ${array}[3], ',',
        ${array}[4]/attribute[name='real']/value, ',', //attribute[name='whole']/value, ',',
        //attribute[name='step_|_3']/value)" metadata.xml)" "a < b,TRUE,NULL,0.500000,-12,third"
    equal "$(xmllint --xpath "count(${array}[4]/attribute[name='password'][value!='a < b'])" metadata.xml)" 1
    contains "$(pprof 2>&1)" ".TAU application"
}

@test "metadata may be arrays and objects" {
    both_ways metadata check_metadata
}

@test "power comes from powercap, or gets a note" {
    local zone=sys/class/powercap/intel-rapl:0
    CORESCOPE_SYSROOT=$PWD run -0 handles power
    equal "$(grep -c 'power is not tracked' <<<"$output") $(grep -c '^"Power' profile.0.0.0)" "1 0"
    mkdir -p $zone
    echo package-0 >$zone/name
    echo 262143000000 >$zone/max_energy_range_uj
    echo 262142000000 >$zone/energy_uj
    CORESCOPE_SYSROOT=$PWD handles power
    # 2 J, in at least the sleep and at most the whole run.
    between "$(awk '/^"Power of package-0 \(W\)" 1 / { print $6 }' profile.0.0.0)" \
        "$(awk "BEGIN { print 2e6 / $(inclusive '.TAU application') }")" 20
}

# bats test_tags=nosan
@test "-optTrackIO and -optDetectMemoryLeaks link what tau_exec would preload" {
    build tau_cc.sh leaky handles.c -g -O0 -optLinkOnly -optTrackIO -optDetectMemoryLeaks
    run -0 leaky leak
    grep -q '^"Bytes Written" 1 7 ' profile.0.0.0
    grep -q '^"MEMORY LEAK! .*handles.c.* 1 12345 ' profile.0.0.0
}

@test "C++: mappings, types and the style of older programs" {
    build tau_cxx.sh mappings mappings.cpp -O0 -optLinkOnly -std=c++17 -Wall -Wextra -Werror
    TAU_CALLPATH=1 run -14 mappings
    equal "$output" ""
    equal "$(calls 'sweep Grid<int> (void)') $(label 'sweep Grid<int> (void)')" "4 GRID"
    equal "$(calls 'mapped grid => sweep Grid<int> (void)') $(label 'mapped grid')" "2 GRIDS"
    equal "$(calls 'round [2] => part[2]') $(calls 'whole => round [1]')" "1 1"
    equal "$(calls 'size += 2') $(label 'size += 2')" "3 TAU_USER4"
    grep -qxF '"sizes" 4 4 4 4 64' profile.0.0.0
}

@test "without PROFILING_ON these macros need no library either" {
    g++ -std=c++98 -Wall -Wextra -Werror -I"$INSTALLED/include" -o plain "$PROGRAMS/mappings.cpp"
    run -4 ./plain
    gcc -fsyntax-only -Wall -Wextra -Werror -I"$INSTALLED/include" "$PROGRAMS/handles.c"
}

# stub NAME: a makefile that includes it through a link, as TAU's include/Makefile is used.
stub() {
    ln -sf "$INSTALLED/lib/Makefile.tau-$1" default
    { echo 'include default' && cat; } >Makefile
}

@test "Fortran through a stub makefile for phases, and with the library switched off" {
    stub phase-pthread <<END
all:
	\$(TAU_F90) \$(TAU_F90_SUFFIX) \$(TAU_ALLOW_ARG_MISMATCH) -c $PROGRAMS/phases.f90
	\$(TAU_LINKER) ${TEST_CFLAGS:-} \$(TAU_LDFLAGS) -o on phases.o \$(TAU_LIBS) \$(TAU_FORTRANLIBS)
	\$(TAU_F90) ${TEST_CFLAGS:-} -o off phases.o \$(TAU_DISABLE)
	test -x \$(TAU_PREFIX_INSTALL_DIR)/\$(CONFIG_ARCH)/bin/tau_cc.sh
	test -f \$(TAU_LIB_DIR)/Makefile.tau\$(TAU_CONFIG)
END
    make -s
    run -0 ./off
    equal "$(find . -name 'profile.*' -o -name '*.live')" ""
    run -0 ./on
    equal "$(calls 'step [3] => solve') $(calls 'solve [ <odd> = <1> ]  ') $(calls solve profile.0.0.1)" "1 2 1"
    TAU_PROFILE_PHASE=0 ./on
    equal "$(calls solve)$(calls 'step [3] => solve')" 3
}

# bats test_tags=nosan
@test "TAU_COMPILER with a stub for parameters splits MPI's sends by size" {
    stub param-mpi-pthread <<END
all:
	\$(TAU_COMPILER) -optQuiet \$(TAU_CC) -o sizes $PROGRAMS/sizes.c
	\$(CONFIG_CC) \$(TAU_DEFS) \$(TAU_INCLUDE) \$(TAU_MPI_INCLUDE) -o plain $PROGRAMS/sizes.c \$(TAU_MPI_LIBS)
END
    make -s
    TAU_TRACE=1 TAU_PROFILE=1 TAU_TRACE_FORMAT=otf2 mpirun --oversubscribe -np 2 ./sizes
    equal "$(calls main) $(calls 'MPI_Send()   [ <message size> = <8> ]  ')" "1 2"
    equal "$(calls 'MPI_Send()   [ <message size> = <24> ]  ')" 1
    equal "$(otf2-print traces.otf2 | grep -c 'Tag: 5, Length: 777')" 2
    contains "$(objdump -p plain)" libTAU-mpi
}
