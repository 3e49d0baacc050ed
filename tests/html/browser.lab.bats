# The report in real Chromium. The checks are in pages.js, which starts the browser once.
# bats file_tags=nosan
load report

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    [ -d "$SOURCE_DIR/node_modules/playwright-core" ] || (cd "$SOURCE_DIR" && npm ci --silent)
    for scenario in job counters declared ceilings timeline broken waits; do
        make_run "$scenario.run" "$scenario"
    done
    cp "$HERE"/{heat.c,shapes.cpp,waves.f90} .
    cc -g -o heat heat.c -lm
    c++ -g -o shapes shapes.cpp
    gfortran -g -o waves waves.f90
    likwid-report job.run heat --source -o job.html
    for run in counters declared; do likwid-report "$run.run" ceilings.run -o "$run.html"; done
    for run in timeline broken ceilings waits; do likwid-report "$run.run" -o "$run.html"; done
    for program in shapes waves; do likwid-report "$program" --source -o "$program.html"; done

    make_run large.run large 600 150
    likwid-report large.run -o large.html
    make_run old.run repeats solve=1,1.02,0.98 io=2,2.2,1.8
    make_run new.run repeats solve=1.2,1.22,1.18 io=2.1,2.3,1.9
    likwid-report --compare old.run new.run -o comparison.html
    echo '</script><img src=x onerror=alert(1)><!--&amp;"' >named.c
    make_run named.run named "$(cat named.c)"
    likwid-report named.run --source -o named.html

    tau_cc.sh -g -O0 -o profiled heat.c -lm
    mkdir profile
    TAU_CALLPATH=1 PROFILEDIR=profile ./profiled
    DISPLAY='' WAYLAND_DISPLAY='' paraprof profile --source -o profiled.html

    node --test-reporter=tap "$HERE/pages.js" >results.tap 2>&1 || :
}

# passed SUITE: whether that suite of pages.js did.
passed() {
    sed -n "/^# Subtest: $1\$/,/^\(not \)\?ok /p" "$BATS_FILE_TMPDIR/results.tap" >"$BATS_TEST_TMPDIR/part"
    grep -qE "^ok [0-9]+ - $1\$" "$BATS_TEST_TMPDIR/part" ||
        { grep . "$BATS_TEST_TMPDIR/part" || cat "$BATS_FILE_TMPDIR/results.tap"; false; }
}

@test "the overview has the run, its gaps and its findings" { passed overview; }
@test "the profile sorts, searches, and spreads a function over the ranks" { passed profile; }
@test "the flame graph, call graph and source share one selection" { passed calls; }
@test "C++ and Fortran executables can be browsed" { passed executables; }
@test "the topology, timeline, matrix, roofline and comparison show the known values" { passed drawings; }
@test "every view works offline, by keyboard and in both themes, and shows names as text" { passed pages; }
