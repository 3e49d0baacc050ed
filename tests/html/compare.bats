# likwid-report --compare.
load report

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make_run old.run repeats solve=1,1.02,0.98 io=2,2.2,1.8 setup=0.5,0.51,0.49 gone=1,1,1
    make_run new.run repeats solve=1.2,1.22,1.18 io=2.1,2.3,1.9 setup=0.4,0.41,0.39 added=1,1,1
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/*.run .
}

# change REGION METRIC: the change, noise and verdict in the CSV on stdin.
change() { awk -F, -v region="$1" -v metric="$2" '$1 == region && $3 == metric { print $6, $7, $8 }'; }

@test "each change gets a verdict, against the noise of the repeats" {
    likwid-report --compare old.run new.run -o changes.csv
    # Student's t for 4 degrees of freedom is 2.776, and 2.776 * 0.02 * sqrt(2 / 3) is 4.53%.
    [ "$(change solve 'Time [s]' <changes.csv)" = "+20.00 4.53 worse" ]
    [ "$(change io 'Time [s]' <changes.csv)" = "+5.00 22.67 within the noise" ]
    [ "$(change setup 'Time [s]' <changes.csv)" = "-20.00 4.53 better" ]
    [[ $(change solve 'DP [MFLOP/s]' <changes.csv) == -16.67*worse ]]
    [ "$(change solve FLOPS <changes.csv)" = "+0.00 0.00 same" ]
    [ "$(change solve 'Power [W]' <changes.csv)" = "- - not measured" ]
    [ "$(change gone 'Time [s]' <changes.csv)" = "- - only in OLD" ]
    [ "$(change added 'Time [s]' <changes.csv)" = "- - only in NEW" ]
}

@test "single runs have no known noise, and a folder of them counts as repeats" {
    mkdir runs
    for time in 0.9 1 1.1; do make_run "runs/$time.run" repeats "solve=$time"; done
    run -0 --separate-stderr likwid-report --compare -O runs/1.run runs/1.1.run
    [ "$(change solve 'Time [s]' <<<"$output")" = "+10.00 - worse" ]
    contains "$stderr" "the noise is unknown"
    # One more run would fall within 4.303 * 0.1 * sqrt(1 + 1 / 3).
    run -0 likwid-report --compare -O runs runs/1.1.run
    [ "$(change solve 'Time [s]' <<<"$output")" = "+10.00 49.69 within the noise" ]
}

@test "a change between single runs that is too small to tell is not worse, nor shown as none" {
    for time in 1 1.00002 1.005; do make_run "$time.run" repeats "solve=$time"; done
    run -0 likwid-report --compare -O 1.run 1.00002.run
    [ "$(change solve 'Time [s]' <<<"$output")" = "+0.002 - too small to tell" ]
    run -0 likwid-report --compare -O 1.005.run 1.run
    [ "$(change solve 'Time [s]' <<<"$output")" = "-0.50 - too small to tell" ]
}

@test "the gate fails if a region's time rose by more than the limit" {
    run -1 --separate-stderr likwid-report --compare old.run new.run --fail-above 5%
    [ "$stderr" = "likwid-report: solve: Time [s] rose by 20%, which is more than 5%" ]
    contains "$output" "within the noise"
    likwid-report --compare old.run new.run --fail-above 20
    run -1 likwid-report --compare old.run new.run --fail-above 4.5%
    contains "$output" "io: Time [s] rose by 5%, which is more than 4.5%, though within the noise"
}

@test "the gate knows which way a metric gets worse, and can be told" {
    gate=(likwid-report --compare old.run new.run --metric dp --fail-above 10%)
    run -1 --separate-stderr "${gate[@]}"
    [ "$stderr" = "likwid-report: solve: DP [MFLOP/s] fell by 16.67%, which is more than 10%" ]
    lacks "$output" "Time"
    run -1 --separate-stderr "${gate[@]}" --lower-is-better
    [[ $stderr == "likwid-report: setup: DP [MFLOP/s] rose by 25"* ]]
}

@test "a gate never passes for lack of a value" {
    run -1 likwid-report --compare old.run new.run --metric Power --fail-above 5%
    contains "$output" "no region has 'Power' measured in both inputs; they have in common: 'Time [s]'"
    sed 's/\[0,0,0,1,0,\[\([0-9.]*\),1000000000.0/[0,0,0,1,0,[\1,{"absent":0}/' old.run >lost.run
    run -1 likwid-report --compare old.run lost.run --metric FLOPS --fail-above 5%
    contains "$output" "solve: FLOPS was not measured in lost.run"
}

@test "a failed run is named and is never better, and the gate does not pass a new one" {
    likwid-perfctr -g OS --save good.run sleep 0.1
    run -3 likwid-perfctr -g OS --save bad.run sh -c 'exit 3'
    run -1 --separate-stderr likwid-report --compare -O good.run bad.run --fail-above 1e9%
    contains "$stderr" "bad.run holds a failed run: exit status 3"
    contains "$stderr" "the new run failed"
    [[ $(change program 'Time [s]' <<<"$output") == *" a run failed" ]]
    run -0 likwid-report --compare bad.run good.run --fail-above 1e9%
    contains "$output" "bad.run holds a failed run"
    sed 's/"expected_ranks":0/"expected_ranks":2/' old.run >half.run
    run -1 likwid-report --compare old.run half.run --fail-above 5%
    contains "$output" "half.run holds a failed run: ranks are missing"
    echo '#include <signal.h>
        int main(void) { return raise(SIGKILL); }' >killed.c
    compile killed killed.c -finstrument-functions -lTAU
    PROFILEDIR=profile run -137 ./killed
    run -1 likwid-report --compare profile profile --fail-above 5%
    contains "$output" "profile holds a failed run: it did not exit normally"
}

@test "a failing gate still writes its page" {
    run -1 likwid-report --compare old.run new.run --metric DP --fail-above 5% -o page.html
    [ "$(page_data page.html '.comparison | [.metric, .changes[0].percent]')" = '["DP [MFLOP/s]",20]' ]
}

@test "profiles are compared by function, even if it moved in its file" {
    write_profile before <<<'solve [{/a/x.c} {5,0}]|1|100|400'
    write_profile after <<<'solve [{/b/x.c} {9,0}]|1|150|400'
    run -0 likwid-report --compare -O before after
    [ "$(change solve 'Exclusive time [s]' <<<"$output")" = "+50.00 - worse" ]
    [ "$(change solve 'Time [s]' <<<"$output")" = "+0.00 - same" ]
}

@test "the runs of likwid-perfctr -r give the noise" {
    likwid-perfctr -r 3 -g OS --save real.run true >/dev/null 2>&1
    run -0 likwid-report --compare -O real.run real.run --fail-above 0%
    [[ $(change program 'Time [s]' <<<"$output") =~ ^\+0.00\ [0-9.]+\ same$ ]]
}

@test "a comparison that cannot be made is refused" {
    while IFS='|' read -r words message; do
        # shellcheck disable=SC2086
        run -1 likwid-report --compare $words
        contains "$output" "$message"
    done <<'END'
old.run|two inputs
old.run new.run --fail-above much|wants a percentage
old.run new.run --fail-above=-5%|wants a percentage
old.run new.run -o changes.folded|.html, .csv or .txt
old.run new.run --higher-is-better|need --fail-above
END
}

@test "the gate takes more used cycles for better, and fewer for worse" {
    # The metric is the work over the time, so it is a sixth lower in new.run.
    sed -i 's|DP \[MFLOP/s\]|Used cycles ratio [%]|' old.run new.run
    local gate=(likwid-report --compare --metric 'Used cycles ratio' --fail-above 10%)
    run -1 --separate-stderr "${gate[@]}" old.run new.run
    contains "$stderr" "solve: Used cycles ratio [%] fell by 16.67%"
    run -1 --separate-stderr "${gate[@]}" new.run old.run
    contains "$stderr" "setup: Used cycles ratio [%] fell by 20"
    lacks "$stderr" solve
}

@test "the direction that a group file states is saved, and decides the verdict" {
    local side
    for side in 1 2; do
        printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS "Score $side" '#@meaning more' \
            "Wasted bandwidth $side" '#@meaning less' "Mix $side" '#@meaning neither' >MINE.txt
        likwid-perfctr -g MINE.txt --save "$side.run" true
    done
    run -0 --separate-stderr likwid-report --compare -O 1.run 2.run
    [ "$(change program Score <<<"$output")" = "+100.00 - better" ]
    [ "$(change program 'Wasted bandwidth' <<<"$output")" = "+100.00 - worse" ]
    [ "$(change program Mix <<<"$output")" = "+100.00 - more" ]
}
