#!/usr/bin/env bats
# Merging raw files whose values are known: see simulate.c.
# shellcheck disable=SC2154
load ../support/common
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" && "$BUILD_DIR/tests/mpirun/simulate" raw 130 2
}

@test "statistics, percentiles and the balance follow from the ranks' values" {
    run -0 likwid-mpirun --merge raw -O
    contains "$output" 'Event,Counter,node0:0:0,node0:1:1,node0:2:2,'
    contains "$output" ',node0:127:127,node1:128:0,node1:129:1'
    contains "$output" "INSTRUCTIONS STAT,FIXC0,$((1000003 * 130 * 131 / 2)),1000003,130000390,"
    # The times are 1 + k / 8; elements 33, 65 and 98 are the percentiles.
    contains "$output" 'Runtime (RDTSC) [s] STAT,1178.1250,1,17.1250,9.0625,5,9,13.1250'
    contains "$output" 'Energy [J] STAT,150,50,50,50,'
    near "$(csv_value 'Imbalance (max/mean runtime)' 2 <<<"$output")" 1.88966 0.01
    same "$(csv_value 'Slowest rank' 2 <<<"$output")" 129
}

@test "every format holds the whole result" {
    likwid-mpirun --merge raw -o r.txt
    likwid-mpirun --merge raw -o r.csv
    likwid-mpirun --merge raw -o r.json
    likwid-mpirun --merge raw -o r.xml
    likwid-mpirun --merge raw | cmp - r.txt
    likwid-mpirun --merge raw -O | cmp - r.csv
    same "$(head -2 r.txt)" $'Region: region0\nGroup: 1'
    same "$(jq -c '[.. | .Balance? // empty | ."Slowest rank"]' r.json)" '[129,129]'
    xmllint --noout r.xml
    grep -q 'node1:129:1' r.xml
}

@test "above 16 columns a terminal gets the statistics, and is told how to get the rest" {
    run -0 script -qec 'likwid-mpirun --merge raw' /dev/null
    contains "$output" '%ile 50'
    contains "$output" 'use -O, -o FILE or --save FILE'
    lacks "$output" node0:0:0
    "$BUILD_DIR/tests/mpirun/simulate" few 16 1
    run -0 script -qec 'likwid-mpirun --merge few' /dev/null
    contains "$output" node0:15:15
}

# without_columns: the CSV on stdin, less the tables that have a column for each rank, and the padding.
without_columns() {
    awk -F, '$1 == "TABLE" { hidden = $3 ~ /(Raw|Metric|Outliers)$/ } !hidden' | sed 's/,*$//'
}

@test "a summary has the statistics of the whole tables" {
    rm raw/*/rank-{3,128}.run
    run -1 --separate-stderr likwid-mpirun --recover raw -O
    local whole=$output
    run -1 --separate-stderr likwid-mpirun --recover raw -O --summary
    lacks "$output" node0:0:0
    same "$(without_columns <<<"$output")" "$(without_columns <<<"$whole")"
    contains "$stderr" 'ranks 3,128: missing from the results'
    lacks "$stderr" estimated
    same "$(likwid-mpirun --recover raw -O --tree --summary)" "$(likwid-mpirun --recover raw -O --tree)"
    run -1 likwid-mpirun --recover raw --summary -o r.json
    contains "$output" '--summary is written as .txt or .csv'
}

@test "a terminal names the ranks that stand out, from the tables and from a summary" {
    local ranks
    for ranks in 200 1100; do
        "$BUILD_DIR/tests/mpirun/simulate" "job$ranks" $ranks 1 7 150
        run -0 script -qec "likwid-mpirun --recover job$ranks" /dev/null
        same "$(grep 'Runtime (RDTSC) .s. [HL]' <<<"$output" | cut -d'|' -f2,4- | tr -s ' \r' ' ')" \
            ' Runtime (RDTSC) [s] HIGH | 2.0003 | node1 | 150 7 | '
    done
    contains "$output" 'percentiles are estimated'
    "$BUILD_DIR/tests/mpirun/simulate" even 200 1 999
    omits 'Runtime (RDTSC) [s] HIGH' likwid-mpirun --recover even --summary
}

@test "beside a summary, the run file keeps every rank" {
    likwid-mpirun --recover raw --summary --save r.run >/dev/null
    same "$(likwid-report r.run -O)" "$(likwid-mpirun --recover raw -O)"
    likwid-report --compare r.run r.run --fail-above 1% >/dev/null
}

# repeated FOLDER: a job of three runs, in which rank 7, 129 and then 7 again is slow.
repeated() {
    "$BUILD_DIR/tests/mpirun/simulate" "$1" 130 2 7
    "$BUILD_DIR/tests/mpirun/simulate" "$1/$1.2" 130 2 129
    "$BUILD_DIR/tests/mpirun/simulate" "$1/$1.3" 130 3 7
}

@test "a summary of repeats has the statistics of the ranks' means, and the spread of the totals" {
    repeated job
    likwid-mpirun --recover job -O --save by-repeat.run >whole.csv
    run -0 --separate-stderr likwid-mpirun --recover job -O --summary --save by-host.run
    same "$(without_columns <<<"$output")" "$(without_columns <whole.csv)"
    # Rank 7 takes 2, 1 and 2 s, and the longest rank of each run 2 s.
    contains "$output" 'Runtime (RDTSC) [s] HIGH,1.0001,1.6667,node0,7 129'
    contains "$output" 'Runtime (RDTSC) [s] RUNS,2.0001,0.0001,'
    same "$(likwid-report by-host.run -O)" "$(cat whole.csv)"
    same "$(likwid-report by-host.run -O --summary)" "$output"
    same "$(likwid-report by-repeat.run -O --summary)" "$output"
    same "$(likwid-report <(cat by-host.run) -O --summary)" "$output"
    likwid-report --compare by-repeat.run by-host.run --fail-above 0% >/dev/null

    rm job/job.2/*/rank-5.run
    run -1 --separate-stderr likwid-mpirun --recover job -O --summary
    same "$stderr" 'likwid-mpirun: run 2, rank 5: missing from the results'
}

