# Runs of different sizes. All times are written by hand, so each figure follows from arithmetic.
load report

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# job FOLDER RANKS SOLVE SETUP [MPI]: profiles, in milliseconds. Only rank 0 runs setup, while the
# others wait for it in MPI_Bcast.
job() {
    local rank solve=$((1000 * $3)) setup=$((1000 * $4)) mpi=$((1000 * ${5:-0})) wait
    for ((rank = 0; rank < $2; rank++)); do
        wait=$((rank ? mpi + setup : mpi))
        {
            echo ".TAU application|1|0|$((solve + setup + mpi))"
            echo "solve [{/src/a.c} {10,0}]|1|$solve|$solve"
            [ "$rank" != 0 ] || echo "setup [{/src/a.c} {3,0}]|1|$setup|$setup"
            [ "$2" = 1 ] || echo "MPI_Bcast()|1|$wait|$wait"
        } | write_profile "$1" "$rank"
    done
}

# figures NAME: "RANKSxTHREADS runs seconds speed-up efficiency stops" for each size in CSV on stdin.
figures() {
    awk -F, -v name="$1" '$2 == name || ($1 == name && $2 == "") {
        printf "%s%sx%s %s %s %s %s %s", found++ ? "; " : "", $5, $6, $7, $8, $9, $10, $11 }' | sed 's/ *;/;/g; s/ *$//'
}

@test "profiles of different sizes give speed-up and efficiency, in any order" {
    job one 1 8000 1000
    job two 2 4000 1000
    job eight 8 1000 1000 1000
    likwid-report eight one two -o study.csv
    equal "$(figures program <study.csv)" "1x1 1 9 1 1; 2x1 1 5 1.8 0.9; 8x1 1 3 3 0.375"
    equal "$(figures solve <study.csv)" "1x1 1 8 1 1 0; 2x1 1 4 2 1 0; 8x1 1 1 8 1 0"
    equal "$(figures setup <study.csv)" "1x1 1 1 1 1 1; 2x1 1 1 1 0.5 1; 8x1 1 1 1 0.125 1"
    diff study.csv <(likwid-report -O one two eight)
    run -0 likwid-report one two eight
    contains "$output" "Strong scaling, against 1 thread"
    [[ $output =~ \|\ +8\ \|\ +1\ \|\ +3.0000\ \|\ +3.00\ \|\ +0.38\ \| ]]
    # Of 3 s, MPI_Bcast loses all of its 1 s, and setup seven eighths of its own.
    [[ $output =~ stop\ scaling.*MPI_Bcast\(\)\ [^$'\n']*33.3\ \|.\|\ setup\ +\|\ a.c:3\ [^$'\n']*29.2\ \|.\+- ]]
}

@test "the routine that others wait for is named, and not their wait" {
    job two 2 4000 1000 10
    job four 4 2000 1000 10
    likwid-report two four -o study.json
    equal "$(jq -c '[.scaling.routines[] | select(.stops_scaling).routine]' study.json)" '["setup"]'
}

@test "a routine scales up to the last size at which it is efficient, and a trivial one is not named" {
    job 1 1 8000 10
    job 2 2 4000 10
    job 4 4 2500 10
    job 8 8 2500 10
    likwid-report 1 2 4 8 -o study.json
    equal "$(jq -c '.scaling | [(.routines[] | .stops_scaling), .sizes[.routines[0].scales_up_to].label]' study.json)" \
        '[true,false,"4 ranks"]'
    run -0 likwid-report 1 2
    contains "$output" "No routine stops scaling."
}

@test "weak scaling expects the same time at every size" {
    job two 2 4000 1000
    job eight 8 4000 6000
    likwid-report --weak two eight -o study.csv
    equal "$(figures program <study.csv)" "2x1 1 5 1 1; 8x1 1 10 2 0.5"
    equal "$(figures solve <study.csv)" "2x1 1 4 1 1 0; 8x1 1 4 4 1 0"
    [[ $(figures setup <study.csv) == *" 1" ]]
    run -1 likwid-report --weak two two
    contains "$output" "different numbers of ranks or threads"
}

