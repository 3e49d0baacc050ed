/* The instructions that families.S builds on, for arm64. */

/* The arguments: x0 streams, x1 bytes (then the end of A), x2 passes, x3 registers. */
#define A x4
#define B x5
#define C x6
#define D x7

#define HAS_NONTEMPORAL 0

    .arch armv8-a+sve

/*
 * Names the families' registers 0 to 15, and a scratch register 16. `data` is the name that a load
 * uses and `operand` the one for arithmetic. A function must preserve v8 to v15, so they are unused.
 */
.macro name_register r, number, bank
    .ifdef .Lregister_named\r
        .unreq data\r
        .unreq operand\r
    .endif
    .set .Lregister_named\r, 1
    data\r .req \bank\number
    .if .Lwidth > .Lelement && .Lsve == 0
        operand\r .req v\number
    .else
        operand\r .req \bank\number
    .endif
.endm

.macro instruction_set bank, element, width, sve=0
    .set .Lsve, \sve
    .set .Lelement, \element
    .set .Lwidth, \width
    .set .Lspacing, \width
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7
        name_register \r, \r, \bank
    .endr
    .irp r, 8, 9
        name_register \r, 1\r, \bank
    .endr
    .irp r, 0, 1, 2, 3, 4, 5, 6
        name_register 1\r, 2\r, \bank
    .endr
.endm

.macro scalar_double
    instruction_set d, 8, 8
.endm

/* The code is alike for all lengths, but it steps through the streams by the one in its name. */
.macro each_sve_length family
    .irp bits, 128, 256, 512
        instruction_set z, 8, \bits/8, 1
        variants \family, , _sve\bits, SVE-\bits
        instruction_set z, 4, \bits/8, 1
        variants \family, _sp, _sve\bits, SVE-\bits
    .endr
.endm

.macro each_instruction_set family
    scalar_double
    variants \family, , , scalar
    instruction_set s, 4, 4
    variants \family, _sp, , scalar
    instruction_set q, 8, 16
    variants \family, , _neon, NEON
    instruction_set q, 4, 16
    variants \family, _sp, _neon, NEON
    each_sve_length \family
.endm

.macro nontemporal_load_kernel
.endm

/* Every arm64 CPU has NEON and FMA. */
.macro choose_encoding
    .set .Lfeatures, .Lsve * FEATURE_SVE
.endm

.macro transfer mnemonic, r, s, n
    .if .Lsve
        emit \mnemonic data\r, [\s, \n*.Lspacing/.Lwidth, mul vl]
    .else
        emit \mnemonic data\r, [\s, \n*.Lspacing]
    .endif
.endm

.macro load r, s, n
    transfer ldr, \r, \s, \n
.endm

.macro store r, s, n
    transfer str, \r, \s, \n
.endm

.macro move r, x
    .if .Lsve
        emit mov operand\r\().d, operand\x\().d
    .elseif .Lwidth > .Lelement
        emit mov operand\r\().16b, operand\x\().16b
    .else
        emit fmov operand\r, operand\x
    .endif
.endm

/* These forms take a predicate, and p0 has all lanes set. */
.macro sve_arithmetic mnemonic, lanes, r, x, y
    emit \mnemonic operand\r\().\lanes, p0/m, operand\x\().\lanes, operand\y\().\lanes
.endm

.macro arithmetic mnemonic, r, x, y
    .if .Lwidth == .Lelement
        emit \mnemonic operand\r, operand\x, operand\y
    .elseif .Lsve && .Lelement == 8
        sve_arithmetic \mnemonic, d, \r, \x, \y
    .elseif .Lsve
        sve_arithmetic \mnemonic, s, \r, \x, \y
    .elseif .Lelement == 8
        emit \mnemonic operand\r\().2d, operand\x\().2d, operand\y\().2d
    .else
        emit \mnemonic operand\r\().4s, operand\x\().4s, operand\y\().4s
    .endif
.endm

.macro compute operation, r, x
    arithmetic f\operation, \r, \r, \x
.endm

.macro compute_stream operation, r, s, n
    load 16, \s, \n
    compute \operation, \r, 16
.endm

.macro fuse r, x, y
    .if .Lwidth > .Lelement
        arithmetic fmla, \r, \x, \y
    .else
        emit fmadd operand\r, operand\x, operand\y, operand\r
    .endif
.endm

.macro fuse_stream r, x, s, n
    load 16, \s, \n
    fuse \r, \x, 16
.endm

.macro fuse_streams r, x, s, t, n
    load \r, \t, \n
    fuse_stream \r, \x, \s, \n
.endm

.macro follow s
    emit ldr \s, [\s]
.endm

.macro keep_address s
    emit fmov d0, \s
.endm

.macro enter_kernel
    .if .Lsve
        emit ptrue p0.b
    .endif
    emit ldr A, [x0]
    emit add x1, x1, A
    each_register load, x3
.endm

.macro jump label
    emit b \label
.endm

.macro place_loop body_bytes
    .p2align 6
.endm

.macro rewind_stream s, index
    emit ldr \s, [x0, 8*\index]
.endm

.macro advance_stream s, index
    emit add \s, \s, .Lunroll*.Lspacing
.endm

.macro next_trip label
    emit cmp A, x1
    emit b.ne \label
.endm

.macro next_pass label
    emit subs x2, x2, 1
    emit b.ne \label
.endm

.macro leave_kernel
    each_register store, x3
    emit ret
.endm
