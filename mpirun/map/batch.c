#include "mpirun/map/batch.h"

#include "base/array.h"
#include "base/number.h"
#include "mpirun/map/hostfile.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 256 };

/* NULL also for an empty one. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Steps over a number of at most nine digits; -1 if there is none. */
static long take_number(const char **at)
{
    size_t digits = strspn(*at, "0123456789");
    long number = digits && digits <= 9 ? strtol(*at, NULL, 10) : -1;
    *at += digits;
    return number;
}

struct range {
    long first, last;
    int width;
};

/* Steps over a number, or two with a dash between them. */
static struct range take_range(const char **at)
{
    const char *start = *at;
    struct range range = {take_number(at)};
    range.last = range.first;
    range.width = (int)(*at - start);
    if (**at == '-') {
        ++*at;
        range.last = take_number(at);
    }
    return range;
}

/* Adds every name that starts with name[0..used) and goes on as the text from `at` to `end`. */
static int expand(struct hosts *hosts, char name[static NAME_SIZE], size_t used, const char *at,
                  const char *end, struct error *err)
{
    for (; at < end && *at != '[' && used < NAME_SIZE; at++)
        name[used++] = *at;
    if (used >= NAME_SIZE)
        return error_set(err, "a name is too long");
    name[used] = '\0';
    if (at == end && hosts_find(hosts, name))
        return error_set(err, "%s is listed twice", name);
    if (at == end)
        return hosts_add(hosts, name, 0, err) ? 0 : -1;

    const char *close = memchr(at, ']', end - at);
    do {
        at++;
        struct range range = take_range(&at);
        if (!close || range.first < 0 || range.last < range.first || (*at != ',' && at != close))
            return error_set(err, "a range is malformed");
        for (long number = range.first; number <= range.last; number++) {
            int length = snprintf(name + used, NAME_SIZE - used, "%0*ld", range.width, number);
            if (expand(hosts, name, used + length, close + 1, end, err) < 0)
                return -1;
        }
    } while (at != close);
    return 0;
}

/* How many names the text stands for, if it is well-formed. */
static double count_names(const char *at, const char *end)
{
    double names = 1;
    while (at < end && (at = memchr(at, '[', end - at))) {
        double numbers = 0;
        do {
            at++;
            struct range range = take_range(&at);
            numbers += (double)(range.last - range.first + 1);
        } while (*at == ',');
        names *= numbers;
    }
    return names;
}

int batch_expand_nodelist(struct hosts *hosts, const char *list, struct error *err)
{
    for (const char *end = list; *list; list = end += *end == ',') {
        for (bool in_range = false; *end && (in_range || *end != ','); end++)
            in_range = *end == '[' || (in_range && *end != ']');
        char name[NAME_SIZE];
        if (count_names(list, end) > (double)(HOSTS_LIMIT - hosts->count))
            return error_set(err, "more than %d hosts", HOSTS_LIMIT);
        if (expand(hosts, name, 0, list, end, err) < 0)
            return -1;
    }
    return 0;
}

/* Stores a list such as "3(x2),1" in the size_t at `field` of each host. */
static int read_slurm_counts(struct hosts *hosts, const char *name, size_t field, struct error *err)
{
    const char *at = variable(name);
    if (!at)
        return 0;
    size_t filled = 0;
    bool valid;
    do {
        long count = take_number(&at), times = 1;
        if (strncmp(at, "(x", 2) == 0) {
            at += 2;
            times = take_number(&at);
            if (*at == ')')
                at++;
        }
        valid = count >= 0 && times > 0 && (size_t)times <= hosts->count - filled;
        while (valid && times--)
            *(size_t *)((char *)&hosts->items[filled++] + field) = count;
    } while (valid && *at++ == ',');
    if (!valid || at[-1] || filled != hosts->count)
        return error_set(err, "%s=%.100s is not a count for each of the job's %zu hosts", name,
                         variable(name), hosts->count);
    return 0;
}

static const char *slurm_nodelist(void)
{
    const char *list = variable("SLURM_JOB_NODELIST");
    return list ? list : variable("SLURM_NODELIST");
}

bool batch_in_slurm(void)
{
    return slurm_nodelist();
}

static int read_slurm(struct hosts *hosts, struct error *err)
{
    if (batch_expand_nodelist(hosts, slurm_nodelist(), err) < 0)
        return error_context(err, "Slurm's host list %.100s", slurm_nodelist());
    if (read_slurm_counts(hosts, "SLURM_JOB_CPUS_PER_NODE", offsetof(struct job_host, cpus), err) <
        0)
        return -1;
    /* Inside a step, such as an interactive shell, the tasks are that step's. */
    if (variable("SLURM_STEP_ID") && variable("SLURM_STEP_NODELIST") &&
        strcmp(variable("SLURM_STEP_NODELIST"), slurm_nodelist()) != 0)
        return 0;
    return read_slurm_counts(hosts, "SLURM_TASKS_PER_NODE", offsetof(struct job_host, tasks), err);
}

/* A name for each slot or, if `counted`, names that are each followed by their slots. */
static int read_lsf(struct hosts *hosts, const char *name, bool counted, struct error *err)
{
    SCOPED(strlist_clear) struct strlist words = {0};
    int status = strlist_split(&words, variable(name), " \t") < 0 ? error_no_memory(err) : 0;
    for (size_t i = 0; i < words.count && status == 0; i += 1 + counted) {
        long slots = 1;
        if (counted)
            status = number_parse_integer(i + 1 < words.count ? words.items[i + 1] : "", 1,
                                          RANKS_LIMIT, &slots, err);
        if (status == 0 && !hosts_add(hosts, words.items[i], slots, err))
            status = -1;
    }
    return status < 0 ? error_context(err, "%s", name) : 0;
}

int batch_read_hosts(struct hosts *hosts, struct strlist *notes, struct error *err)
{
    static const char *const slot_files[] = {"PBS_NODEFILE", "LOADL_HOSTFILE", "LSB_DJOB_HOSTFILE"};
    for (size_t i = 0; i < ARRAY_LENGTH(slot_files); i++) {
        const char *path = variable(slot_files[i]);
        if (path)
            return hostfile_read(hosts, path, 1, notes, err) < 0
                       ? error_context(err, "%s", slot_files[i])
                       : 0;
    }
    if (variable("LSB_MCPU_HOSTS"))
        return read_lsf(hosts, "LSB_MCPU_HOSTS", true, err);
    if (variable("LSB_HOSTS"))
        return read_lsf(hosts, "LSB_HOSTS", false, err);
    return batch_in_slurm() ? read_slurm(hosts, err) : 0;
}
