#!/usr/bin/env bats
load ../support/common
load idle

setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() { stop_rival; }

# column NUMBER: of the CSV in $output, without its heading.
column() { tail -n +2 <<<"$output" | cut -d, -f"$1" | xargs; }

@test "a sweep over sizes has a row for each, whose rates follow from its size and time" {
    pretend_idle
    run -0 --separate-stderr likwid-bench -t ddot -w N:20kB:1 --sweep size -i 1000 -O
    equal "${lines[0]}" "Threads,Size (Byte),Time (s),MByte/s,MFlops/s,Shared CPU"
    equal "$(column 2)" "2048 3072 4096 6144 8192 12288 16384 19968"
    for row in "${lines[@]:1}"; do
        IFS=, read -r _ size seconds bandwidth flops _ <<<"$row"
        near "$bandwidth" "$(awk "BEGIN { print $size / 1000 / $seconds }")" 0.1
        near "$flops" "$(awk "BEGIN { print $size / 8000 / $seconds }")" 0.1
    done
    lacks "$output" yes
    equal "$stderr" ""
}

# bats test_tags=tsan
@test "a sweep over threads keeps the size, and its table is straight" {
    run -0 --separate-stderr likwid-bench -t copy -W N:96kB:3 --sweep threads -s 1ms
    equal "$(awk -F'|' '$2 + 0 { print $2 + 0, $3 + 0 }' <<<"$output" | xargs)" \
        "1 96000 2 96000 3 96000"
    equal "$(awk '{ print length }' <<<"$output" | uniq | wc -l)" 1
    equal "${lines[-1]}" "${lines[0]}"
}

@test "--plot draws a curve for each number of threads, into a file or as text" {
    sweep=(-w N:16kB:2 -i 10 --sweep 'size,threads')
    run -0 --separate-stderr likwid-bench -t latency "${sweep[@]}" --plot latency.svg
    contains "$output" "| Latency (ns) |"
    lacks "$stderr" gnuplot
    xmllint --noout latency.svg
    for text in "latency: Latency (ns)" "1 thread<" "2 threads<" "16 [kK]iB"; do
        grep -q "$text" latency.svg
    done
    likwid-bench -t load_sp "${sweep[@]}" --plot load.png
    equal "$(head -c 4 load.png | tail -c 3)" PNG
    run -0 likwid-bench -t peakflops_sp -w N:16kB:2 -i 10 --sweep threads --plot -
    contains "$output" "peakflops_sp: MFlops/s"
}

@test "a point with a shared CPU is marked in the table and in the plot" {
    start_rival "$(likwid-pin -p -c N:0)"
    run -0 --separate-stderr likwid-bench -t load -w N:3kB:1 --sweep size -s 50ms -O --plot load.svg
    equal "$(column 6)" "yes yes"
    contains "$stderr" "rows with a shared CPU"
    grep -q "shared CPU" load.svg
}

@test "without gnuplot, --plot fails before the sweep" {
    run -1 --separate-stderr env PATH="$INSTALLED/bin" likwid-bench -t load -w N:3kB:1 \
        --sweep size --plot load.svg
    equal "$output" ""
    contains "$stderr" "gnuplot is needed"
}
