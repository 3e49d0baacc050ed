#!/usr/bin/env bats
# What each instruction computes, loads and stores, against objdump.
load ../support/common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# agrees x86|arm LISTING: also fails unless each kind of work occurs.
agrees() {
    python3 "$BATS_TEST_DIRNAME/against_objdump.py" "$BUILD_DIR/tests/loops/weigh" "$1" <"$2" >counts
    grep -E '^[0-9]{3,}( [1-9][0-9]*){7}$' counts
}

needs_arm_tools() {
    command -v aarch64-linux-gnu-gcc >/dev/null || skip "there is no compiler for AArch64"
}

@test "SSE, AVX2 and AVX-512 code" {
    [ "$(uname -m)" = x86_64 ] || skip "not x86-64"
    for cpu in x86-64 haswell skylake-avx512; do
        cc -Ofast -march=$cpu -mprefer-vector-width=512 -c "$BATS_TEST_DIRNAME/programs/forms.c"
        objdump -d -M intel --insn-width=16 forms.o
    done >listing
    agrees x86 listing
}

@test "NEON and SVE code" {
    needs_arm_tools
    for cpu in armv8-a armv8.3-a+sve armv9-a; do
        aarch64-linux-gnu-gcc -Ofast -march=$cpu -c "$BATS_TEST_DIRNAME/programs/forms.c"
        aarch64-linux-gnu-objdump -d forms.o
    done >listing
    agrees arm listing
}

@test "random words that are AArch64 instructions" {
    needs_arm_tools
    python3 - >words <<-'END'
		import random, sys
		random.seed(1)
		classes = [0x0e, 0x0f, 0x1e, 0x1f, 0x2e, 0x4e, 0x4f, 0x5e, 0x6e, 0x7e, 0x64, 0x65, 0x65]
		for _ in range(80000):
		    top = random.choice([random.choice(classes), random.randrange(256)])
		    sys.stdout.buffer.write(random.randbytes(3) + bytes([top]))
	END
    aarch64-linux-gnu-objdump -D -b binary -m aarch64 words >listing
    agrees arm listing
}
