#include "perfctr/whole/usage.h"

#include "base/clock.h"
#include "base/sysfs.h"
#include "perfctr/plan/plan.h"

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
