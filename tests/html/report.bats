# likwid-report's tables, exports and files, and paraprof. browser.lab.bats looks at the pages.
load report

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for scenario in job counters ceilings timeline; do make_run "$scenario.run" "$scenario"; done
    cp "$HERE/heat.c" .
    cc -g -o heat heat.c -lm
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/{*.run,heat,heat.c} .
    unset DISPLAY WAYLAND_DISPLAY PROFILEDIR
}

# query FILE SQL: the rows, from SQLite, where the CSV file is the table t.
query() {
    python3 -c 'import csv, sqlite3, sys
names, *rows = csv.reader(open(sys.argv[1], newline=""))
base = sqlite3.connect(":memory:")
base.execute("create table t (%s)" % ",".join(name + " numeric" for name in names))
base.executemany("insert into t values (%s)" % ",".join("?" * len(names)), rows)
for row in base.execute(sys.argv[2]): print(*row, sep="|")' "$@"
}

@test "without -o it prints the tables that the run printed" {
    likwid-perfctr -g OS --save os.run -o measured.txt true 2>/dev/null
    likwid-report os.run >reported.txt
    grep -q '^| *Page faults ' reported.txt
    diff <(grep '^|' measured.txt) <(grep '^|' reported.txt)
}

@test "the tables also come as CSV, JSON and XML, and notes go to stderr" {
    run -0 --separate-stderr likwid-report -O counters.run
    contains "$output" "DP [MFLOP/s],1000,1000,"
    contains "$stderr" "energy needs a newer kernel"
    likwid-report counters.run -o tables.json
    jq -e '[.. | objects | has("triad")] | any' tables.json
    likwid-report counters.run -o tables.xml
    xmllint --noout tables.xml
}

@test "a ratio has its true total beside LIKWID's sum, and a rate has none" {
    make_run ratios.run ratios
    run -0 likwid-report ratios.run -O
    [ "$(csv_value "CPI STAT" 2 <<<"$output")" = 4 ]
    near "$(csv_value "CPI TOTAL" 2 <<<"$output")" 1.2 0
    lacks "$output" "MIPS TOTAL"
}

@test "a run file of format 2 gives shares, and rates over a socket's own time" {
    run -0 likwid-report "$SOURCE_DIR/tests/result/format-2.run" -O --stats
    contains "$output" $'\nRETIRING,TMA0,0.2500,0.7500,'
    contains "$output" $'\nPower [W],100,0,'
    contains "$output" $'\nTime covered [s],3,-,'
    near "$(csv_value "Retiring [%] TOTAL" 2 <<<"$output")" 62.5 0
}

@test "a file of ceilings is printed too" {
    run -0 likwid-report ceilings.run
    [[ $output =~ Memory\ +\|\ +50000.00\ \|\ MByte/s ]]
}

@test "CSV has a row for each rank, thread, region and metric" {
    likwid-report job.run -o job.csv
    [ "$(query job.csv 'select count(*) from t')" = $((32 * 8 * 2)) ]
    [ "$(query job.csv "select host, rank, value, exclusive from t
        where region = 'exchange' and metric = 'Time [s]' order by value limit 1")" = "node0|5|0.75|0.25" ]
}

@test "CSV leaves empty what was not measured, and says why" {
    likwid-report counters.run -o counters.csv
    run -0 query counters.csv "select metric, value, coverage, note from t
        where region = 'triad' and thread = 1"
    contains "$output" "DP [MFLOP/s]|1000|0.4|"
    contains "$output" "Power [W]|||no energy sensor"
    contains "$output" "LINES|||counted elsewhere"
    [ "$(query counters.csv "select sum(value) from t
        where region = 'triad' and metric like 'Memory bandwidth%'")" = 40000.0 ]
}

@test "CSV keeps every digit of a count, and a name stays one field of text" {
    make_run named.run named $'=1+1,"x"\ny'
    sed -i 's/\[2,2\]/[2,"18446744073709551557"]/' named.run
    likwid-report named.run -o named.csv
    grep -q ',18446744073709551557,' named.csv
    run -0 query named.csv "select distinct region from t where file = 'named.c'"
    [[ $output == ?$'=1+1,"x"\ny' ]]
}

