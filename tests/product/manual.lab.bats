# The commands of the README and the tutorial, as a user who has loaded the module types them.
load ../support/common
load ../bench/idle

setup() {
    cp -r "$INSTALLED/share/doc/corescope/examples" "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/examples" || return
    [ "$(nproc)" -ge 2 ] || skip "the manual's commands need two CPUs"
    eval "$(MODULEPATH=$INSTALLED/share/modulefiles modulecmd bash load corescope)"
}

# follow PAGE: runs the page's sh blocks, and stops at the first command that fails.
follow() {
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$SOURCE_DIR/$1" >commands.sh
    run -0 bash -ex commands.sh
}

@test "the README's commands work, and print the table that it shows" {
    follow README.md
    shown=$(sed -n 's/^    | *\([^|]*[^| ]\) *|.*/\1/p' "$SOURCE_DIR/README.md")
    contains "$shown" "Page faults"
    while read -r label; do contains "$output" " $label "; done <<<"$shown"
    contains "$output" "Region setup, Group 1: OS"
    grep -q ./triad report.html
    contains "$output" "$(grep -o "Memory is mapped again and again" "$SOURCE_DIR/README.md")"
}

@test "the tutorial's commands work" {
    likwid-perfctr -g MEM_DP -H >/dev/null || skip "this CPU has no group MEM_DP"
    pretend_idle
    follow docs/tutorial.md
    contains "$output" "pi is 3.141593"
    contains "$output" "Region triad, Group 1: MEM_DP"
    contains "$output" ".TAU application"
    grep -q '"Memory"' report.html
}

@test "the manual's links lead to its pages, and the README lists them all" {
    cd "$SOURCE_DIR"
    for page in README.md docs/*.md; do
        [ "$page" = README.md ] || grep -qF "($page)" README.md
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || { echo "$page links to $target" && false; }
        done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
    done
}
