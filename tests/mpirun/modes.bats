#!/usr/bin/env bats
# Repeats and timelines of jobs on this host.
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

JOB=(likwid-mpirun -mpi mpich -np 2)

# In its Nth run, each rank passes the region N times. $1 is one more step, for run 3.
GROWING='echo "*:run:work" >>steps.$PMI_RANK; set -f
    [ "$(wc -l <steps.$PMI_RANK)" = 3 ] || set --
    exec ./regions $(cat steps.$PMI_RANK) "$@"'

@test "-r runs the job again, and gives each rank's mean and the spread of the totals" {
    run -0 --separate-stderr "${JOB[@]}" -r 3 -g PAGE_FAULTS:SW0 -m -O --save r.run \
        sh -c "${GROWING/run:/fault:}"
    contains "$output" 'Region calls,CTR,2,2'
    near "$(csv_value 'PAGE_FAULTS RUNS' 2 <<<"$output")" 8000 5
    near "$(csv_value 'PAGE_FAULTS RUNS' 3 <<<"$output")" 4000 5
    same "$(jq -r 'select(.record == "rank") | "\(.repeat).\(.rank)"' r.run | xargs)" '0.0 0.1 1.0 1.1 2.0 2.1'
    same "$(likwid-report r.run -O)" "$output"
    likwid-report --compare r.run r.run --fail-above 5%
    omits likwid-mpirun- ls
}

@test "a repeat that fails is the last, and the run fails the gate" {
    run -43 --separate-stderr "${JOB[@]}" -r 5 -g CLOCK -m -O --save r.run sh -c "$GROWING" sh 1:exit:43
    contains "$stderr" 'run 3 of 5 failed, so it is the last'
    same "$(wc -l <steps.1)" 3
    run -1 likwid-report --compare r.run r.run --fail-above 5%
}

@test "a repeat that is killed is left out of the mean, and can be read alone" {
    run -137 --separate-stderr "${JOB[@]}" -r 3 -g CLOCK -m -O sh -c "$GROWING" sh 0:tell:0 1:await:0 1:orphan
    contains "$output" 'Region calls,CTR,1.5000,1.5000'
    contains "$stderr" 'run 3 was cut short'
    run -0 --separate-stderr likwid-mpirun --recover . -O --save r.run
    contains "$output" 'Region calls,CTR,1.5000,1.5000'
    contains "$(likwid-mpirun --recover . -O --summary --save summary.run)" 'Region calls STAT,CTR,3,1.5000,1.5000'
    run -1 likwid-report --compare summary.run summary.run --fail-above 5%
    run -0 --separate-stderr likwid-mpirun --recover . -O
    run -0 --separate-stderr likwid-mpirun -O --recover "${stderr##*read it with --recover }"
    contains "$output" 'Region calls,CTR,3,3'
    run -1 likwid-report --compare r.run r.run --fail-above 5%
}

# sums: for each rank of the timelines on stdin, the sum of its first column.
sums() { awk -F, '/^# Rank/ { rank = $0 } /^1,/ { sum[rank] += $5 } END { for (r in sum) print r, sum[r] }' | sort; }

@test "-t with a unit gives each rank's timeline, whose intervals add up to its total" {
    run -0 --separate-stderr "${JOB[@]}" -t 1 -t 10ms -g PAGE_FAULTS:SW0 -O --save r.run \
        ./regions '*:run:a' '*:run:a' 1:fault:a 1:fault:a '*:run:a'
    local totals
    totals=$(likwid-report r.run -O | grep -m1 ^PAGE_FAULTS,)
    same "$(sums <<<"$output")" "# Rank: 0 $(cut -d, -f3 <<<"$totals")"$'\n'"# Rank: 1 $(cut -d, -f4 <<<"$totals")"
    near "$(awk -F, '{ print $4 - $3 }' <<<"$totals")" 4000 25
    same "$(grep -c ^1, <<<"$output")" "$(grep -c '"record":"interval"' r.run)"
    likwid-report r.run -o r.html
    same "$(ls -A)" $'r.html\nr.run\nregions'
    run -0 "${JOB[@]}" --timeline 10ms -g CLOCK -o t.txt true
    same "$(grep -c '^# GID' t.txt)" 2
}

@test "a timeline outlasts the killing of its tool" {
    run -137 --separate-stderr "${JOB[@]}" -t 10ms -g PAGE_FAULTS:SW0 -O sh -c \
        'until [ "$(cat likwid-mpirun-*/*/rank-1/timeline.run 2>/dev/null | wc -l)" -gt 5 ]; do sleep 0.02; done
         [ $PMI_RANK = 0 ] || kill -KILL $PPID'
    between "$(sed -n '/^# Rank: 1/,$p' <<<"$output" | grep -c ^1,)" 5 100000
    contains "$stderr" 'rank 1: killed or still running'
}

@test "in timelines, a socket's counts are in its first rank" {
    needs_fake_machine
    fake_power 0 && fake_topology 'pack:1 core:2 pu:1'
    run -0 --separate-stderr with_fake_machine likwid-mpirun -mpi mpich -nperdomain S:2 -g ENERGY -t 100ms \
        -O --save r.run sh -c 'touch $PMI_RANK; until [ -e 0 -a -e 1 ]; do sleep 0.01; done; sleep 0.5
            [ $PMI_RANK = 1 ] || until [ -e ended ]; do sleep 0.01; done; touch ended'
    local column
    column=$(grep -m1 '^# GID' <<<"$output" | tr '|' '\n' | grep -nxF 'Power [W]' | cut -d: -f1)
    near "$(sed '/^# Rank: 1/,$d' <<<"$output" | grep ^1, | cut -d, -f"$column" | sort -g |
        awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }')" 100 5
    same "$(sed -n '/^# Rank: 1/,$p' <<<"$output" | grep ^1, | tail -2 | head -1 | cut -d, -f"$column")" 0.0
    near "$(likwid-report r.run -O | csv_value 'Power [W] STAT' 2)" 100 5
}

@test "modes that do not go together are refused" {
    local options
    for options in '-t 10ms' '-r 2' '-t 10ms -g CLOCK -m' '-t 10ms -r 2 -g CLOCK' '-t 0ms -g CLOCK' \
        '-t 10ms -g CLOCK -o t.json'; do
        # shellcheck disable=SC2086
        run -1 "${JOB[@]}" $options touch ran
        [ "${#lines[@]}" -eq 1 ]
    done
    same "$(ls -A)" regions
}