@test "XML has a job's statistics and balance, and a plain run's statistics on request" {
    value() { xmllint --xpath "normalize-space(($1)[1])" tables.xml; }
    sed 's/"metrics":\[\]/"metrics":[["Twice","2*time"]]/' job.run >metric.run
    likwid-report metric.run -o tables.xml
    # Of 32 ranks, one takes 6 s and the others 3 s.
    [ "$(value '//*[region/name="stencil"]//metric/statistics')" = "198 6 12 6.1875 6 6 6" ]
    [ "$(value '//*[region/name="stencil"]/balance')" = "1.9394 5 node0" ]
    likwid-report counters.run -o tables.xml
    [ "$(value '//statistics | //balance')" = "" ]
    likwid-report --stats timeline.run -o tables.xml
    [ "$(value //event/statistics)" = "630000000 210000000 420000000 315000000" ]
}

@test "folded stacks hold each microsecond once, samples too" {
    likwid-report job.run -o job.folded
    grep -qx 'main;solve;exchange;MPI_Waitall() 109000000' job.folded
    grep -qx 'main;solve;stencil;\[SAMPLE\] stencil 74250000' job.folded
    [ "$(awk '{ sum += $NF } END { print sum }' job.folded)" = 320000000 ]
}

@test "folded stacks count a program's wall time once for all its CPUs, and need a time" {
    sed 's/"kind":"thread"/"kind":"cpu"/g' timeline.run >cpus.run
    likwid-report cpus.run -o cpus.folded
    [ "$(cat cpus.folded)" = "Program 20000000" ]
    write_profile counts <<<'solve|1|100|100'
    sed -i s/MULTI_TIME/MULTI_LOGICAL_CLOCK/ counts/profile.0.0.0
    run -1 likwid-report counts -o counts.folded
    contains "$output" "need wall time"
    [ ! -e counts.folded ]
}

@test "TAU's short call paths are joined into stacks only where there is one way" {
    write_profile profile <<'END'
main|1|10|150
a|1|20|90
b;c|1|30|50
shared|2|40|90
leaf|2|50|50
main => a|1|20|90
main => b;c|1|30|50
a => shared|1|25|70
b;c => shared|1|15|20
shared => leaf|2|50|50
END
    likwid-report profile -o stacks.folded
    diff <(LC_ALL=C sort stacks.folded) - <<'END'
[several callers];shared;leaf 50
main 10
main;a 20
main;a;shared 25
main;b:c 30
main;b:c;shared 15
END
}

