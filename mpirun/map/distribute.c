#include "mpirun/map/distribute.h"

#include <stdint.h>

#define CURE "; --oversubscribe lets ranks share CPUs"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The most ranks that the host file or the batch system lets the host have. */
static size_t allowance(const struct job_host *host, const struct pattern *pattern)
{
    return smaller(host->slots ? host->slots : SIZE_MAX,
                   host->cpus ? host->cpus / pattern->threads : SIZE_MAX);
}

static int check_host(const struct job_host *host, const struct pattern *pattern, struct error *err)
{
    if (host->ranks > host->room.ranks && host->room.ranks < host->room.wanted)
        return error_set(err, "on %s, %s", host->name, host->room.shortage);
    if (pattern->oversubscribe || host->ranks <= allowance(host, pattern))
        return 0;
    if (host->slots)
        return error_set(err, "%s is to run %zu ranks, but offers %zu slots" CURE, host->name,
                         host->ranks, host->slots);
    return error_set(err, "%s needs %zu CPUs for %zu ranks, but Slurm allocated %zu there" CURE,
                     host->name, host->ranks * pattern->threads, host->ranks, host->cpus);
}

/* Each host gets what the pattern wants, in order. */
static int fill(struct hosts *hosts, const struct pattern *pattern, size_t *ranks,
                struct error *err)
{
    size_t total = 0;
    for (size_t i = 0; i < hosts->count; i++)
        total += hosts->items[i].room.wanted;
    if (!*ranks)
        *ranks = total;
    if (*ranks > RANKS_LIMIT || !total)
        return error_set(err, "a job has from 1 to %d ranks, not %zu", RANKS_LIMIT, total);

    size_t rounds = pattern->oversubscribe ? *ranks / total : 0, left = *ranks - rounds * total;
    for (size_t i = 0; i < hosts->count; i++) {
        struct job_host *host = &hosts->items[i];
        size_t more = smaller(left, host->room.wanted);
        host->ranks = rounds * host->room.wanted + more;
        left -= more;
        if (check_host(host, pattern, err) < 0)
            return -1;
    }
    if (left)
        return error_set(err,
                         "%zu ranks are asked for, but %s places only %zu on the %zu host%s; "
                         "add hosts, or --oversubscribe to let ranks share CPUs",
                         *ranks, pattern->pins.count ? "-pin" : "-nperdomain", total, hosts->count,
                         hosts->count == 1 ? "" : "s");
    return 0;
}

struct spreading {
    struct hosts *hosts;
    const struct pattern *pattern;
    bool as_slurm; /* no host gets more than Slurm's tasks */
};

static size_t capacity(const struct spreading *spreading, const struct job_host *host)
{
    size_t most = smaller(host->room.ranks, allowance(host, spreading->pattern));
    if (spreading->pattern->oversubscribe && !most)
        most = 1;
    return spreading->as_slurm ? smaller(most, host->tasks) : most;
}

/* How many ranks fit if no host gets more than `level`. */
static size_t held(const struct spreading *spreading, size_t level)
{
    size_t total = 0;
    for (size_t i = 0; i < spreading->hosts->count; i++)
        total += smaller(capacity(spreading, &spreading->hosts->items[i]), level);
    return total;
}

static size_t lowest_level(const struct spreading *spreading, size_t ranks)
{
    size_t low = 1, high = ranks;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (held(spreading, middle) >= ranks)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static int refuse_spread(const struct spreading *spreading, size_t ranks, struct error *err)
{
    const struct hosts *hosts = spreading->hosts;
    const struct pattern *pattern = spreading->pattern;
    size_t cpus = 0;
    bool by_slots = false;
    for (size_t i = 0; i < hosts->count; i++) {
        const struct job_host *host = &hosts->items[i];
        cpus += host->cpus ? smaller(host->cpus, host->room.cpus) : host->room.cpus;
        by_slots |= host->slots && host->slots < host->room.ranks;
    }
    return error_set(err, "%zu ranks need %zu CPUs, but %zu host%s %zu CPU%s and %s for %zu" CURE,
                     ranks, ranks * pattern->stride, hosts->count,
                     hosts->count == 1 ? " has" : "s have", cpus, cpus == 1 ? "" : "s",
                     by_slots ? "slots" : "room", held(spreading, SIZE_MAX));
}

/* As evenly as the hosts' sizes allow; the first hosts take the odd ranks. */
static int spread(struct hosts *hosts, const struct pattern *pattern, size_t ranks,
                  struct error *err)
{
    struct spreading spreading = {hosts, pattern, true};
    spreading.as_slurm = held(&spreading, SIZE_MAX) >= ranks;
    size_t total = held(&spreading, SIZE_MAX);
    if (!total || (ranks > total && !pattern->oversubscribe))
        return refuse_spread(&spreading, ranks, err);

    size_t rounds = (ranks - 1) / total, rest = ranks - rounds * total;
    size_t level = lowest_level(&spreading, rest), odd = rest - held(&spreading, level - 1);
    for (size_t i = 0; i < hosts->count; i++) {
        size_t most = capacity(&spreading, &hosts->items[i]);
        bool one_more = odd && most >= level;
        hosts->items[i].ranks = rounds * most + smaller(most, level - 1) + one_more;
        odd -= one_more;
    }
    return 0;
}

int distribute_ranks(struct hosts *hosts, const struct pattern *pattern, size_t *ranks,
                     struct error *err)
{
    return pattern_fills_hosts(pattern) ? fill(hosts, pattern, ranks, err)
                                        : spread(hosts, pattern, *ranks, err);
}
