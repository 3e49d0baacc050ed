#!/usr/bin/env bats
# The arm64 kernels, and --validate against a PMU that counts instructions exactly.
load ../support/common
load ../support/lab
load kernels

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    arm_compile verify "${VERIFIER_SOURCES[@]}"
    for weight in 1 0.98; do
        printf 'EVENTSET\nPMC0 INST_RETIRED\n\nMETRICS\nInstructions %s*PMC0\n' $weight >"W$weight.txt"
    done
    cp "$SOURCE_DIR"/tests/bench/arm/*.ptt .
    cp fill_sve256.ptt fill_sve.ptt
    # The guest has no compiler. Its gcc hands over what this machine builds between the two boots.
    mkdir tools
    cat >tools/gcc <<'END'
#!/bin/sh
while [ "$1" != -o ]; do flags="$flags $1" && shift; done
echo "$flags" >flags
for source in *.S; do cmp -s "$source" "$3" && cp "${source%.S}.so" "$2"; done
[ -e "$2" ]
END
    chmod +x tools/gcc
    cat >prelude <<'END'
PATH=$PWD/tools:$PATH
record() { name=$1; shift; "$@" >$name.out 2>&1; echo $? >$name.status; }
END
    in_arm_guest <<'END'
. ./prelude
record verify ./verify
record no-sve likwid-bench -t load_sve256 -w N:16kB
for kernel in *.ptt; do likwid-bench -t $kernel -w N:16kB -o ${kernel%.ptt}.S 2>/dev/null; done
record clock likwid-bench --validate CLOCK -s 20ms
record right likwid-bench --validate ./W1.txt -s 20ms
record wrong likwid-bench --validate ./W0.98.txt -s 20ms
record region likwid-perfctr -C 0 -g INST_RETIRED:PMC0 -m -O likwid-bench -O -t triad_neon_fma -w N:32kB -i 2000
record foreign likwid-bench -t load_avx -w N:16kB
END
    read -ra build_flags <flags
    for source in *.S; do
        aarch64-linux-gnu-gcc "${build_flags[@]}" -o "${source%.S}.so" "$source"
    done
    LAB_CPU=a64fx in_arm_guest <<'END'
. ./prelude
for bits in 128 512 256; do
    echo $((bits / 8)) >/proc/sys/abi/sve_default_vector_length
    record verify$bits ./verify
    record sve$bits likwid-bench -O -t peakflops_sve256_fma -w N:16kB -i 10
    record fill$bits likwid-bench -O -t fill_sve256.ptt -w N:16kB -i 3
    record nameless$bits likwid-bench -O -t fill_sve.ptt -w N:16kB -i 3
done
record sve-region likwid-perfctr -C 0 -g INST_RETIRED:PMC0 -m -O likwid-bench -O -t triad_sve256_fma -w N:32kB -i 4000
record probe3 likwid-bench -t probe.ptt -w N:28kB -i 3
record probe4 likwid-bench -t probe.ptt -w N:28kB -i 4
likwid-bench -a >list
./verify claims >descriptions
END
    sed '/^$/,$d; s/ .*//' list >names
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "every arm64 kernel computes its formula" {
    [ "$(cat verify.status)" = 0 ]
    grep -qx "stream_sp_neon_fma right" verify.out
}

@test "the arm64 kernels' claims are those of their machine code" {
    claims_hold aarch64-linux-gnu-objdump prefix/bin/likwid-bench descriptions "$(wc -l <names)"
}

@test "every SVE kernel computes its formula at its own vector length, and runs at no other" {
    equal "$(cat verify{128,256,512}.status | xargs)" "0 0 0"
    for bits in 128 256 512; do
        diff <(grep "_sve$bits" names | sed 's/$/ right/') <(grep _sve "verify$bits.out")
    done
    run -1 grep _sve verify.out
    equal "$(grep -c 'not on this CPU' list)" "$(grep -cE '_sve(128|512)' names)"
    equal "$(csv_value 'Number of Flops' 2 <sve256.out)" $((2000 * 10 * 30))
    for bits in 128 512; do
        equal "$(cat "sve$bits.status")" 1
        equal "$(cat "sve$bits.out")" "likwid-bench: peakflops_sve256_fma is for vectors of 256 bits, but here they have $bits"
    done
    contains "$(cat no-sve.out)" "load_sve256 needs SVE, which this CPU does not have"
}

@test "LIKWID's SVE kernels all exist" {
    for bits in 128 256 512; do
        printf "%s_sve$bits\n" add copy daxpy ddot load mul store sum update
        printf "%s_sve$bits\n" stream triad peakflops{,_sp} | sed 'p; s/$/_fma/'
    done >wanted
    run -1 grep -vxF -f names wanted
}

@test "a user's kernel sees its length, index and streams, and its crash gets a message" {
    cat probe3.out
    equal "$(cat probe3.status probe4.status)" $'0\n1'
    contains "$(cat probe4.out)" "kernel probe crashed on a breakpoint"
}

@test "a user's SVE kernel gets its predicates, and runs only at its own vector length" {
    cat fill256.out nameless256.out
    for name in fill nameless; do
        equal "$(csv_value 'Data volume (Byte)' 2 <${name}256.out)" 48000
        for bits in 128 512; do
            equal "$(cat "$name$bits.status")" 1
            contains "$(cat "$name$bits.out")" "for vectors of 256 bits, but here they have $bits"
        done
    done
}

@test "--validate passes on instructions" {
    cat clock.out right.out
    [ "$(cat clock.status right.status)" = $'0\n0' ]
    grep -E '\| CLOCK +\| INST[A-Z_]* .*\| pass' clock.out
    grep -E '\| Instructions .*\| pass' right.out
}

@test "--validate fails a weight that is 2% off" {
    cat wrong.out
    [ "$(cat wrong.status)" = 1 ]
    grep -E '\| Instructions .* -(2\.0|1\.9)[0-9] .*\| FAIL' wrong.out
    grep -E '\| INST_RETIRED .*\| pass' wrong.out
}

@test "the marker region holds the instructions that the run claims" {
    for file in region.out sve-region.out; do
        cat $file
        near "$(csv_value INST_RETIRED 3 <$file)" "$(csv_value Instructions 2 <$file)" 0.1
    done
}

@test "an x86 kernel is refused by name" {
    [ "$(cat foreign.status)" = 1 ]
    grep "load_avx" foreign.out
}
