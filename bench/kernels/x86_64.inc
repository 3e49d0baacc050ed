/* The instructions that families.S builds on, for x86-64. */

/* The arguments: %rdi streams, %rsi bytes (then the end of A), %rdx passes, %rcx registers. */
#define A %r8
#define B %r9
#define C %r10
#define D %r11

#define HAS_NONTEMPORAL 1

/* Defines the vector operations for a register bank (xmm...) and a type (sd, ps...). */
.macro instruction_set bank, type, element, width, features
    .set .Lelement, \element
    .set .Lwidth, \width
    .set .Lspacing, \width
    .set .Lset_features, \features
    .ifdef .Loperations_defined
        .irp name, load, load_nontemporal, store, move, compute, compute_stream, fuse, \
            fuse_stream, fuse_streams
            .purgem \name
        .endr
    .endif
    .set .Loperations_defined, 1

    .macro load r, s, n
        transfer \type, \n*.Lspacing(\s), %\bank\r
    .endm
    .macro load_nontemporal r, s, n
        .set .Lfeatures, .Lfeatures | FEATURE_SSE41
        encode movntdqa \n*.Lspacing(\s), %\bank\r
    .endm
    .macro store r, s, n
        .if .Lnontemporal == 0
            transfer \type, %\bank\r, \n*.Lspacing(\s)
        .elseif \width > \element
            encode movnt\type %\bank\r, \n*.Lspacing(\s)
        .elseif \element == 8 /* The only scalar non-temporal store is for integer registers. */
            encode movq %\bank\r, %rax
            emit movnti %rax, \n*.Lspacing(\s)
        .else
            encode movd %\bank\r, %eax
            emit movnti %eax, \n*.Lspacing(\s)
        .endif
    .endm
    .macro move r, x
        encode movaps %\bank\x, %\bank\r
    .endm
    .macro compute operation, r, x
        arithmetic \operation, \type, %\bank\x, %\bank\r
    .endm
    .macro compute_stream operation, r, s, n
        arithmetic \operation, \type, \n*.Lspacing(\s), %\bank\r
    .endm
    .macro fuse r, x, y
        emit vfmadd231\type %\bank\y, %\bank\x, %\bank\r
    .endm
    .macro fuse_stream r, x, s, n
        emit vfmadd231\type \n*.Lspacing(\s), %\bank\x, %\bank\r
    .endm
    /* With AVX-512, Zen 5 is a fifth faster if the addend, not the factor, comes from memory. */
    .macro fuse_streams r, x, s, t, n
        load \r, \s, \n
        emit vfmadd213\type \n*.Lspacing(\t), %\bank\x, %\bank\r
    .endm
.endm

.macro scalar_double
    instruction_set xmm, sd, 8, 8, 0
.endm

.macro vector_set family, suffix, set, bank, width, features
    instruction_set \bank, pd, 8, \width, \features
    variants \family, , \suffix, \set
    instruction_set \bank, ps, 4, \width, \features
    variants \family, _sp, \suffix, \set
.endm

.macro each_instruction_set family
    scalar_double
    variants \family, , , scalar
    instruction_set xmm, ss, 4, 4, 0
    variants \family, _sp, , scalar
    vector_set \family, _sse, SSE, xmm, 16, 0
    vector_set \family, _avx, AVX, ymm, 32, FEATURE_AVX
    vector_set \family, _avx512, AVX-512, zmm, 64, FEATURE_AVX512
.endm

/* There is no scalar non-temporal load, so this name stands for the narrowest one. */
.macro nontemporal_load_kernel
    instruction_set xmm, pd, 8, 16, 0
    kernel load_mem, step_load, SSE, 0, 1
.endm

/* Mixing the old and the VEX encoding is slow, so a kernel keeps to one. */
.macro choose_encoding
    .set .Lfeatures, .Lset_features | (.Lfused * FEATURE_FMA)
    .set .Lvex, .Lfeatures
.endm

.macro encode instruction:vararg
    .if .Lvex
        emit v\instruction
    .else
        emit \instruction
    .endif
.endm

.macro transfer type, from, to
    .if .Lwidth > .Lelement
        encode mova\type \from, \to
    .else
        encode mov\type \from, \to
    .endif
.endm

.macro arithmetic operation, type, operand, result
    .if .Lvex
        emit v\operation\type \operand, \result, \result
    .else
        emit \operation\type \operand, \result
    .endif
.endm

.macro follow s
    emit mov (\s), \s
.endm

.macro keep_address s
    emit movq \s, %xmm0
.endm

.macro enter_kernel
    emit add (%rdi), %rsi
    each_register load, %rcx
.endm

.macro jump label
    emit jmp \label
.endm

/* If the bytes from..to of the loop would reach the end of a block, moves them into the next. */
.macro keep_in_block from, to
9:  .skip (-(9b - 8b + \from) & 31) * (((9b - 8b + \to) >> 5) - ((9b - 8b + \from) >> 5)), 0x90
.endm

/*
 * Cores from Skylake to Cascade Lake decode a branch anew each time if it, with its comparison,
 * reaches the end of a 32-byte block. The padding is before the loop, so that it is not executed.
 * Clang cannot measure across a jump, hence the sizes: 5 or 9 bytes for next_trip and next_pass,
 * and between them 3 for the first rewind_stream and 4 for each other.
 */
.macro place_loop body_bytes
    .p2align 6
8:  keep_in_block (\body_bytes), (\body_bytes+9)
    keep_in_block (\body_bytes+5+4*.Lstreams-1), (\body_bytes+9+4*.Lstreams-1+9)
.endm

.macro rewind_stream s, index
    emit mov 8*\index(%rdi), \s
.endm

.macro advance_stream s, index
    emit add $.Lunroll*.Lspacing, \s
.endm

.macro next_trip label
    emit cmp %rsi, A
    emit jne \label
.endm

.macro next_pass label
    emit dec %rdx
    emit jnz \label
.endm

.macro leave_kernel
    each_register store, %rcx
    .if .Lnontemporal
        emit sfence
    .endif
    .if .Lvex
        emit vzeroupper
    .endif
    emit ret
.endm
