# The report in real Chromium and Firefox. The checks are in pages.js, which starts a browser once.
# bats file_tags=nosan
load report

write_plain_pages() {
    for scenario in job counters declared ceilings timeline broken waits long crowded; do
        make_run "$scenario.run" "$scenario"
    done
    cp "$HERE"/{heat.c,shapes.cpp,templates.cpp,waves.f90} .
    cc -g -o heat heat.c -lm
    c++ -g -o shapes shapes.cpp
    gfortran -g -o waves waves.f90
    likwid-report job.run heat --source -o job.html
    for run in counters declared; do likwid-report "$run.run" ceilings.run -o "$run.html"; done
    for run in timeline broken ceilings waits long crowded; do likwid-report "$run.run" -o "$run.html"; done
    for program in shapes waves; do likwid-report "$program" --source -o "$program.html"; done
    make_run huge.run huge
    likwid-report huge.run -o huge.html
    make_run large.run large 600 150
    likwid-report large.run -o large.html
    echo '</script><img src=x onerror=alert(1)><!--&amp;"' >named.c
    make_run named.run named "$(cat named.c)"
    likwid-report named.run --source -o named.html
}

write_pages_of_several_runs() {
    make_run old.run repeats solve=1,1.02,0.98 io=2,2.2,1.8
    make_run new.run repeats solve=1.2,1.22,1.18 io=2.1,2.3,1.9
    likwid-report --compare old.run new.run -o comparison.html
    likwid-report old.run -o repeats.html
    for times in solve=6 io=2 solve=1 solve=1.0001; do make_run "$times.run" repeats "$times"; done
    likwid-report solve=6.run io=2.run -o different.html
    likwid-report --compare solve=1.run solve=1.0001.run -o tiny.html
    for time in 1 3; do make_run "even$time.run" threads 2 "solve=$time"; done
    likwid-report even1.run even3.run -o even.html
    make_run groups.run groups 2,2
    likwid-report groups.run -o groups.html
    make_run 1x1.run sampled 1 1
    make_run 1x2.run sampled 1 2
    make_run 4x2.run sampled 4 2
    likwid-report ./?x?.run -o scaling.html
}

write_pages_of_profiles() {
    tau_cc.sh -g -O0 -o profiled heat.c -lm
    mkdir profile
    TAU_CALLPATH=1 PROFILEDIR=profile ./profiled
    DISPLAY='' WAYLAND_DISPLAY='' paraprof profile --source -o profiled.html
    seq 20 >app.c
    make_run sampled.run sampled 2 1 placeholders
    likwid-report sampled.run --source -o sampled.html
    c++ -g -o templates templates.cpp
    make_run templates.run templates
    likwid-report templates templates.run --source -o templates.html
    write_profile callers <<'END'
main|1|10|90
a|1|10|40
b|1|10|40
shared|2|20|60
leaf|2|40|40
main => a|1|10|40
main => b|1|10|40
a => shared|1|10|30
b => shared|1|10|30
shared => leaf|2|40|40
END
    likwid-report callers -o callers.html
}

# Whatever else keeps the machine busy, this is code without optimisation.
write_page_of_analysis() {
    printf '%s\n' '#include <time.h>' 'double sum;' 'void add(void) { for (int i = 0; i < 1000000; i++) sum += i; }' \
        'int main(void) { while (clock() < CLOCKS_PER_SEC) add(); }' >slow.c
    cc -g -O0 -o slow slow.c
    likwid-analyze --save slow.run ./slow
    likwid-report slow.run --source -o analysis.html
}

# with_verdict FILE FILTER: job.html with the verdict of verdict.json, as jq changes it.
with_verdict() {
    page_data job.html ".verdict = ($(cat "$HERE/verdict.json") | $2)" | sed 's/</\\u003c/g' >data.json
    awk '/^<script id="data"/ { getline data <"data.json"
        $0 = "<script id=\"data\" type=\"application/json\">" data "</script>" } 1' job.html >"$1"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    [ -d "$SOURCE_DIR/node_modules/puppeteer-core" ] || (cd "$SOURCE_DIR" && npm ci --silent)
    write_plain_pages
    write_pages_of_several_runs
    write_pages_of_profiles
    with_verdict verdict.html .
    with_verdict healthy.html '.findings = []'
    with_verdict short.html '.findings = [] | .judged = false'
    write_page_of_analysis
    for browser in chromium firefox; do
        node --test-reporter=tap "$HERE/pages.js" $browser >$browser.tap 2>&1 || :
    done
}

# passed SUITE: whether that suite of pages.js did, in both browsers.
passed() {
    local results
    for results in "$BATS_FILE_TMPDIR"/{chromium,firefox}.tap; do
        sed -n "/^# Subtest: $1\$/,/^\(not \)\?ok /p" "$results" >"$BATS_TEST_TMPDIR/part"
        grep -qE "^ok [0-9]+ - $1\$" "$BATS_TEST_TMPDIR/part" ||
            { echo "$results:" && { grep . "$BATS_TEST_TMPDIR/part" || cat "$results"; } && return 1; }
    done
}

@test "the page opens on the verdict, which leads to the code" { passed verdict; }
@test "a scaling study has its curves, and names what stops scaling" { passed scaling; }
@test "the overview has the run, its gaps and its findings" { passed overview; }
@test "the profile sorts, searches, and spreads a function over the ranks" { passed profile; }
@test "the flame graph, call graph and source share one selection" { passed calls; }
@test "C++ and Fortran executables can be browsed" { passed executables; }
@test "the topology, timeline, matrix, roofline and comparison show the known values" { passed drawings; }
@test "repeats, different inputs and placeholders give no wrong figure" { passed numbers; }
@test "names, links, lines and labels point at the right code" { passed names; }
@test "history, searches and the focus keep the reader's place" { passed history; }
@test "every view works offline, by keyboard and in both themes, and shows names as text" { passed pages; }