@test "run files with markers: repeats of a size give their mean, from a folder or a joined file" {
    mkdir runs
    make_run runs/a.run threads 1 solve=7 io=1
    make_run runs/b.run threads 4 solve=2 io=1
    make_run runs/c.run threads 1 solve=9 io=1
    cat runs/*.run >joined.run
    for input in runs joined.run; do
        equal "$(likwid-report -O $input | figures program)" "1x1 2 9 1 1; 1x4 1 3 3 0.75"
        likwid-report $input -o page.html
        equal "$(page_data page.html '[.repeats, (.places | length), (.scaling.sizes | length)]')" "[1,4,2]"
    done
}

@test "sampled runs count a routine's lines together, and not the spinning in waits" {
    make_run a.run sampled 1 1
    make_run b.run sampled 1 4
    make_run c.run sampled 4 2
    likwid-report a.run b.run c.run -o study.csv
    equal "$(figures program <study.csv)" "1x1 1 18 1 1; 1x4 1 6 3 0.75; 4x2 1 5 3.6 0.45"
    equal "$(figures relax._omp_fn.0 <study.csv)" "1x1 1 16 1 1 0; 1x4 1 4 4 1 0; 4x2 1 2 8 1 0"
    equal "$(awk -F, '$11 == 1 { print $2, $4 }' study.csv | uniq)" $'setup 5\nMPI_Allreduce() '
    run -1 grep -E 'opal_progress|UNRESOLVED|taupreload|Implicit|asleep' study.csv
}

@test "in TAU's files too, the samples in an MPI call are that call's" {
    local size rank
    for size in 1 2; do
        for ((rank = 0; rank < size; rank++)); do
            write_profile $size $rank <<END
.TAU application|1|0|$((8000000 / size + 3000000))
taupreload_main|1|$((8000000 / size + 1000000))|$((8000000 / size + 3000000))
MPI_Send()|1|2000000|2000000
[SAMPLE] solve [{a.c} {4}]|400|$((8000000 / size))|$((8000000 / size))
[SAMPLE] [asleep]|250|2500000|2500000
[SAMPLE] rare|3|300000|300000
[SAMPLE] memcpy|300|3000000|3000000
MPI_Send() => [CONTEXT] MPI_Send() => [SAMPLE] memcpy|200|2000000|2000000
END
        done
    done
    likwid-report 1 2 -o study.csv
    equal "$(figures memcpy <study.csv)" "1x1 1 1 1 1 1; 2x1 1 1 1 0.5 1"
    equal "$(figures solve <study.csv)" "1x1 1 8 1 1 0; 2x1 1 4 2 1 0"
    equal "$(figures '[asleep]' <study.csv)" "1x1 1 0.5 1 1 0; 2x1 1 0.5 1 0.5 0"
    # Three samples tell no speed-up.
    equal "$(figures rare <study.csv)" "1x1 1 0.3   0; 2x1 1 0.3   0"
}

@test "a thread that only joins the others is no worker, and no placeholder is named" {
    local size thread
    for size in 1 2; do
        printf '%s\n' ".TAU application|1|0|$((4000000 / size))" \
            "pthread_join|1|$((4000000 / size))|$((4000000 / size))" | write_profile $size
        for ((thread = 1; thread <= size; thread++)); do
            printf '%s\n' ".TAU application|1|0|$((4000000 / size))" \
                "[PTHREAD] work|1|$((4000000 / size))|$((4000000 / size))" | write_profile $size 0 $thread
        done
    done
    equal "$(likwid-report -O 1 2 | figures '[outside the timed routines]')" "1x1 1 4 1 1 0; 1x2 1 2 2 1 0"
}

@test "what stops scaling outside the timed routines is not blamed on the profiler's timers" {
    local size rank
    for size in 1 4; do
        for ((rank = 0; rank < size; rank++)); do
            write_profile $size $rank <<END
.TAU application|1|1000000|$((8000000 / size + 3000000))
taupreload_main|1|2000000|$((8000000 / size + 2000000))
solve|1|$((8000000 / size))|$((8000000 / size))
END
        done
    done
    likwid-report 1 4 -o study.json
    equal "$(jq -c '[.scaling.routines[] | select(.stops_scaling).routine]' study.json)" \
        '["[outside the timed routines]"]'
    equal "$(likwid-report -O 1 4 | figures '[outside the timed routines]')" "1x1 1 3 1 1 1; 4x1 1 3 1 0.25 1"
    omits taupreload likwid-report 1 4
    omits .TAU likwid-report 1 4
}

@test "the rows of phases and parameters repeat a timer's time, and do not add to it" {
    local size rank input
    for size in 1 2; do
        for ((rank = 0; rank < size; rank++)); do
            write_profile plain$size $rank <<END
.TAU application|1|0|9000000
main|1|1000000|9000000
IO Phase|1|1000000|8000000
input|4|3000000|7000000
MPI_Send()|8|4000000|4000000
END
            mkdir -p more$size
            sed '1s/^5/11/; /^"IO Phase"\|^".TAU application"/s/DEFAULT/&|TAU_PHASE/; /aggregates/d' \
                plain$size/profile.$rank.0.0 >more$size/profile.$rank.0.0
            cat >>more$size/profile.$rank.0.0 <<END
".TAU application => main" 1 0 1000000 9000000 0 GROUP="TAU_CALLPATH|TAU_DEFAULT"
".TAU application => IO Phase" 1 0 1000000 8000000 0 GROUP="TAU_CALLPATH|TAU_DEFAULT"
"IO Phase => input" 4 0 3000000 7000000 0 GROUP="TAU_CALLPATH|TAU_DEFAULT"
"IO Phase => MPI_Send()" 8 0 4000000 4000000 0 GROUP="TAU_CALLPATH|MPI"
"input [ <n> = <8> ]  " 4 0 3000000 7000000 0 GROUP="TAU_PARAM | TAU_DEFAULT"
"MPI_Send() [ <message size> = <8> ]  " 8 0 4000000 4000000 0 GROUP="TAU_PARAM | MPI"
0 aggregates
END
        done
    done
    for input in plain more; do
        likwid-report -O "${input}1" "${input}2" >$input.csv
        likwid-report --findings "${input}2" -o $input.json
        likwid-report "${input}1" -o $input.folded
    done
    diff plain.csv more.csv
    diff plain.json more.json
    equal "$(awk '{ sum += $NF } END { print sum }' more.folded)" 9000000
    contains "$(cat more.folded)" "IO Phase;input 3000000"
    contains "$(likwid-report more1)" "input [ <n> = <8> ]"
}

@test "a job's ranks may come in files of their own" {
    job two 2 4000 1000
    job four 4 2000 1000
    mkdir other_host
    mv four/profile.[23].0.0 other_host
    equal "$(likwid-report -O two four other_host | figures program)" "2x1 1 5 1 1; 4x1 1 3 1.666667 0.8333333"
}

@test "a failed run gives no speed-up, and is named" {
    make_run 1.run sampled 1 1
    make_run 2.run sampled 2 1
    make_run 4.run sampled 4 1
    sed -i 's/"exit_status":0/"exit_status":9/' 4.run
    run -0 --separate-stderr likwid-report -O 1.run 2.run 4.run
    equal "$(figures program <<<"$output")" "1x1 1 18 1 1; 2x1 1 11 1.636364 0.8181818; 4x1 0"
    contains "$stderr" "4.run holds a run that failed"
}

@test "other outputs show the largest size alone, and say so" {
    make_run ceilings.run ceilings
    make_run 1.run threads 1 solve=8
    make_run 4.run threads 4 solve=3
    run -0 likwid-report 4.run 1.run -o stacks.folded
    contains "$output" "only the runs with 4 threads"
    equal "$(cat stacks.folded)" "solve 12000000"
    likwid-report ceilings.run 4.run 1.run -o page.html
    equal "$(page_data page.html '[.repeats, (.ceilings | length), .command]')" '[1,6,["./app"]]'
    likwid-report <(cat 1.run) <(cat 4.run) -o study.csv
    run -1 likwid-report <(cat 1.run) <(cat 4.run) -o page.html
    contains "$output" "in a file"
}

@test "studies are compared size by size, and the gate names the size" {
    mkdir old new
    make_run old/1.run threads 1 solve=8
    make_run old/4.run threads 4 solve=2
    make_run new/1.run threads 1 solve=7
    make_run new/4.run threads 4 solve=3
    make_run new/8.run threads 8 solve=1
    run -1 --separate-stderr likwid-report --compare -O old new --fail-above 5%
    equal "$(grep Time <<<"$output" | cut -d, -f6-)" $'-12.50,-,better,1 thread\n+50.00,-,worse,4 threads'
    contains "$stderr" "solve with 4 threads: Time [s] rose by 50%"
    contains "$stderr" "only new has runs with 8 threads"
    likwid-report --compare old new/1.run --fail-above 5%
    run -1 likwid-report --compare old new/8.run --fail-above 5%
    contains "$output" "no number of ranks and threads in common"
    run -0 likwid-report --compare old/1.run old/4.run
    contains "$output" "old/1.run ran with 1 thread and old/4.run with 4 threads"
    sed -i 's/"exit_status":0/"exit_status":9/' new/8.run
    run -1 likwid-report --compare old new --fail-above 90%
    contains "$output" "the new run failed"
}

@test "real runs with one and two OpenMP threads are a study" {
    echo 'int main(void) {
        _Pragma("omp parallel") for (volatile int i = 0; i < 1000000; i++);
    }' >team.c
    compile team team.c -fopenmp
    for size in 1 2; do OMP_NUM_THREADS=$size PROFILEDIR=$size tau_exec ./team; done
    likwid-report 1 2 -o study.json
    equal "$(jq -c '[.scaling.sizes[] | .label, .seconds > 0]' study.json)" '["1 thread",true,"2 threads",true]'
}
