# What all commands share: help, man pages, completion and errors.
load ../support/common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# listed_options COMMAND: the first name of each option in its help.
listed_options() { "$1" --help | sed -n '/^Options:/,/^Examples:/s/^  \(-[^ ,]*\).*/\1/p'; }

# completions WORD...: what bash offers for the last word.
completions() {
    # shellcheck source=/dev/null
    . "$INSTALLED/share/bash-completion/completions/$1"
    # shellcheck disable=SC2034
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "$(complete -p "$1" | awk '{ print $(NF - 1) }')" "$1" "${*: -1}" || :
    echo "${COMPREPLY[@]}"
}

@test "each command has help with an example, and a man page with all its options" {
    for command in "$INSTALLED"/bin/*; do
        name=${command##*/}
        run -0 --separate-stderr "$name" --help
        [ -z "$stderr" ]
        contains "${lines[0]}" "Usage: $name"
        contains "$(sed -n '/^Examples:$/,$p' <<<"$output")" "$name"
        run -0 --separate-stderr groff -man -ww -Tascii -P-cbou -rLL=200n \
            "$INSTALLED/share/man/man1/$name.1"
        [ -z "$stderr" ]
        contains "$output" "$name - "
        options=$(listed_options "$name")
        contains "$options" -
        for option in $options; do contains "$output" "       $option"; done
    done
}

@test "each command refuses an unknown option in one line on stderr" {
    for command in "$INSTALLED"/bin/*; do
        # The compiler wrappers pass such a word on.
        [[ $command != *.sh ]] || continue
        run -1 --separate-stderr "$command" --no-such-option
        [ -z "$output" ]
        [[ $stderr == "${command##*/}: "*--no-such-option* && $stderr != *$'\n'* ]]
    done
}

@test "each command completes its options" {
    for command in "$INSTALLED"/bin/*; do
        [ "$(completions "${command##*/}" --hel)" = --help ]
    done
    [ "$(completions likwid-perfctr -C S0 : 0-3 -g CLOCK --sav)" = --save ]
}

@test "groups and domains are completed, the user's own groups too" {
    [ "$(completions likwid-perfctr -g CLO)" = CLOCK ]
    [ "$(completions likwid-pin -c N)" = N ]
    architecture=$(likwid-perfctr -i | sed -n 's/^CPU short:[[:space:]]*//p')
    mkdir -p ".likwid/groups/$architecture"
    printf 'EVENTSET\nSW0 TASK_CLOCK\n' >".likwid/groups/$architecture/MINE.txt"
    [ "$(HOME=$PWD completions likwid-perfctr -m -g MI)" = MINE ]
}

@test "the options of the measured command are not completed as ours" {
    [ -z "$(completions likwid-perfctr -g CLOCK ./app --sa)" ]
    [ -z "$(completions likwid-perfctr -g CLOCK ./app -g CLO)" ]
}
