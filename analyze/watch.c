#include "analyze/watch.h"

#include "base/clock.h"
#include "base/family.h"
#include "base/keyed.h"
#include "result/usage.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* The pause after a look is many times as long as the look. */
enum { PAUSE_NANOSECONDS = 100000000, PAUSE_FACTOR = 200 };

/* A thread that has run for fewer of the kernel's ticks between two looks is not busy. */
enum { BUSY_TICKS = 2 };

enum { MOST_CPUS = 8192 };

/* Empty if it cannot be read. */
static char *read_of_thread(char *text, size_t size, pid_t pid, const char *tid, const char *file)
{
    FILE *in = family_open(pid, tid, file);
    text[in ? fread(text, 1, size - 1, in) : 0] = '\0';
    if (in)
        fclose(in);
    return text;
}

static bool read_counts(struct watch *watch, struct thread_counts *counts, pid_t pid,
                        const char *tid)
{
    /* The fields of stat, counted from that after the state. */
    enum { MINOR = 6, MAJOR = 8, USER = 10, KERNEL, FIELDS };
    uint64_t fields[FIELDS];
    char text[1024], *at = strrchr(read_of_thread(text, sizeof text, pid, tid, "stat"), ')');
    if (!at || strlen(at) < strlen(") S"))
        return false;
    at += strlen(") S");
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = strtoull(at, &at, 10);
    *counts = (struct thread_counts){fields[USER] + fields[KERNEL], fields[KERNEL],
                                     fields[MINOR] + fields[MAJOR]};
    at = strstr(read_of_thread(text, sizeof text, pid, tid, "sched"), "se.nr_migrations");
    at = at ? strchr(at, ':') : NULL;
    counts->migrations = at ? strtoull(at + 1, NULL, 10) : 0;
    watch->knows_migrations |= at != NULL;
    return true;
}

static void add_allowed(struct cpulist *cpus, pid_t tid)
{
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(tid, sizeof mask, mask) < 0)
        return;
    for (int cpu = 0, left = CPU_COUNT_S(sizeof mask, mask); left > 0; cpu++)
        if (CPU_ISSET_S(cpu, sizeof mask, mask) && left-- && cpulist_find(cpus, cpu) < 0)
            cpulist_add(cpus, cpu, &(struct error){0});
}

static void look_at_thread(pid_t pid, const char *tid, void *context)
{
    struct watch *watch = context;
    struct thread_counts now;
    struct thread_counts *seen = KEYED_TEXT(&watch->tids, tid, watch->threads, watch->thread_count);
    if (!seen || !read_counts(watch, &now, pid, tid))
        return;
    /* Fewer than before are those of a new thread with the same number. */
    if (now.ticks < seen->ticks || now.faults < seen->faults || now.migrations < seen->migrations)
        *seen = (struct thread_counts){0};
    if (now.ticks - seen->ticks >= BUSY_TICKS)
        add_allowed(&watch->busy_cpus, (pid_t)strtol(tid, NULL, 10));
    watch->all.kernel_ticks += now.kernel_ticks - seen->kernel_ticks;
    watch->all.faults += now.faults - seen->faults;
    watch->all.migrations += now.migrations - seen->migrations;
    *seen = now;
}

void watch_look(struct watch *watch, pid_t command)
{
    uint64_t before = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    family_walk(command, &(struct family_visitor){.thread = look_at_thread, .context = watch});
    watch->due = clock_nanoseconds(CLOCK_MONOTONIC) + PAUSE_NANOSECONDS +
                 PAUSE_FACTOR * (clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before);
}

void watch_end_start_up(struct watch *watch)
{
    watch->of_start_up = watch->all;
    watch->busy_cpus.count = 0;
}

static void add_number(struct strlist *metadata, const char *key, double number)
{
    strlist_add(metadata, key);
    strlist_addf(metadata, "%.15g", fmax(number, 0));
}

void watch_describe(const struct watch *watch, const struct child *command,
                    struct strlist *metadata)
{
    const struct rusage *usage = &command->usage;
    const struct thread_counts *before = &watch->of_start_up;
    SCOPED_FREE char *cpus = cpulist_ranges(&watch->busy_cpus);
    add_number(metadata, USAGE_KERNEL_SECONDS,
               (double)usage->ru_stime.tv_sec + (double)usage->ru_stime.tv_usec / 1e6 -
                   (double)before->kernel_ticks / (double)sysconf(_SC_CLK_TCK));
    add_number(metadata, USAGE_FAULTS,
               (double)(usage->ru_minflt + usage->ru_majflt) - (double)before->faults);
    add_number(metadata, USAGE_PAGE_BYTES, getpagesize());
    add_number(metadata, USAGE_PEAK_BYTES, (double)usage->ru_maxrss * 1024);
    if (watch->knows_migrations)
        add_number(metadata, USAGE_MIGRATIONS,
                   (double)(watch->all.migrations - before->migrations));
    if (cpus && *cpus) {
        strlist_add(metadata, USAGE_BUSY_CPUS);
        strlist_add(metadata, cpus);
    }
}

void watch_clear(struct watch *watch)
{
    keyset_clear(&watch->tids);
    free(watch->threads);
    cpulist_clear(&watch->busy_cpus);
}
