# No file that a measurement leaves or a report makes holds a password.
load ../support/common

setup_file() {
    export APP=$BATS_FILE_TMPDIR/app
    COMPILER=tau_cc.sh compile "$APP" "$BATS_TEST_DIRNAME/programs/confidant.c" \
        -DLIKWID_PERFMON -llikwid
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir http:
    ARGUMENTS=(--password=hunter2 --keys=1000 -token "a hunter2" http://ann:hunter2@host)
    HIDDEN="--password=*** --keys=1000 -token *** http://ann:***@host"
}

@test "run files, records and exports hide what the program gets" {
    run -0 likwid-perfctr -g TIME -m --save a.run "$APP" "${ARGUMENTS[@]}"
    contains "$output" "$(printf '%s\n' "${ARGUMENTS[@]}")"
    likwid-perfctr -g TIME --functions --save b.run -o b.json "$APP" "${ARGUMENTS[@]}"
    likwid-report b.run -o b.html
    likwid-report --compare b.run b.run -o c.html
    grep -F '"--password=***","--keys=1000"' a.run
    run -1 grep -r hunter2 .
}

# bats test_tags=nosan
@test "profiles, traces and a killed program's record hide them" {
    TAU_TRACE=1 TAU_TRACE_FORMAT=chrome TAU_PROFILE=1 tau_exec -io "$APP" "${ARGUMENTS[@]}"
    grep -F -- "$HIDDEN</value>" profile.0.0.0
    grep -F 'file=http://ann:***@host' profile.0.0.0
    PROFILEDIR=xml TAU_PROFILE_FORMAT=merged "$APP" "${ARGUMENTS[@]}"
    grep -rF -- "$HIDDEN" xml
    DIE=1 PROFILEDIR=killed run -137 "$APP" "${ARGUMENTS[@]}"
    grep -F -- "$HIDDEN" killed/*.live
    run -1 grep -r hunter2 .
}

@test "the variable keeps them, and they are hidden again as such files are read" {
    export CORESCOPE_KEEP_SECRETS=1
    mkdir kept out
    likwid-perfctr -g TIME --functions --save kept/a.run "$APP" --password=hunter2 file
    PROFILEDIR=kept/whole "$APP" --password=hunter2 file
    DIE=1 PROFILEDIR=kept/killed run -137 "$APP" --password=hunter2 file
    for input in a.run whole killed; do
        likwid-report kept/$input -o kept/$input.html
        grep -q hunter2 kept/$input.html
        CORESCOPE_KEEP_SECRETS='' likwid-report kept/$input -o out/$input.html
    done
    CORESCOPE_KEEP_SECRETS='' tau_recover kept/killed -o out/recovered
    run -1 grep -r hunter2 out
}
