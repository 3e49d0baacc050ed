#!/usr/bin/env bats
# Measured jobs on this host.
# shellcheck disable=SC2154,SC2016
load ../support/common
load ../perfctr/machine
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile_regions
}

setup() {
    needs_two_cpus
    enter_empty_folder && ln -s "$BATS_FILE_TMPDIR/regions" .
}

two_ranks() { likwid-mpirun -mpi mpich -np 2 "$@"; }

@test "each rank has its column, and the slowest is named" {
    run -0 --separate-stderr likwid-mpirun -mpi openmpi -np 1 -g CLOCK -O true : -np 1 sleep 0.5
    same "$(table 'Group 1 Metric' | head -1 | sed 's/:[0-9]*,/ /g' | tr -d ,)" "Metric$(hostname -s):0 $(hostname -s):1 "
    between "$(csv_value 'Runtime (RDTSC) [s]' 3 <<<"$output")" 0.5 100
    near "$(csv_value 'Imbalance (max/mean runtime)' 2 <<<"$output")" \
        "$(awk -F, '$1 == "Runtime (RDTSC) [s]" { print 2 * $3 / ($2 + $3); exit }' <<<"$output")" 0.1
    same "$(csv_value 'Slowest rank' 2 <<<"$output")" 1
    same "$(ls -A)" regions
}

@test "what every rank has to say is said once" {
    run -0 --separate-stderr two_ranks -g CLOCK -m true
    [ "$(grep -c 'called no marker' <<<"$stderr")" -eq 1 ]
}

@test "ranks may have different regions, and every TABLE line is true" {
    run -0 --separate-stderr two_ranks -g PAGE_FAULTS:SW0 -m -O ./regions '*:fault:both' 1:fault:both 1:fault:own
    near "$(table 'Region both,Group 1 Raw' | csv_value PAGE_FAULTS 3)" 2000 5
    near "$(table 'Region both,Group 1 Raw' | csv_value PAGE_FAULTS 4)" 4000 5
    same "$(table 'Region both,Group 1 Raw' | grep -o 'Region calls,CTR,1,2')" 'Region calls,CTR,1,2'
    contains "$(table 'Region own,Group 1 Raw' | csv_value Event 3)" :1:
    awk -F, '$1 == "TABLE" { if (left || $2 !~ /^Region (both|own)$/) exit 1; left = $5 + 1; next }
        { left-- } END { if (left) exit 1 }' <<<"$output"
}

@test "-o and --save get one merged result" {
    run -0 --separate-stderr two_ranks -g CLOCK -o r.json --save r.run echo hello
    same "$output" $'hello\nhello'
    same "$(jq '[.. | .Columns? // empty][0] | length' r.json)" 2
    same "$(jq -c 'select(.record == "rank") | .rank' r.run | xargs)" '0 1'
    same "$(grep -o '"clock_hz"' r.run | wc -l)" 1
}

@test "a rank with more threads than CPUs is measured once on each CPU" {
    run -0 --separate-stderr taskset -c "$(two_cpus | tr ' ' ,)" likwid-mpirun -mpi mpich -np 1 -t 3 \
        --oversubscribe -g CLOCK -O printenv OMP_NUM_THREADS
    same "${lines[0]}" 3
    same "$(grep -m1 ^Event, <<<"$output" | grep -o :0: | wc -l)" 2
}

@test "a failing rank's status is the job's, and its open region is reported" {
    run -43 --separate-stderr two_ranks -g CLOCK -m ./regions '*:run:first' 0:tell:done 1:await:done 1:open:second 1:exit:43
    contains "$output" 'Region: second'
    contains "$stderr" "'second': still open"
}

@test "a crash loses no counts, not even of the ranks that the launcher then kills" {
    local mpi
    ulimit -c 0
    for mpi in mpich openmpi; do
        run -134 --separate-stderr two_ranks -mpi $mpi -g CLOCK -m -O ./regions '*:run:work' \
            0:tell:$mpi 0:hang 1:await:$mpi 1:abort
        contains "$output" 'Region calls,CTR,1,1'
        contains "$stderr" 'ranks 0-1: died of a signal'
    done
}

