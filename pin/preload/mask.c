/* Sets live on the stack: some of these run between vfork() and exec(), where malloc() must not. */
#include "pin/preload/mask.h"

#include <alloca.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct cpulist list;
static size_t set_size; /* bytes: enough for the kernel, and for the list */

/* This file asks the kernel itself, as affinity.c stands in front of the C library. */
static bool read_mask(pid_t thread, size_t size, cpu_set_t *set)
{
    CPU_ZERO_S(size, set);
    return syscall(SYS_sched_getaffinity, thread, size, set) >= 0;
}

static bool kernel_takes(size_t size)
{
    return read_mask(0, size, alloca(size)) || errno != EINVAL;
}

const struct cpulist *mask_init(const char *text)
{
    struct error ignored;
    if (!text || cpulist_parse(&list, text, &ignored) < 0)
        return NULL;
    set_size = sizeof(cpu_set_t);
    while (mask_cpu_limit() < CPULIST_LIMIT && !kernel_takes(set_size))
        set_size *= 2;
    for (size_t i = 0; i < list.count; i++)
        while ((size_t)list.ids[i] >= mask_cpu_limit())
            set_size *= 2;
    return &list;
}

size_t mask_cpu_limit(void)
{
    return set_size * CHAR_BIT;
}

bool mask_covers_list(pid_t thread)
{
    cpu_set_t *set = alloca(set_size);
    bool covers = read_mask(thread, set_size, set);
    for (size_t i = 0; covers && i < list.count; i++)
        covers = CPU_ISSET_S(list.ids[i], set_size, set);
    return covers;
}

static int only_cpu(const cpu_set_t *set)
{
    int cpu = 0;
    if (CPU_COUNT_S(set_size, set) != 1)
        return SEVERAL_CPUS;
    while (!CPU_ISSET_S(cpu, set_size, set))
        cpu++;
    return cpu;
}

int mask_only_cpu(pid_t thread)
{
    cpu_set_t *set = alloca(set_size);
    return read_mask(thread, set_size, set) ? only_cpu(set) : SEVERAL_CPUS;
}

static cpu_set_t *fill(cpu_set_t *set, int cpu)
{
    CPU_ZERO_S(set_size, set);
    if (cpu == SEVERAL_CPUS)
        mask_add_list(set_size, set);
    else
        CPU_SET_S(cpu, set_size, set);
    return set;
}

void mask_add_list(size_t size, cpu_set_t *set)
{
    for (size_t i = 0; i < list.count; i++)
        CPU_SET_S(list.ids[i], size, set);
}

bool mask_set(pid_t thread, int cpu)
{
    cpu_set_t *set = alloca(set_size);
    return syscall(SYS_sched_setaffinity, thread, set_size, fill(set, cpu)) == 0;
}

bool mask_set_pthread(pthread_t thread, int cpu)
{
    cpu_set_t *set = alloca(set_size);
    return pthread_setaffinity_np(thread, set_size, fill(set, cpu)) == 0;
}

bool mask_in_attributes(const pthread_attr_t *attributes, int *cpu)
{
    cpu_set_t *set = alloca(set_size);
    /* Attributes without a mask read as all bits set. */
    if (!attributes || pthread_attr_getaffinity_np(attributes, set_size, set) != 0 ||
        (size_t)CPU_COUNT_S(set_size, set) == mask_cpu_limit())
        return false;
    *cpu = only_cpu(set);
    return true;
}
