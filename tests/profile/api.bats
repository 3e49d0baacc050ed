#!/usr/bin/env bats
load profile

setup_file() {
    build tau_cc.sh api api.c -optLinkOnly -std=c99 -Wall -Wextra -Werror -DLIKWID_PERFMON -llikwid
}

@test "timers, markers, events and metadata share one profile" {
    TAU_CALLPATH=1 run -0 api timers
    equal "$output" ""
    equal "$(calls 'outer void (void)') $(group 'outer void (void)')" "1 TAU_USER2"
    equal "$(calls 'say "hi"') $(group 'say "hi"')" "3 TAU_USER"
    equal "$(calls 'step[2]') $(calls 'step[0] => kernel') $(calls kernel)" "1 1 3"
    grep -qxF '"Residual" 3 2.5 0.5 1.5 8.75' profile.0.0.0
    grep -qxF '"Size" 3 8 8 8 192' profile.0.0.0
    grep -qxF '"Size : outer void (void) => say "hi"" 3 8 8 8 192' profile.0.0.0
    grep -q '^"Threads" 1 1 1 1 1' profile.0.0.0
    sed -n '2s/^[^<]*//p' profile.0.0.0 >metadata.xml
    equal "$(xmllint --xpath 'string(//attribute[name="note <1>"]/value)' metadata.xml)" "a & b"
    equal "$(xmllint --xpath 'concat(//attribute[name="grid"]/timer_context, //call_number)' metadata.xml)" \
        "outer void (void)1"
}

@test "overlapping timers get one warning and lose nothing" {
    run -0 api overlap
    equal "$(grep -c "'never'" <<<"$output") $(grep -c "'first'" <<<"$output")" "1 1"
    equal "$(calls first) $(calls second)" "2 2"
    between "$(inclusive first)" 19900 1e9
    between "$(inclusive second)" 39800 1e9
    adds_up
}

@test "switches and groups turn timers off" {
    run -0 api switches
    equal "$output" ""
    equal "$(calls on) $(calls masked) $(calls off)" "2 1 "
}

@test "dumps, snapshots, a purge and the node's number" {
    api dumps
    equal "$(calls early mine.7.0.0) $(calls open mine.7.0.0)" "1 1"
    equal "$(rows dump.7.0.0 | cut -d'|' -f1)" early
    equal "$(calls early dump__???-???-*__.7.0.0)" 1
    equal "$(calls early profile.7.0.0) $(calls late profile.7.0.0) $(calls open profile.7.0.0)" " 1 1"
    { echo '<all>' && cat snapshot.7.0.0 && echo '</all>'; } >all.xml
    equal "$(xmllint --xpath 'concat((//profile/name)[1], (//profile/name)[2])' all.xml)" "one <1>two"
    no_records
}

@test "a program reads its own totals" {
    TAU_METRICS=LOGICAL_CLOCK run -0 api queries
    equal "${lines[0]}" "4 8 20 12"
    contains "$output" "inner: 8 calls, 8 LOGICAL_CLOCK"
}

@test "without PROFILING_ON the macros need no library" {
    compile plain "$PROGRAMS/api.c" -O0 -Wall -Wextra -Werror
    ./plain timers
    equal "$(ls)" plain
}

@test "under likwid-perfctr -m only the markers measure" {
    run -0 likwid-perfctr -C 0 -g TIME -m api timers
    contains "$output" "Region kernel"
    lacks "$output" outer
    equal "$(ls)" ""
}

@test "Fortran: module procedures, timers and events" {
    build tau_f90.sh solver solver.f90
    solver
    equal "$(calls solver::relax) $(calls sweep) $(calls loop) $(group loop)" "3 3 1 TAU_DEFAULT"
    grep -qxF '"x" 3 4 1 2.333333333333333 21' profile.0.0.0
    contains "$(head -2 profile.0.0.0)" "<value>halving</value>"
    printf 'BEGIN_EXCLUDE_LIST\nSOLVER::Relax\nEND_EXCLUDE_LIST\n' >select.tau
    TAU_SELECT_FILE=select.tau solver
    equal "$(calls solver::relax) $(calls sweep)" " 3"
}

exceptions() {
    TAU_CXX=$1 build tau_cxx.sh thrower exceptions.cpp -Wall -Wextra -Werror
    TAU_CALLPATH=1 run -0 thrower
    equal "$output" ""
    equal "$(calls 'scope int (int) => geo::Grid<int>::operator()(int) const')" 10
    equal "$(calls 'main => look(int)') $(calls 'main => after()')" "10 1"
    omits std:: rows
    line=$(grep -nF '[] {' "$PROGRAMS/exceptions.cpp" | cut -d: -f1)
    grep -q "^\"main::.*operator()() const .{$PROGRAMS/exceptions.cpp} {$line,0}" profile.0.0.0
    adds_up
}

@test "C++ with GCC: names, scopes and exceptions" {
    exceptions g++
}

# bats test_tags=nosan
@test "C++ with Clang, which calls no hooks as an exception passes" {
    # Clang's sanitizers do not mix with GCC's.
    exceptions clang++
}

# Programs that were linked with an earlier release need every one of them.
@test "libTAU exports the public symbols on its list, and no others" {
    nm -D --defined-only "$INSTALLED/lib/libTAU.so" |
        awk '$2 != "A" && $3 !~ /@CORESCOPE_PRIVATE$|^_+(gcov|odr_asan)/ { print $3 }' | LC_ALL=C sort |
        diff "$SOURCE_DIR/profile/libTAU.symbols" -
    contains "$(objdump -p "$INSTALLED/lib/libTAU.so")" " libTAU.so.0"$'\n'
}