@test "a rank that is lost is named, and the printed command merges the rest again" {
    run --separate-stderr two_ranks -g CLOCK -O sh -c \
        '[ $PMI_RANK = 0 ] || { until ls likwid-mpirun-*/*/rank-0.run; do sleep 0.01; done >/dev/null 2>&1; kill -KILL $PPID; }'
    [ "$status" -ne 0 ]
    contains "$stderr" 'rank 1: missing from the results'
    local first=$output
    run -1 --separate-stderr sh -c "${stderr##*merge them again: } -O"
    same "$(table 'Group 1 Raw')" "$(output=$first table 'Group 1 Raw')"
    contains "$(table 'Group 1 Raw')" :0:
}

# Of these two ranks only the first read the socket. The tables are those of their release.
@test "raw files of the first release merge as they did then" {
    run -0 --separate-stderr likwid-mpirun --merge "$BATS_TEST_DIRNAME/format-1" -O
    diff "$BATS_TEST_DIRNAME/format-1/tables.csv" - <<<"$output"
}

@test "an interrupted job reports what it has counted" {
    likwid-mpirun -mpi mpich -np 2 -g CLOCK -m -O ./regions '*:run:work' 0:tell:0 1:tell:1 '*:hang' >out 3>&- &
    await test -e 0 -a -e 1
    kill $!
    exits_with 143 wait $!
    grep 'Region calls,CTR,1,1' out
}

@test "a socket's energy counts once, though two ranks share it" {
    needs_fake_machine
    fake_power 0 && fake_topology 'pack:1 core:2 pu:1'
    run -0 --separate-stderr with_fake_machine likwid-mpirun -mpi mpich -nperdomain S:2 -g ENERGY -O sleep 0.3
    near "$(csv_value 'Power [W] STAT' 2 <<<"$output")" 100 30
    same "$(csv_value 'Power [W]' 3 <<<"$output")" 0

    run -0 --separate-stderr with_fake_machine likwid-mpirun -mpi mpich -nperdomain S:2 -g ENERGY -m -O \
        ./regions '*:run:both' '*:run:both' '*:run:both' 1:run:own
    near "$(table 'Region both,Group 1 Metric STAT' | csv_value 'Power [W] STAT' 2)" 100 30
    same "$(table 'Region both,Group 1 Metric' | csv_value 'Power [W]' 3)" 0
    near "$(table 'Region own,Group 1 Metric' | csv_value 'Power [W]' 2)" 100 3 # a tick in 50 ms
}

@test "a socket counts while any of its ranks is alive" {
    needs_fake_machine
    fake_power 0 && fake_topology 'pack:1 core:2 pu:1'
    for seconds in "0.02 1" "1 0.02"; do
        run -0 with_fake_machine likwid-mpirun -mpi mpich -g ENERGY -O \
            -np 1 sleep "${seconds% *}" : -np 1 sleep "${seconds#* }"
        between "$(csv_value 'Energy [J] STAT' 2 <<<"$output")" 100 150
        near "$(csv_value 'Power [W] STAT' 2 <<<"$output")" 100 1
    done
}

@test "two sockets add up" {
    needs_fake_machine
    fake_power 0,1 && fake_topology 'pack:2 core:1 pu:1'
    run -0 --separate-stderr with_fake_machine likwid-mpirun -mpi mpich -np 2 -nperdomain S:1 -g ENERGY -m -O \
        ./regions '*:run:both' '*:run:both' '*:run:both'
    near "$(csv_value 'Power [W] STAT' 2 <<<"$output")" 200 30
}

@test "--strict refuses before the job what cannot be counted" {
    needs_fake_machine
    run -1 with_fake_machine likwid-mpirun -np 2 --strict -g ENERGY touch ran
    [ ! -e ran ]
    two_ranks --strict -g TASK_CLOCK:SW0 touch ran
    [ -e ran ]
}

@test "--functions totals each function over the ranks" {
    TAU_CC=cc COMPILER=tau_cc.sh compile functions "$PROGRAMS/functions.c"
    run -0 --separate-stderr two_ranks -g PAGE_FAULTS:SW0 --functions -O --save r.run ./functions
    same "$(table 'Functions exclusive,Group 1 Raw' | csv_value touch 2)" 3
    near "$(table 'Functions exclusive,Group 1 Raw' | csv_value touch 4)" 3000 5
    between "$(table 'Functions inclusive,Group 1 Raw' | csv_value main 4)" 3000 100000
    same "$(pprof -f r.run | grep -o '^NODE [0-9]*' | sort -u | xargs)" 'NODE 0 NODE 1'
}
