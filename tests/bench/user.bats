#!/usr/bin/env bats
# Users' .ptt kernels on x86-64. Those for arm64 run in the guest.
load ../support/common

setup() {
    [ "$(uname -m)" = x86_64 ] || skip "these kernels are written for x86-64"
    cd "$BATS_TEST_TMPDIR" || return
    mkdir home tmp
    export HOME=$PWD/home TMPDIR=$PWD/tmp
    cp "$SOURCE_DIR/examples/square.ptt" .
}

# kernel FILE STREAMS TYPE: a kernel with the code on stdin, which starts in line 5.
kernel() {
    printf 'STREAMS %s\nTYPE %s\nBYTES 8\nFLOPS 0\n' "$2" "$3" >"$1"
    cat >>"$1"
}

@test "a user's kernel gives the figures that it claims, and leaves nothing behind" {
    run -0 --separate-stderr likwid-bench -t square -i 100 -w N:32kB:1 --save square.run
    equal "$stderr" ""
    for line in "Vector length 2000" $'Inner loop executions:\t1000\n' \
        $'Number of Flops:\t400000\n' $'Data volume (Byte):\t3200000\n' $'Instructions:\t\t-\n'; do
        contains "$output" "$line"
    done
    equal "$(ls -A tmp)" ""
    run -0 likwid-report -O square.run
    equal "$(csv_value KERNEL_BYTES 3 <<<"$output")" 3200000
    equal "$(csv_value KERNEL_INSTRUCTIONS 3 <<<"$output")" -
}

@test "the code sees its length, index, streams and constants, and may use every register" {
    # Each stream is counted up in each pass. The code traps if anything is not as expected.
    {
        cat <<'END'
.macro expect what, value
    cmp \what, \value
    je 1f
    ud2
1:
.endm
expect ARG1, 1000
expect GPR1, 0
mov GPR9, 0x3ff0000000000000
expect [rip+SCALAR+56], GPR9
mov r10d, [rip+SSCALAR+28]
expect r10d, 0x3f800000
mov r10d, [rip+ISCALAR+28]
expect r10d, 1
mov r11d, [STR0]
.irp register, GPR1, GPR2, GPR11, GPR12, GPR13, GPR14
    mov \register, -1
.endr
xor GPR2, GPR2
LOOP 4
expect GPR1, GPR2
add GPR2, 4
END
        for stream in 0 1 2 3 4 5 6; do
            echo "mov GPR9, STR$stream"
            echo 'expect [GPR9 + GPR1*4], r11d'
            echo 'inc dword ptr [GPR9 + GPR1*4]'
        done
        printf 'cmp r11d, 3\njbe 2f\nud2\n2:\n'
    } | kernel probe.ptt 7 INT
    for compiler in gcc clang; do
        mkdir "$compiler"
        ln -s "$(command -v $compiler)" "$(command -v as)" "$(command -v ld)" "$compiler"
        run -0 env PATH="$INSTALLED/bin:$PWD/$compiler" likwid-bench -t probe -w N:56kB:2 -i 3
    done
    # The streams start at 1, so it is the fourth pass that sees a 4.
    run -1 likwid-bench -t probe -w N:56kB:2 -i 4
    contains "$output" "kernel probe crashed on an instruction that this CPU does not have"
}

@test "kernels are found here, in the home folder and by path; -a and -l need no compiler" {
    mkdir -p home/.likwid/bench/x86-64
    for name in square other; do
        sed 's/^DESC.*/DESC at home/' square.ptt >home/.likwid/bench/x86-64/$name.ptt
    done
    echo "LOOP many" >broken.ptt
    run -0 --separate-stderr env PATH="$INSTALLED/bin" likwid-bench -a
    equal "${output#*$'User benchmarks:\n'}" $'square - B(i) = A(i)*A(i) + 1, with SSE\nother - at home'
    contains "$stderr" "./broken.ptt:1: LOOP"
    run -0 env PATH="$INSTALLED/bin" likwid-bench -l other
    contains "$output" $'Number of streams: 2\nLoop stride: 2\n'
    run -1 env PATH="$INSTALLED/bin" likwid-bench -t other -w N:1kB:1
    contains "$output" "install gcc or clang"

    cp square.ptt copy.ptt
    run -0 likwid-bench -l copy
    contains "$output" "this is the built-in copy; for yours, give ./copy.ptt"
    run -0 likwid-bench -l copy.ptt
    contains "$output" "Description: B(i) = A(i)*A(i) + 1"
}

@test "names stay text, -f holds a private folder, and -o keeps the source" {
    # shellcheck disable=SC2016
    name='-a "b\ $(touch made) `touch made`'"'"
    mv -- square.ptt "$name.ptt"
    mkdir -- "$name"
    run -0 strace -o calls -e trace=/mkdir env ASAN_OPTIONS=detect_leaks=0 likwid-bench -t "$name" \
        -f "$name" -o kept.S -w N:4kB:1 -i 1 --sweep size --plot plot.svg
    grep -E 'touch made.*/likwid-bench-.{6}", 0700\) += 0' calls
    rmdir -- "$name"
    [ ! -e made ]
    grep -q "touch made" plot.svg
    gcc -c kept.S
    run -1 likwid-bench -t "$name" -f missing -w N:1kB:1
    contains "$output" "cannot make a folder in missing"
}

@test "code that does not assemble is refused with its file and line" {
    printf 'nop\nfrobnicate GPR2\nLOOP 1\n\nmov GPR2\n' | kernel wrong.ptt 1 DOUBLE
    run -1 --separate-stderr likwid-bench -t wrong -w N:1kB:1
    equal "$output" ""
    contains "$stderr" "./wrong.ptt:6: Error"
    contains "$stderr" "./wrong.ptt:9: Error"
    contains "$stderr" "gcc cannot assemble it"
    sed -i 's/STREAMS 2/STREAMS 1/' square.ptt
    run -1 likwid-bench -t square -w N:1kB:1
    contains "$output" STR1
    equal "$(ls -A tmp)" ""
}

@test "a kernel that crashes gets a message and no figures; a stencil does not crash" {
    while IFS='|' read -r code message; do
        printf 'LOOP 1\n%s\n' "$code" | kernel crash.ptt 1 DOUBLE
        run -1 --separate-stderr likwid-bench -t crash -W N:1MB:2 -i 1
        equal "$output" ""
        contains "$stderr" "kernel crash crashed on $message"
    done <<'END'
lea GPR2, [GPR1*2]; mov [STR0 + GPR2*8], GPR1|a bad memory access
movapd FPR1, [STR0 + GPR1*8]|a bad memory access
xor SPTR, SPTR; push GPR1|a bad memory access
xor GPR2, GPR2; div GPR2|an arithmetic fault
int3|a breakpoint
END
    printf 'LOOP 1\nmovsd FPR1, [STR0 + GPR1*8 - 8]\naddsd FPR1, [STR0 + GPR1*8 + 8]\n' |
        kernel stencil.ptt 1 DOUBLE
    run -0 likwid-bench -t stencil -w N:64KiB:1 -i 1
}

@test "the timed part of a user's kernel is a marker region" {
    run -0 likwid-perfctr -C N:0 -g TIME -m -O likwid-bench -t square -w N:16kB:1 -i 3
    equal "$(csv_value 'call count' 2 <<<"$output")" 1
}
