/* The streaming kernels, and exactly what work each of them does. */
#ifndef BENCH_KERNELS_KERNEL_H
#define BENCH_KERNELS_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KERNEL_MOST_STREAMS = 64, KERNEL_REGISTERS = 16, KERNEL_VECTOR_BYTES = 64 };
enum { KERNEL_LINE_BYTES = 64 };

/* A count that a user's kernel does not state. */
enum { KERNEL_UNKNOWN = -1 };

/* What the streams hold. In a chain, each cache line starts with the address of the next. */
enum kernel_content { KERNEL_REALS, KERNEL_CHAIN, KERNEL_INTEGERS };

/* A kernel starts from these registers and leaves its own here. The last holds the scalar c. */
struct kernel_registers {
    _Alignas(KERNEL_VECTOR_BYTES) char bytes[KERNEL_REGISTERS][KERNEL_VECTOR_BYTES];
};

/* families.S lays these records out. */
struct kernel {
    /*
     * Makes `passes` passes, at least one, over the first `bytes` of each stream. The streams are
     * aligned to a vector, and `bytes` is a positive multiple of the stride. A built-in kernel
     * writes only stream 0.
     */
    void (*run)(void *const streams[], size_t bytes, uint64_t passes,
                struct kernel_registers *registers);
    const char *name;
    const char *formula;
    const char *instruction_set; /* "scalar", "AVX"... */
    int features;                /* FEATURE_ bits */
    int sve_bits;                /* with FEATURE_SVE: the one vector length that it is right for */
    enum kernel_content content;
    int element_size;
    int lanes;  /* elements in a vector */
    int stride; /* elements in one trip through the loop */
    int streams;
    int loads, stores, flops, bytes; /* for each element */
    int call_instructions, pass_instructions, trip_instructions, trip_uops;
    bool fused, nontemporal;
    bool line_by_line; /* it touches one element of each cache line, and counts the whole line */
    bool from_file;    /* a user's: `formula` is its description, and the counts are its claims */
};

extern const struct kernel kernels[], kernels_end[];

/* NULL if there is none. */
const struct kernel *kernel_find(const char *name);

/* What this CPU lacks to run the kernel, such as "AVX-512", or NULL. */
const char *kernel_missing_feature(const struct kernel *kernel);

/* The length of this process's SVE vectors, or 0 if it has none. */
int kernel_sve_bits(void);

/* The family's variant with the widest vectors that this CPU runs, fused if possible; or NULL. */
const struct kernel *kernel_widest(const char *family, int element_size, bool nontemporal);

bool kernel_in_family(const struct kernel *kernel, const char *family);

/* Sets `count` elements of the kernel's type. */
void kernel_fill(const struct kernel *kernel, void *elements, size_t count, double value);

/* Readies one thread's part of a stream: with ones, or as one cycle through all its lines. */
void kernel_initialise(const struct kernel *kernel, void *elements, size_t count);

/* Values with which a kernel stays among normal numbers for ever, on streams that hold 1. */
void kernel_prepare(const struct kernel *kernel, struct kernel_registers *registers);

struct kernel_work {
    uint64_t updates; /* elements times passes */
    uint64_t flops, loaded_bytes, stored_bytes, instructions, branches;
    uint64_t bytes; /* loaded and stored */
};

/* What one call of `run` does. What follows from an unknown count means nothing. */
struct kernel_work kernel_count(const struct kernel *kernel, size_t elements, uint64_t passes);

void kernel_work_add(struct kernel_work *sum, struct kernel_work part);

#endif