@test "the hosts of a repeated job merge all their runs themselves" {
    local host
    repeated job
    likwid-mpirun --recover job -O --summary >expected.csv
    mkdir job/merged
    printf '/host-%s\n' 0.node0{,,} 128.node1{,,} >job/merged/hosts
    for host in 0 1; do
        MPI_LOCALRANKID=0 PMI_RANK=$host likwid-mpirun --role=merger --mpi=mpich --folder "$PWD/job" \
            --saves --np=1 true
    done
    cat job/merged/{0,1}.run >joined.run
    same "$(likwid-report joined.run -O --summary)" "$(cat expected.csv)"
}

@test "likwid-report folds a large job for a terminal, or when asked" {
    "$BUILD_DIR/tests/mpirun/simulate" job 1100 1 7 150
    likwid-mpirun --recover job --summary --save r.run >expected.txt
    run -0 --separate-stderr likwid-report r.run --summary
    same "$output" "$(cat expected.txt)"
    lacks "$stderr" 'use -O'
    run -0 script -qec 'likwid-report r.run' /dev/null
    contains "$output" 'percentiles are estimated'
    contains "$output" 'use -O'
    run -0 likwid-report r.run
    lacks "$output" estimated
    run -1 likwid-report r.run --summary -o r.html
    contains "$output" '--summary is for the tables'
}

@test "a socket's count reaches the metrics of all its ranks, in the CSV of a large job too" {
    "$BUILD_DIR/tests/mpirun/simulate" job 2200 1
    sed -i 's|"PMC2/PMC3"|"PWR0+0*PMC0"|' job/*/*.run
    likwid-mpirun --recover job --summary --save r.run >/dev/null
    # Without rank 1, no round number of ranks ends with a socket.
    sed -i -e '/"rank":1,/d' -e '1,/"end"/s/"ranks":128}/"ranks":127}/' r.run
    likwid-report r.run -o r.csv
    same "$(grep -c ',Load to store ratio,50,50,' r.csv)" 2199
}

@test "missing and damaged files cost only their own ranks" {
    rm raw/*/rank-{3,4,129}.run
    truncate -s 100 raw/*/rank-7.run
    run -1 --separate-stderr likwid-mpirun --merge raw -O
    contains "$output" 'node0:2:2,node0:5:5,node0:6:6,node0:8:8'
    contains "$stderr" 'raw/host-0.node0/rank-7.run:1: '
    contains "$stderr" 'ranks 3-4,7,129: missing from the results'
}

@test "a socket whose first rank is missing has no energy, rather than 0" {
    rm raw/*/rank-128.run
    run -1 --separate-stderr likwid-mpirun --merge raw -O
    same "$(grep -m1 '^Energy \[J\],' <<<"$output" | cut -d, -f2,3,130)" 50,0,-
}

@test "a rank with thousands of regions is merged whole" {
    "$BUILD_DIR/tests/mpirun/simulate" large 2 8000
    likwid-mpirun --merge large -O >all.csv
    same "$(grep ^INSTRUCTIONS, all.csv | tail -1 | cut -d, -f3,4)" 1008002,2008005
}

@test "pprof streams a large run, with the tables of one that it holds" {
    "$BUILD_DIR/tests/mpirun/simulate" large 520 100
    likwid-mpirun --recover large --summary --save r.run >/dev/null
    run -0 pprof -f r.run 0 519
    contains "$output" 'NODE 519;'
    same "$(grep -v ^Reading <<<"$output")" "$(pprof -f <(cat r.run) 0 519 | grep -v ^Reading)"
}

@test "a long comparison is one table, with a row for each quantity" {
    "$BUILD_DIR/tests/mpirun/simulate" long 1 1200
    likwid-mpirun --recover long --summary --save r.run >/dev/null
    likwid-report --compare r.run r.run >all.txt 2>/dev/null
    same "$(grep -c '^| region' all.txt)" $((1200 * 18))
    same "$(grep -n '^+' all.txt | cut -d: -f1 | xargs)" "3 5 $((1200 * 18 + 6))"
    same "$(awk 'NR > 2 { print length }' all.txt | uniq | wc -l)" 1
    same "$(likwid-report --compare r.run r.run -O --metric CPI 2>/dev/null | wc -l)" 1201
}

@test "a folder without raw files is an error" {
    run -1 likwid-mpirun --merge missing
    contains "$output" 'no raw files in missing'
}
