/*
 * Runs every kernel that this CPU can, and compares all streams and registers with plain C.
 * Prints the names of those that agree. It needs no library, so that it also runs in a guest.
 */
#include "bench/kernels/kernel.h"

#include <stdio.h>
#include <string.h>

enum { TRIPS = 3, PASSES = 3, STREAMS = 4, LENGTH = 512, SCALAR = KERNEL_REGISTERS - 1 };

/* Small whole numbers and powers of two keep every result exact in both precisions. */
static double streams[STREAMS][LENGTH];
static double registers[KERNEL_REGISTERS][KERNEL_VECTOR_BYTES / sizeof(float)];

static double get(const struct kernel *kernel, const void *array, int i)
{
    return kernel->element_size == 8 ? ((const double *)array)[i] : ((const float *)array)[i];
}

static void set(const struct kernel *kernel, void *array, int i, double value)
{
    kernel_fill(kernel, (char *)array + i * kernel->element_size, 1, value);
}

static bool is(const struct kernel *kernel, const char *family)
{
    return kernel->line_by_line ? strcmp(kernel->name + 2, family) == 0
                                : kernel_in_family(kernel, family);
}

static void model_peakflops(const struct kernel *kernel, int lane, double x)
{
    for (int r = 0; r < SCALAR; r++) {
        double *value = &registers[r][lane];
        *value = kernel->fused ? *value + x * x : r % 2 ? *value * x : *value + x;
    }
}

/* Returns how many registers hold a result. */
static int model(const struct kernel *kernel, int i)
{
    int spacing = kernel->line_by_line ? 8 : kernel->lanes, lane = i % spacing;
    double *a = &streams[0][i], *own = &registers[i % kernel->stride / spacing][lane];
    double b = streams[1][i], c = streams[2][i], d = streams[3][i];
    double scalar = registers[SCALAR][lane];
    if (is(kernel, "peakflops")) {
        model_peakflops(kernel, lane, *a);
        return SCALAR;
    }
    if (is(kernel, "load") || is(kernel, "update"))
        *own = *a;
    else if (is(kernel, "sum"))
        *own += *a;
    else if (is(kernel, "ddot"))
        *own += *a * b;
    else if (is(kernel, "store"))
        *a = scalar;
    else if (is(kernel, "copy"))
        *a = b;
    else if (is(kernel, "add"))
        *a += b;
    else if (is(kernel, "mul"))
        *a *= b;
    else if (is(kernel, "daxpy"))
        *a += b * scalar;
    else if (is(kernel, "stream"))
        *a = b * scalar + c;
    else if (is(kernel, "triad"))
        *a = b * c + d;
    else if (is(kernel, "divide"))
        *a = scalar / *a;
    return !kernel->stores || is(kernel, "update") ? kernel->stride / spacing : 0;
}

static bool verify(const struct kernel *kernel)
{
    static _Alignas(KERNEL_VECTOR_BYTES) double memory[STREAMS][LENGTH];
    struct kernel_registers state;
    for (int s = 0; s < STREAMS; s++)
        for (int i = 0; i < LENGTH; i++)
            set(kernel, memory[s], i, streams[s][i] = s ? (i * (s + 2) + s) % 61 : 1 << i % 7);
    for (int r = 0; r < KERNEL_REGISTERS; r++)
        for (int lane = 0; lane < kernel->lanes; lane++)
            set(kernel, state.bytes[r], lane, registers[r][lane] = 3 + r + lane);

    int elements = TRIPS * kernel->stride, results = 0;
    kernel->run((void *[]){memory[0], memory[1], memory[2], memory[3]},
                elements * kernel->element_size, PASSES, &state);
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < elements; i += kernel->line_by_line ? 8 : 1)
            results = model(kernel, i);

    bool same = true;
    for (int s = 0; s < STREAMS; s++)
        for (int i = 0; i < LENGTH; i++)
            same &= get(kernel, memory[s], i) == streams[s][i];
    for (int r = 0; r < results; r++)
        for (int lane = 0; lane < kernel->lanes; lane++)
            same &= get(kernel, state.bytes[r], lane) == registers[r][lane];
    return same;
}

/* Its own chain has no end, so where it stops shows how many steps it has taken. */
static bool verify_chain(const struct kernel *kernel)
{
    static void *chain[LENGTH];
    for (int i = 0; i + 1 < LENGTH; i++)
        chain[i] = &chain[i + 1];
    struct kernel_registers state = {0};
    int bytes = TRIPS * kernel->stride * kernel->element_size;
    kernel->run((void *[]){chain}, bytes, PASSES, &state);
    void *expected = &chain[PASSES * bytes / KERNEL_LINE_BYTES];
    return memcmp(state.bytes[0], &expected, sizeof expected) == 0;
}

/* What -l says of a kernel, without a start of likwid-bench for each, which is slow in a guest. */
static void print_claims(const struct kernel *kernel)
{
    printf("Name: %s\nLoop stride: %d\nFlops per element: %d\nBytes per element: %d\n"
           "Load bytes per element: %d\nStore bytes per element: %d\n"
           "Constant instructions: %d\nLoop instructions: %d\n",
           kernel->name, kernel->stride, kernel->flops, kernel->bytes,
           kernel->loads * kernel->element_size, kernel->stores * kernel->element_size,
           kernel->call_instructions + kernel->pass_instructions, kernel->trip_instructions);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "claims") == 0) {
        for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++)
            print_claims(kernel);
        return 0;
    }
    int failures = 0;
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++) {
        if (kernel_missing_feature(kernel))
            continue;
        bool right = kernel->content == KERNEL_CHAIN ? verify_chain(kernel) : verify(kernel);
        printf("%s %s\n", kernel->name, right ? "right" : "WRONG");
        failures += !right;
    }
    return failures != 0;
}