@test "a child's record beside a profile is part of that run, and a second folder is a repeat" {
    echo '#include <signal.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void stay(void) { raise(SIGSTOP); }
        int main(void) {
            pid_t child = fork();
            if (!child) { alarm(60); stay(); _exit(0); }
            waitpid(child, 0, WUNTRACED);
            return dprintf(1, "%d", child) < 0;
        }' | sed '1i #include <stdio.h>' >parent.c
    compile parent parent.c -finstrument-functions -lTAU
    PROFILEDIR=profile ./parent >child 3>&-
    kill -9 "$(cat child)"
    ls profile/*.live profile/profile.0.0.0
    likwid-report profile -o page.html
    [ "$(page_data page.html '[.repeats, (.places | length)]')" = "[1,2]" ]
    likwid-report profile profile -o page.html
    [ "$(page_data page.html '[.repeats, (.places | length)]')" = "[2,4]" ]
}

@test "a function that was open at a kill has no time, and every reader says what is cut short" {
    echo '#include <signal.h>
        void solve(void) { raise(SIGKILL); }
        int main(void) { solve(); }' >killed.c
    compile killed killed.c -finstrument-functions -lTAU
    PROFILEDIR=profile run -137 ./killed
    run -0 tau_recover profile
    contains "$output" "functions that were open are cut short"
    for input in profile recovered; do
        for reader in pprof likwid-report "likwid-report -o "{a.folded,$input.csv} \
            "likwid-report --compare $input"; do
            # shellcheck disable=SC2086
            run -0 --separate-stderr $reader $input
            contains "$stderr" "functions that were open are cut short"
        done
        [ "$(pprof $input | awk '/solve/ { print $2, $3, $4 }')" = "- - 1" ]
        grep -q ',solve,.*,Calls,1,' $input.csv
        grep -q ',solve,.*,Time \[s\],,,,not measured$' $input.csv
    done
    grep -q ',main,.*,Time \[s\],.*,cut short: still open$' profile.csv
}

@test "real TAU's profiles are read" {
    needs_reference tau/profiles
    likwid-report "$REFERENCE/mpi" -o mpi.csv
    [ "$(query mpi.csv "select value, exclusive from t
        where rank = 0 and region = 'main' and metric = 'Time [s]'")" = "0.100457|0.000139" ]
    for folder in cxx-names flat mpi multi-metric; do
        likwid-report "$REFERENCE/$folder" -o page.html
        [ "$(page_data page.html '.entries | length')" -gt 2 ]
    done
}

@test "a page is one file, whose names cannot end its script" {
    make_run named.run named '</script><!--<img src=x>'
    likwid-report named.run -o page.html
    [ "$(page_data page.html '.regions[1].name')" = '</script><!--<img src=x>' ]
    [ "$(grep -o '</script>' page.html | wc -l)" = 2 ]
    run -1 grep -E '<(img|link|!--)|^import ' page.html
}

@test "a page holds timelines, messages and ceilings" {
    likwid-report timeline.run ceilings.run -o page.html
    [ "$(page_data page.html '[(.curves[0].ends | length), (.ceilings | length), .repeats]')" = "[20,6,1]" ]
    make_run large.run large 600 3
    likwid-report large.run -o page.html
    [ "$(page_data page.html '[.traffic.ranks, .traffic.block]')" = "[600,4]" ]
}

@test "a huge job's page has the figures of all ranks, and lists some with the extreme ones" {
    make_run huge.run huge
    likwid-report huge.run -o page.html
    equal "$(page_data page.html '.job | [.ranks, .cpus, (.hosts | length)]')" '[20000,20000,625]'
    # The count, sum, mean, least and greatest of the times.
    equal "$(page_data page.html '.entries[0].inclusive[2][:5]')" '[20000,20001.5,1.000075,0.5,3]'
    equal "$(page_data page.html '.stacks[0].time')" 20001.5
    equal "$(page_data page.html '[.ranks[].rank] | contains([4321, 19998])')" true
    between "$(page_data page.html '.ranks | length')" 12000 12500
    equal "$(page_data page.html '[.ranks[].host] | unique | length')" 625
    contains "$(page_data page.html '.remarks[].text')" 'takes 3 s of its own on rank 4321'
    likwid-report huge.run -o all.csv
    equal "$(grep -c 'Time .s.' all.csv)" 20000
}

@test "the waits of a large job are matched through a temporary file, or without one" {
    make_run ring.run waiting 300 8
    likwid-report ring.run -o page.html
    equal "$(page_data page.html '.waits.causes[0] | [.ranks, .lateRank, .waited]')" '["0-2,4-299",3,19.136]'
    equal "$(page_data page.html '[.waits.causes[] | select(.kind == "late sender" and .waited == 1) |
        [.lateRank % 2, .lateSite]] | [length, unique]')" \
        '[300,[[0,"MPI_Send at ring.c:2"],[1,"MPI_Send at ring.c:1"]]]'
    TMPDIR=/missing likwid-report ring.run -o other.html
    cmp page.html other.html
}

@test "the command and start are those of the measured run, wherever the ceilings come" {
    mkdir runs
    sed 's/1700000000/1600000000/' ceilings.run >runs/a.run
    cp job.run runs/b.run
    for inputs in runs "runs/a.run runs/b.run"; do
        # shellcheck disable=SC2086
        likwid-report $inputs -o page.html
        [ "$(page_data page.html '[.title, .command[1], .start]')" = '["./heat","--steps",1700000000]' ]
    done
}

@test "what only some inputs hold keeps its time, and sums are those of one run" {
    write_profile first <<<$'main|1|10|70\nsolve|1|60|60\nmain => solve|1|60|60'
    write_profile second <<<$'main|1|30|50\nio|1|20|20\nmain => io|1|20|20'
    likwid-report first second -o both.folded
    [ "$(sort both.folded | xargs)" = "main 20 main;io 20 main;solve 60" ]
    likwid-report first second -o page.html
    [ "$(page_data page.html '[.edges[] | .calls, .time * 1e6 | round]')" = "[1,60,1,20]" ]
    likwid-report job.run job.run -o twice.html
    likwid-report job.run -o once.html
    # shellcheck disable=SC2016
    local sums='[.userEvents, (.traffic.bytes as $bytes | .series[$bytes])]'
    [ "$(page_data twice.html "$sums")" = "$(page_data once.html "$sums")" ]
}

@test "groups that were counted at once have one time, and those that took turns the sum" {
    local times
    for times in 2,2:2 2,3:5; do
        make_run groups.run groups "${times%:*}"
        likwid-report groups.run -o groups.folded
        equal "$(cat groups.folded)" "solve ${times#*:}000000"
        run -0 --separate-stderr likwid-report --compare -O groups.run groups.run --metric Time
        contains "$output" "solve,,Time [s],${times#*:},"
        make_run one.run threads 2 solve=1
        contains "$(likwid-report -O groups.run one.run)" "program,,,,1,1,1,${times#*:},"
    done
}

@test "neither slow repeats nor placeholders are findings" {
    make_run fast.run threads 2 solve=1
    make_run slow.run threads 2 solve=3
    likwid-report fast.run slow.run -o page.html
    [ "$(page_data page.html .remarks)" = "[]" ]
    write_profile profile <<<$'taupreload_main|1|700|1000\nread()|1|300|300'
    likwid-report profile -o page.html
    [ "$(page_data page.html '[.regions[.remarks[].regions[]].name]')" = '["read()"]' ]
}

# ASan brings an allocator of its own.
# bats test_tags=nosan
@test "the profiler's wrappers are no callees, in an executable or among samples" {
    echo '#include <stdlib.h>
        int main() {
            for (int i = 0; i < 300000; i++) { void *volatile block = malloc(16); free(block); }
            try { throw 1; } catch (int) {}
        }' >heap.cpp
    c++ -g -o plain heap.cpp
    PROFILEDIR=profile tau_exec -memory -ebs -ebs_period 1000 ./plain
    likwid-report profile -o page.html
    run -0 page_data page.html '(.regions[] | "\(.name) \(.file)"), .loops[].file'
    contains "$output" "[SAMPLE] [measuring]"
    lacks "$output" "intercept/"
    tau_cxx.sh -g -o instrumented heap.cpp
    run -0 likwid-report instrumented
    contains "$output" malloc
    lacks "$output" __wrap_
}

@test "the C library's missing source gets no note, but the user's does" {
    write_profile profile <<'END'
[SAMPLE] malloc [{./malloc/./malloc/malloc.c} {3}]|1|10|10
[SAMPLE] sin [{../sysdeps/ieee754/dbl-64/s_sin.c} {3}]|1|10|10
[SAMPLE] free [{/usr/src/debug/glibc-2.34/malloc/malloc.c} {3}]|1|10|10
[SAMPLE] mine [{./src/gone.c} {3}]|1|10|10
[SAMPLE] load [{./io/load.c} {1}]|1|10|10
END
    mkdir -p moved/io
    echo 'int load;' >moved/io/load.c
    run -0 likwid-report profile --source-dir moved -o page.html
    [[ ${#lines[@]} = 1 && $output == *"./src/gone.c was not found"* ]]
    [ "$(page_data page.html '[.sources[].path]')" = '["./io/load.c"]' ]
}

@test "source is embedded only with --source" {
    likwid-report job.run -o without.html
    run -1 grep 'double sum' without.html
    likwid-report job.run --source -o with.html
    diff heat.c <(page_data with.html '.sources[0].lines[]')
}

@test "source that has moved gets a note, and --source-dir finds it, with CRLF too" {
    mkdir moved
    sed 's/$/\r/' heat.c >moved/heat.c
    rm heat.c
    run -0 likwid-report job.run --source -o page.html
    contains "$output" "heat.c was not found"
    likwid-report job.run --source-dir moved -o page.html
    diff "$HERE/heat.c" <(page_data page.html '.sources[0].lines[]')
}

@test "an oversized source is left out with a note" {
    rm -f heat.c && truncate -s 9M heat.c
    run -0 likwid-report job.run --source -o page.html
    contains "$output" "source left out"
    [ "$(page_data page.html '.sources | length')" = 0 ]
}

@test "an executable's routines and calls are listed before any run" {
    run -0 likwid-report heat
    [[ $output =~ solve\ +\|\ heat.c:13\ +\|\ stencil ]]
    likwid-report heat --source -o page.html
    # shellcheck disable=SC2016
    run -0 page_data page.html '.programs[0] | .routines as $all | .calls[] |
        "\($all[.[0]].name) \($all[.[1]].name) \(.[2]) \($all[.[1]].library)"'
    contains "$output" "solve exchange 17 false"
    contains "$output" "exchange cbrt 11 true"
    cc -g -finstrument-functions -o heat heat.c -lm
    run -0 likwid-report heat
    lacks "$output" __cyg_profile
    strip heat
    run -1 likwid-report heat
    contains "$output" "stripped"
}

@test "a damaged or newer run file gets a clear error, and the old report stays" {
    echo old >page.html
    head -n 5 job.run >short.run
    sed '3s/"rows"/"ro/' job.run >damaged.run
    sed '1s/"format":1/"format":3/' job.run >newer.run
    for expected in "short.run:6: the run file is cut short" "damaged.run:3: damaged run file" \
        "newer.run:1: a newer Corescope" "heat.c:1: not a run file"; do
        run -1 likwid-report "${expected%%:*}" -o page.html
        contains "$output" "$expected"
    done
    [ "$(cat page.html)" = old ]
}

@test "a request that cannot be met is refused" {
    cp job.run job.csv
    while IFS='|' read -r words message; do
        # shellcheck disable=SC2086
        run -1 likwid-report $words
        contains "$output" "$message"
    done <<'END'
job.run -o report.pdf|must end in .html
job.run --source|add -o FILE.html
job.csv -o job.csv|is an input
job.run -o nowhere/report.html|nowhere
missing.run|missing.run
heat -o heat.csv|no measurements
-o report.html|name an input
job.run --fail-above 5%|need --compare
END
}

# bats test_tags=tsan
@test "slow work shows progress on a terminal, and only there" {
    mkfifo slow.run
    script -qefc 'likwid-report slow.run -o page.html' screen </dev/null >/dev/null 3>&- &
    {
        head -n 3 job.run
        timeout 120 sh -c 'until grep -qs "reading, 2 ranks" screen; do sleep 0.1; done'
        tail -n +4 job.run
    } >slow.run
    wait $!
    [ "$(page_data page.html '.ranks | length')" = 32 ]
    run -0 likwid-report <(sleep 1.3 && cat job.run) -o page.html
    [ -z "$output" ]
}

@test "paraprof writes the report of a folder, and says when there is no display" {
    write_profile here <<<'solve|1|10|10'
    run -0 --separate-stderr paraprof here
    [ "$output" = "Wrote paraprof.html" ]
    contains "$stderr" "no display"
    [ "$(page_data paraprof.html '.regions[0].name')" = solve ]
    PROFILEDIR=here paraprof -o other.html
    cmp paraprof.html other.html
    mkdir empty && cd empty
    run -1 paraprof
    [ ! -e paraprof.html ]
}

@test "paraprof opens the report where there is a display" {
    write_profile . <<<'solve|1|10|10'
    mkfifo opened
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "$1" >opened\n' >browser
    chmod +x browser
    DISPLAY=unused BROWSER=./browser paraprof -o 'a b.html' 3>&-
    [ "$(timeout 60 cat opened)" = "$(realpath 'a b.html')" ]
    DISPLAY=unused BROWSER=./missing run -0 paraprof
    contains "$output" "cannot start ./missing"
}
