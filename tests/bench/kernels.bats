#!/usr/bin/env bats
load ../support/common
load kernels

setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "every kernel computes its formula, assembled by GCC or Clang" {
    runnable=$(likwid-bench -a | grep -vc 'not on this CPU')
    for compiler in gcc clang; do
        "$compiler" -o verify "${VERIFIER_SOURCES[@]}"
        run -0 ./verify
        [ "$(grep -c ' right$' <<<"$output")" -eq "$runnable" ]
    done
}

# bats test_tags=nosan
@test "the FLOPs, bytes and instructions that a kernel claims are those of its machine code" {
    # Not under ASan, where 200 starts are slow and the kernels are the same.
    likwid-bench -a | cut -d' ' -f1 >names
    xargs -n1 likwid-bench -l <names >descriptions
    claims_hold objdump "$INSTALLED/bin/likwid-bench" descriptions "$(wc -l <names)"

    sed '/^Name: stream$/,/^Flops/s/Flops per element: 2/Flops per element: 4/' descriptions >wrong
    run -1 claims_hold objdump "$INSTALLED/bin/likwid-bench" wrong "$(wc -l <names)"
    contains "$output" "stream: Flops per element: claims 4, does 2"
}

@test "all of LIKWID's kernel names exist" {
    [ "$(uname -m)" = x86_64 ] || skip "the list is that of x86-64"
    needs_reference likwid/captures/likwid-bench-kernels.txt
    likwid-bench -a | cut -d' ' -f1 >names
    run -1 grep -vxF -f names -e User -e '' "$REFERENCE"
}

@test "-a gives a name and a text on each line, and -l a kernel's properties" {
    run -0 likwid-bench -a
    [ "$(grep -vcE '^[a-z0-9_]+ - ((Double|Single)-precision|Load latency) ' <<<"$output")" -eq 0 ]
    run -0 likwid-bench -l triad_sp
    contains "$output" $'Number of streams: 4\nLoop stride: 4\nData Type: Single precision float'
    contains "$output" $'Flops per element: 2\nBytes per element: 16\nLoad bytes per element: 12'
    run -1 likwid-bench -l triad_vax
    contains "$output" "no kernel 'triad_vax'"
}
