#include "perfctr/whole/usage.h"

#include "base/clock.h"
#include "base/family.h"
#include "base/keyed.h"
#include "base/sysfs.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t nanoseconds_of(struct timeval time)
{
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

void usage_of_process(uint64_t *words, const struct rusage *usage)
{
    words[PLAN_CPU_TIME] = nanoseconds_of(usage->ru_utime) + nanoseconds_of(usage->ru_stime);
    plan_usage_counts(words, usage);
}

/* ---- A command that is running ---- */

struct look {
    struct usage_watch *watch;
    uint64_t *words;
};

/* With its dead threads, and the children that it has waited for. */
static bool add_process(pid_t pid, void *context)
{
    uint64_t *words = ((struct look *)context)->words;
    /* The fields of /proc/PID/stat, counted from that after the state. */
    enum { MINOR = 6, CHILD_MINOR, MAJOR, CHILD_MAJOR, CHILD_USER = 12, CHILD_KERNEL, FIELDS };
    char line[1024], *at = NULL;
    uint64_t fields[FIELDS];
    clockid_t clock;
    struct timespec own;
    snprintf(line, sizeof line, "/proc/%d/stat", (int)pid);
    FILE *in = fopen(line, "re");
    if (!in)
        return false;
    line[fread(line, 1, sizeof line - 1, in)] = '\0';
    fclose(in);
    if (!(at = strrchr(line, ')')) || strlen(at) < strlen(") S") ||
        clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &own) < 0)
        return false;
    at += strlen(") S");
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = strtoull(at, &at, 10);
    words[PLAN_CPU_TIME] += (uint64_t)own.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)own.tv_nsec +
                            (fields[CHILD_USER] + fields[CHILD_KERNEL]) *
                                (NANOSECONDS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
    words[PLAN_MINOR_FAULTS] += fields[MINOR] + fields[CHILD_MINOR];
    words[PLAN_MAJOR_FAULTS] += fields[MAJOR] + fields[CHILD_MAJOR];
    return true;
}

static void add_switches(pid_t pid, const char *tid, void *context)
{
    struct usage_watch *watch = ((struct look *)context)->watch;
    static const char KEY[] = "voluntary_ctxt_switches:"; /* also after "non" */
    SCOPED_FREE char *line = NULL;
    size_t capacity = 0;
    uint64_t switches = 0;
    FILE *in = family_open(pid, tid, "status");
    if (!in)
        return;
    while (getline(&line, &capacity, in) > 0)
        if (strstr(line, KEY))
            switches += strtoull(strstr(line, KEY) + strlen(KEY), NULL, 10);
    fclose(in);
    uint64_t *seen = KEYED_TEXT(&watch->tids, tid, watch->switches, watch->thread_count);
    if (!seen || !switches)
        return;
    /* Fewer than before are those of a new thread with the same number. */
    watch->all_switches += switches - (switches < *seen ? 0 : *seen);
    *seen = switches;
}

/* A parent is read before its children, so one that it reaps meanwhile is not counted twice. */
bool usage_watch_add(struct usage_watch *watch, const struct child *command, uint64_t *words)
{
    uint64_t now[PLAN_USAGE_COUNT] = {0};
    if (command->ended) {
        usage_of_process(now, &command->usage);
    } else {
        if (!family_walk(command->pid, &(struct family_visitor){add_process, add_switches,
                                                                &(struct look){watch, now}}))
            return false;
        now[PLAN_FAULTS] = now[PLAN_MINOR_FAULTS] + now[PLAN_MAJOR_FAULTS];
        now[PLAN_SWITCHES] = watch->all_switches;
    }
    for (size_t i = 0; i < PLAN_USAGE_COUNT; i++) {
        if (now[i] <= watch->told[i])
            continue;
        words[i] += now[i] - watch->told[i];
        watch->told[i] = now[i];
    }
    return true;
}

void usage_watch_clear(struct usage_watch *watch)
{
    keyset_clear(&watch->tids);
    free(watch->switches);
}

/* ---- Whole CPUs ---- */

/* Reads "user nice system idle iowait irq softirq" at `text`. */
static uint64_t busy_ticks_of(char *text)
{
    enum { IDLE = 3, IOWAIT = 4, FIELDS = 7 };
    uint64_t busy = 0;
    for (int field = 0; field < FIELDS; field++) {
        uint64_t ticks = strtoull(text, &text, 10);
        if (field != IDLE && field != IOWAIT)
            busy += ticks;
    }
    return busy;
}

int usage_of_cpus(uint64_t *nanoseconds, const struct counter_site *site)
{
    static const char PREFIX[] = "cpu";
    uint64_t tick = NANOSECONDS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
    char path[PATH_MAX], line[256];
    FILE *file = sysfs_path(path, "/proc/stat") == 0 ? fopen(path, "re") : NULL;
    if (!file)
        return errno;
    while (fgets(line, sizeof line, file) && strncmp(line, PREFIX, strlen(PREFIX)) == 0) {
        char *rest = line + strlen(PREFIX);
        long cpu = isdigit((unsigned char)*rest) ? strtol(rest, &rest, 10) : -1;
        for (size_t column = 0; column < site->cpu_count; column++)
            if (site->cpus[column] == cpu)
                nanoseconds[column] = busy_ticks_of(rest) * tick;
    }
    fclose(file);
    return 0;
}
