#include "topology/selection.h"

#include "base/array.h"

int select_strided(const struct domain *domain, const struct stride *stride, size_t count,
                   struct cpulist *cpus, struct error *err)
{
    const struct cpulist *order = &domain->compact;
    for (size_t start = stride->offset; cpus->count < count;) {
        for (size_t i = 0; i < stride->chunk && cpus->count < count; i++)
            if (cpulist_add(cpus, order->ids[(start + i) % order->count], err) < 0)
                return -1;
        start = start + stride->stride < order->count ? start + stride->stride : stride->offset;
    }
    return 0;
}

/* Deals up to `count` CPUs, one from each domain in turn, and counts each domain's share. */
static int deal(const struct domain *domains, size_t domain_count, size_t count, size_t *shares,
                struct cpulist *cpus, struct error *err)
{
    for (size_t before = SIZE_MAX; cpus->count != before;) {
        before = cpus->count;
        for (size_t i = 0; i < domain_count && cpus->count < count; i++) {
            const struct cpulist *order = &domains[i].cores_first;
            if (shares[i] < order->count && cpulist_add(cpus, order->ids[shares[i]++], err) < 0)
                return -1;
        }
    }
    return 0;
}

/* The first `share` CPUs of the compact order, passing over all but `siblings` SMT siblings. */
static int take_share(const struct topology *topology, const struct domain *domain, size_t share,
                      size_t siblings, struct cpulist *cpus, struct error *err)
{
    int last_core = -1;
    for (size_t i = 0, end = cpus->count + share; cpus->count < end; i++) {
        const struct cpu *cpu = topology_cpu(topology, domain->compact.ids[i]);
        bool is_sibling = cpu->core == last_core;
        last_core = cpu->core;
        if (is_sibling && !siblings)
            continue;
        siblings -= is_sibling;
        if (cpulist_add(cpus, cpu->id, err) < 0)
            return -1;
    }
    return 0;
}

static size_t siblings_in_share(const struct domain *domain, size_t share, enum spread spread)
{
    if (spread == SPREAD_BALANCED)
        return share;
    return share > domain->core_count ? share - domain->core_count : 0;
}

int select_spread(const struct topology *topology, const struct domain *domains,
                  size_t domain_count, enum spread spread, size_t count, struct cpulist *cpus,
                  struct error *err)
{
    SCOPED_FREE size_t *shares = array_new(domain_count, sizeof *shares);
    int status =
        shares ? deal(domains, domain_count, count, shares, cpus, err) : error_no_memory(err);
    if (spread != SPREAD_SCATTER) {
        cpus->count = 0;
        for (size_t i = 0; status == 0 && i < domain_count; i++)
            status = take_share(topology, &domains[i], shares[i],
                                siblings_in_share(&domains[i], shares[i], spread), cpus, err);
    }
    for (size_t i = 0; status == 0 && cpus->count < count; i++)
        status = cpulist_add(cpus, cpus->ids[i], err);
    return status;
}
