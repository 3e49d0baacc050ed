/* Kokkos's tool interface: its kernels and regions become timers, named as TAU names them. */
#include "base/array.h"
#include "base/text.h"
#include "intercept/ranges/labels.h"
#include "symbols/demangle.h"

#include <stdlib.h>
#include <string.h>

#define LABEL "TAU_KOKKOS"

/* A device's number has its type from bit 24 on, and its own number from bit 17 on. */
enum { TYPE_SHIFT = 24, DEVICE_SHIFT = 17, DEVICE_MASK = 0x7f };

enum kernel_kind { KERNEL_FOR, KERNEL_REDUCE, KERNEL_SCAN, KERNEL_KIND_MASK = 3 };

/* A kernel without a label comes under its functor's mangled type. To be freed. */
static char *readable(const char *label)
{
    static const char prefix[] = "typeinfo name for ";
    if (*label == '_')
        return demangle(label);
    char *symbol = strchr("ZN123456789", *label) ? text_format("_ZTS%s", label) : NULL;
    char *type = symbol ? demangle(symbol) : NULL;
    char *name =
        strdup(type && strncmp(type, prefix, strlen(prefix)) == 0 ? type + strlen(prefix) : label);
    free(symbol);
    free(type);
    return name;
}

static struct region *define_kernel(const char *label, uint32_t variant)
{
    static const char *const kinds[] = {"for", "reduce", "scan"};
    static const char *const types[] = {"Serial",       "OpenMP", "Cuda",    "HIP",
                                        "OpenMPTarget", "HPX",    "Threads", "SYCL"};
    uint32_t type = variant >> TYPE_SHIFT;
    char *own = readable(label);
    char *name = own ? text_format("Kokkos::parallel_%s %s [type = %s, device = %u]",
                                   kinds[variant & KERNEL_KIND_MASK], own,
                                   type < ARRAY_LENGTH(types) ? types[type] : "Unknown",
                                   variant >> DEVICE_SHIFT & DEVICE_MASK)
                     : NULL;
    struct region *timer = name ? profiler_timer(name, GROUP_DEFAULT, LABEL) : NULL;
    free(own);
    free(name);
    return timer;
}

static struct region *define_region(const char *label, uint32_t unused)
{
    (void)unused;
    return profiler_timer(label, GROUP_DEFAULT, LABEL);
}

/* Kokkos hands the identity back at the kernel's end. */
static uint64_t begin_kernel(enum kernel_kind kind, const char *label, uint32_t device)
{
    struct region *timer =
        labels_find(label, device >> DEVICE_SHIFT << DEVICE_SHIFT | kind, define_kernel);
    profiler_enter(timer);
    return (uintptr_t)timer;
}

#define KERNEL_CALLS(name, kind)                                                                   \
    EXPORTED void kokkosp_begin_parallel_##name(const char *, uint32_t, uint64_t *);               \
    EXPORTED void kokkosp_end_parallel_##name(uint64_t);                                           \
    void kokkosp_begin_parallel_##name(const char *label, uint32_t device, uint64_t *identity)     \
    {                                                                                              \
        *identity = begin_kernel(kind, label, device);                                             \
    }                                                                                              \
    void kokkosp_end_parallel_##name(uint64_t identity)                                            \
    {                                                                                              \
        profiler_leave((struct region *)(uintptr_t)identity);                                      \
    }

KERNEL_CALLS(for, KERNEL_FOR)
KERNEL_CALLS(reduce, KERNEL_REDUCE)
KERNEL_CALLS(scan, KERNEL_SCAN)

EXPORTED void kokkosp_push_profile_region(const char *label);
EXPORTED void kokkosp_pop_profile_region(void);

static const char DOMAIN;

void kokkosp_push_profile_region(const char *label)
{
    labels_push(&DOMAIN, labels_find(label, 0, define_region));
}

void kokkosp_pop_profile_region(void)
{
    labels_pop(&DOMAIN);
}
