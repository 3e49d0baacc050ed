/*
 * The kernel families, each described once, and the table of all their variants.
 *
 * They are assembled, not compiled, so that no compiler can vectorise, fuse or drop anything. The
 * architecture's file supplies the instructions and the list of instruction sets. In the macros,
 * r, x and y are vector registers from 0 to 15; s and t are streams, A to D; and n is a vector's
 * position within one trip through the loop. Register 15 holds the scalar c.
 */
#include "bench/kernels/features.h"

/* An instruction, counted. */
.macro emit instruction:vararg
    \instruction
    .set .Lemitted, .Lemitted + 1
.endm

#if defined(__x86_64__)
#include "bench/kernels/x86_64.inc"
#elif defined(__aarch64__)
#include "bench/kernels/aarch64.inc"
#endif

/* r = x * s[n] + t[n] */
.macro scaled_sum r, x, s, t, n
    .if .Lfused
        fuse_streams \r, \x, \s, \t, \n
    .else
        load \r, \s, \n
        compute mul, \r, \x
        compute_stream add, \r, \t, \n
    .endif
.endm

/* ---- What each family does with one vector ---- */

.macro step_load n
    .if .Lnontemporal
        load_nontemporal \n, A, \n
    .else
        load \n, A, \n
    .endif
.endm

.macro step_store n
    store 15, A, \n
.endm

.macro step_copy n
    load \n, B, \n
    store \n, A, \n
.endm

.macro step_update n
    load \n, A, \n
    store \n, A, \n
.endm

.macro step_add n
    load \n, A, \n
    compute_stream add, \n, B, \n
    store \n, A, \n
.endm

.macro step_mul n
    load \n, A, \n
    compute_stream mul, \n, B, \n
    store \n, A, \n
.endm

/* B walks the chain. A only counts the steps, beside the loads and faster than they. */
.macro step_latency n
    follow B
.endm

.macro step_sum n
    compute_stream add, \n, A, \n
.endm

.macro step_ddot n
    load 14, A, \n
    .if .Lfused
        fuse_stream \n, 14, B, \n
    .else
        compute_stream mul, 14, B, \n
        compute add, \n, 14
    .endif
.endm

.macro step_daxpy n
    scaled_sum \n, 15, B, A, \n
    store \n, A, \n
.endm

.macro step_stream n
    scaled_sum \n, 15, B, C, \n
    store \n, A, \n
.endm

.macro step_triad n
    load 14, C, \n
    scaled_sum \n, 14, B, D, \n
    store \n, A, \n
.endm

/* Dividing c, not by c, keeps the values from drifting into the slow subnormal range. */
.macro step_divide n
    move \n, 15
    compute_stream div, \n, A, \n
    store \n, A, \n
.endm

/*
 * Fifteen independent chains hide the latency of any floating-point unit. A trip has two such steps:
 * that divides evenly among two units, and halves the loop's own instructions, which Intel's cores
 * may send to those units' ports.
 */
.macro step_peakflops n
    load 15, A, \n
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
        .if .Lfused
            fuse \r, 15, 15
        .elseif \r & 1
            compute mul, \r, 15
        .else
            compute add, \r, 15
        .endif
    .endr
.endm

/* ---- From a family to its kernels ---- */

/* Loads or stores the sixteen registers from or to `struct kernel_registers`. */
.macro each_register operation, base
    .set .Lstream_spacing, .Lspacing
    .set .Lstream_nontemporal, .Lnontemporal
    .set .Lspacing, 64
    .set .Lnontemporal, 0
    .irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \operation \r, \base, \r
    .endr
    .set .Lspacing, .Lstream_spacing
    .set .Lnontemporal, .Lstream_nontemporal
.endm

.macro each_stream operation
    .set .Lindex, 0
    .irp stream, A, B, C, D
        .if .Lindex < .Lstreams
            \operation \stream, .Lindex
        .endif
        .set .Lindex, .Lindex + 1
    .endr
.endm

.macro string_field text
    .pushsection .rodata
.Lstring\@:
    .asciz "\text"
    .popsection
    .quad .Lstring\@
.endm

/* The code of the current family and instruction set, and its `struct kernel`. */
.macro kernel name, step, set, fused=0, nontemporal=0
    .set .Lfused, \fused
    .set .Lnontemporal, \nontemporal
    .set .Lemitted, 0
    choose_encoding
    .text
    .p2align 4
    .type kernel_\name, %function
kernel_\name:
    enter_kernel
    .if .Lchain
        rewind_stream B, 0
    .endif
    each_stream rewind_stream
    jump 1f
    place_loop 2f-1f
1:  .set .Lbefore_trip, .Lemitted
    .irp vector, 0, 1, 2, 3, 4, 5, 6, 7
        .if \vector < .Lunroll
            \step \vector
        .endif
    .endr
    each_stream advance_stream
