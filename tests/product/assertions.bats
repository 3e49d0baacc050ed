# The checks that the other tests rely on can fail.
load ../support/common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "a value or a bound that is missing or no number fails" {
    between 1e3 -.5 1000.
    near 101 100 1.5
    for value in "" - nan 1.2.3 $'1\n2'; do
        run -1 between "$value" 0 10
        run -1 between 5 "$value" 10
        run -1 near 0 "$value" 10
    done
    run -1 between 9 10 90
    run -1 between 100 10 90
}

@test "an empty text, a failed command and a wrong status fail" {
    run -1 contains text ""
    omits b echo a
    run -1 omits a echo a
    run -1 omits b true
    run -3 omits b sh -c 'echo a; exit 3'
    exits_with 1 false
    run -1 exits_with 1 true
}

@test "the lint names each form that passes by mistake" {
    cat >planted.bash <<'END'
planted() {
    [ -e a ] && [ -e b ]
    ! grep a b
    wait $! || [ $? = 143 ]
    lacks "$(tool)" a
    for x in $(tool); do check "$x"; done
    A=b run tool
}
sound() {
    [[ -e a && -e b ]]
    lacks "$(<file)" a
    run -1 tool
    run tool
    [ "$status" -ne 0 ]
}
END
    run -1 "$SOURCE_DIR/tools/check-assertions" planted.bash
    [ "$(cut -d: -f2 <<<"$output" | xargs)" = "2 3 4 5 6 7" ]
}
