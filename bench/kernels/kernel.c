#include "bench/kernels/kernel.h"

#include "bench/kernels/features.h"

#include <string.h>
#include <sys/prctl.h>

const struct kernel *kernel_find(const char *name)
{
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    return NULL;
}

int kernel_sve_bits(void)
{
    int answer = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
    return answer < 0 ? 0 : 8 * (answer & PR_SVE_VL_LEN_MASK);
}

const char *kernel_missing_feature(const struct kernel *kernel)
{
#ifdef __x86_64__
    if (kernel->features & FEATURE_AVX512 && !__builtin_cpu_supports("avx512f"))
        return "AVX-512";
    if (kernel->features & FEATURE_AVX && !__builtin_cpu_supports("avx"))
        return "AVX";
    if (kernel->features & FEATURE_FMA && !__builtin_cpu_supports("fma"))
        return "FMA";
    if (kernel->features & FEATURE_SSE41 && !__builtin_cpu_supports("sse4.1"))
        return "SSE4.1";
#endif
    if (kernel->features & FEATURE_SVE && kernel->sve_bits != kernel_sve_bits())
        return kernel_sve_bits() ? "another vector length" : "SVE";
    return NULL;
}

bool kernel_in_family(const struct kernel *kernel, const char *family)
{
    size_t length = strcspn(kernel->name, "_");
    return length == strlen(family) && strncmp(kernel->name, family, length) == 0;
}

const struct kernel *kernel_widest(const char *family, int element_size, bool nontemporal)
{
    const struct kernel *widest = NULL;
    /* A family's variants stand in rising order. */
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++)
        if (kernel_in_family(kernel, family) && kernel->element_size == element_size &&
            kernel->nontemporal == nontemporal && !kernel_missing_feature(kernel))
            widest = kernel;
    return widest;
}

void kernel_fill(const struct kernel *kernel, void *elements, size_t count, double value)
{
    if (kernel->content == KERNEL_INTEGERS)
        for (size_t i = 0; i < count; i++)
            ((int32_t *)elements)[i] = (int32_t)value;
    else if (kernel->element_size == sizeof(double))
        for (size_t i = 0; i < count; i++)
            ((double *)elements)[i] = value;
    else
        for (size_t i = 0; i < count; i++)
            ((float *)elements)[i] = (float)value;
}

/* Sattolo's shuffle makes a single cycle, in an order that no prefetcher can guess. */
static void link_lines(void *memory, size_t count)
{
    struct {
        void *next;
        char rest[KERNEL_LINE_BYTES - sizeof(void *)];
    } *lines = memory;
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        size_t earlier = (size_t)((unsigned __int128)random * i >> 64);
        lines[i].next = lines[earlier].next;
        lines[earlier].next = &lines[i];
    }
}

void kernel_initialise(const struct kernel *kernel, void *elements, size_t count)
{
    if (kernel->content == KERNEL_CHAIN)
        link_lines(elements, count * kernel->element_size / KERNEL_LINE_BYTES);
    else
        kernel_fill(kernel, elements, count, 1);
}

void kernel_prepare(const struct kernel *kernel, struct kernel_registers *registers)
{
    /* Not 0, which some processors store faster, nor a power of two, which they divide faster. */
    kernel_fill(kernel, registers, sizeof *registers / kernel->element_size, 0.3);
}

struct kernel_work kernel_count(const struct kernel *kernel, size_t elements, uint64_t passes)
{
    uint64_t updates = elements * passes, trips = updates / kernel->stride;
    return (struct kernel_work){
        .updates = updates,
        .flops = updates * kernel->flops,
        .loaded_bytes = updates * kernel->loads * kernel->element_size,
        .stored_bytes = updates * kernel->stores * kernel->element_size,
        .instructions = kernel->call_instructions + passes * kernel->pass_instructions +
                        trips * kernel->trip_instructions,
        .branches = 2 + passes + trips, /* the jump into the loop and the return are the 2 */
        .bytes = updates * kernel->bytes,
    };
}

void kernel_work_add(struct kernel_work *sum, struct kernel_work part)
{
    sum->updates += part.updates;
    sum->flops += part.flops;
    sum->loaded_bytes += part.loaded_bytes;
    sum->stored_bytes += part.stored_bytes;
    sum->instructions += part.instructions;
    sum->branches += part.branches;
    sum->bytes += part.bytes;
}