2:  next_trip 1b
    .set .Lper_trip, .Lemitted - .Lbefore_trip
    each_stream rewind_stream
    next_pass 1b
    .set .Lper_pass, .Lemitted - .Lbefore_trip - .Lper_trip
    .if .Lchain
        keep_address B
    .endif
    leave_kernel
    .size kernel_\name, . - kernel_\name

    .section .data.rel.ro, "aw"
    .quad kernel_\name
    string_field \name
    .quad .Lformula_\step
    string_field \set
    .long .Lfeatures, 8 * .Lwidth, .Lchain
    .long .Lelement, .Lwidth / .Lelement, .Lunroll * .Lspacing / .Lelement
    .long .Lstreams, .Lloads, .Lstores, .Lflops << (.Lfused & .Lall_fusable)
    .long (.Lloads + .Lstores) * .Lelement
    .long .Lemitted - .Lper_trip - .Lper_pass, .Lper_pass, .Lper_trip, -1
    .byte .Lfused, .Lnontemporal, .Lspacing > .Lwidth && 1, 0
    .p2align 3
.endm

/* Names are FAMILY[_sp][_mem][_SET][_fma]. */
.macro variants family, precision, suffix, set
    kernel \family\precision\suffix, step_\family, \set
    .if .Lwith_fma
        kernel \family\precision\suffix\()_fma, step_\family, \set, 1
    .endif
    .if .Lwith_mem && HAS_NONTEMPORAL
        kernel \family\precision\()_mem\suffix, step_\family, \set, 0, 1
        .if .Lwith_fma
            kernel \family\precision\()_mem\suffix\()_fma, step_\family, \set, 1, 1
        .endif
    .endif
.endm

/* Scalar, but touching only the first element of each 64-byte cache line. */
.macro line_kernel family
    scalar_double
    .set .Lspacing, 64
    kernel cl\family, step_\family, scalar
.endm

/* It leaves the address that it has come to in register 0. */
.macro chain_kernel family
    .set .Lchain, 1
    scalar_double
    .set .Lspacing, 64
    kernel \family, step_\family, scalar
.endm

/*
 * Loads, stores and FLOPs are for each element. `unroll` is the number of vectors in a trip. With
 * `fma` or `mem` there are fused or non-temporal variants; with `all_fusable`, fusing doubles the
 * FLOPs, where otherwise it halves the instructions. `members` makes the kernels.
 */
.macro family name, formula, streams, loads, stores, flops, unroll=4, fma=0, mem=0, \
    all_fusable=0, members=each_instruction_set
    .section .rodata
.Lformula_step_\name:
    .asciz "\formula"
    .set .Lstreams, \streams
    .set .Lloads, \loads
    .set .Lstores, \stores
    .set .Lflops, \flops
    .set .Lunroll, \unroll
    .set .Lwith_fma, \fma
    .set .Lwith_mem, \mem
    .set .Lall_fusable, \all_fusable
    .set .Lchain, 0
    \members \name
.endm

    .section .data.rel.ro, "aw"
    .p2align 3
    .globl kernels, kernels_end
    .hidden kernels, kernels_end
kernels:
#if defined(__x86_64__) || defined(__aarch64__)
    /* name, formula, streams, loads, stores, FLOPs */
    family load, "load x = A(i)", 1, 1, 0, 0
    line_kernel load
    nontemporal_load_kernel
    family store, "store A(i) = c", 1, 0, 1, 0, mem=1
    line_kernel store
    family copy, "copy A(i) = B(i)", 2, 1, 1, 0, mem=1
    line_kernel copy
    family update, "update A(i) = A(i)", 1, 1, 1, 0
    family sum, "sum s += A(i)", 1, 1, 0, 1, unroll=8
    family ddot, "dot product s += A(i)*B(i)", 2, 2, 0, 2, unroll=8, fma=1
    family daxpy, "linear combination A(i) += B(i)*c", 2, 2, 1, 2, fma=1, mem=1
    family stream, "stream triad A(i) = B(i)*c + C(i)", 3, 2, 1, 2, fma=1, mem=1
    family triad, "vector triad A(i) = B(i)*C(i) + D(i)", 4, 3, 1, 2, fma=1, mem=1
    family divide, "division A(i) = c/A(i)", 1, 1, 1, 1
    family peakflops, "arithmetic on one load", 1, 1, 0, 15, unroll=2, fma=1, all_fusable=1
    family latency, "Load latency p = *p, through all cache lines in random order", \
        1, 1, 0, 0, members=chain_kernel
#endif
#if defined(__aarch64__)
    /* As in LIKWID, these names are left to users' kernels in the other instruction sets. */
    family add, "addition A(i) += B(i)", 2, 2, 1, 1, members=each_sve_length
    family mul, "multiplication A(i) *= B(i)", 2, 2, 1, 1, members=each_sve_length
#endif

    .section .data.rel.ro, "aw"
kernels_end:

    .section .note.GNU-stack, "", %progbits
