#include "mpirun/map/layout.h"

#include "base/array.h"
#include "topology/expression.h"
#include "topology/load.h"

#include <stdlib.h>

struct layout_builder {
    struct layout *layout;
    const struct pattern *pattern;
    const struct topology *topology;
    bool *taken; /* by CPU number */
    bool full;   /* a rank did not fit, so no later one is placed */
};

struct topology *layout_load_topology(const struct pattern *pattern, struct error *err)
{
    unsigned extras = 0;
    for (size_t i = 0; i < pattern->pins.count; i++)
        extras |= expression_extras(pattern->pins.items[i]);
    return topology_load(extras, err);
}

/* Gives the next rank these CPUs, unless an earlier rank has one of them. */
static int add_rank(struct layout_builder *builder, const struct cpulist *cpus, struct error *err)
{
    struct layout *layout = builder->layout;
    for (size_t i = 0; i < cpus->count && !builder->pattern->oversubscribe; i++)
        if (builder->taken[cpus->ids[i]]) {
            error_format(&layout->shortage, 0, "two ranks would share CPU %d", cpus->ids[i]);
            builder->full = true;
            return 0;
        }
    struct cpulist *own = ARRAY_APPEND(layout->ranks, layout->count);
    if (!own)
        return error_no_memory(err);
    for (size_t i = 0; i < cpus->count; i++) {
        builder->taken[cpus->ids[i]] = true;
        if (cpulist_add(own, cpus->ids[i], err) < 0)
            return -1;
    }
    size_t limit = builder->pattern->thread_limit;
    if (limit && own->count > limit)
        own->count = limit;
    return 0;
}

static int place_pinned(struct layout_builder *builder, struct strlist *notes, struct error *err)
{
    const struct strlist *pins = &builder->pattern->pins;
    struct layout *layout = builder->layout;
    int status = 0;
    layout->wanted = pins->count;
    for (size_t i = 0; i < pins->count && !builder->full && status == 0; i++) {
        SCOPED(cpulist_clear) struct cpulist cpus = {0};
        if (expression_resolve(builder->topology, pins->items[i], false, &cpus, notes,
                               &layout->shortage) < 0)
            builder->full = true;
        else
            status = add_rank(builder, &cpus, err);
        if (status == 0 && !builder->full && layout->ranks[i].count < cpus.count)
            strlist_add_once(notes, "OMP_NUM_THREADS is %zu, so no rank uses more CPUs than that",
                             layout->ranks[i].count);
    }
    return status;
}

static size_t cpus_needed(const struct pattern *pattern, size_t ranks)
{
    return (ranks - 1) * pattern->stride + pattern->threads;
}

static int place_in_domain(struct layout_builder *builder, const struct domain *domain,
                           struct error *err)
{
    const struct pattern *pattern = builder->pattern;
    const struct cpulist *order = pattern->close ? &domain->compact : &domain->cores_first;
    size_t threads = pattern->threads, stride = pattern->stride;
    size_t room = order->count < threads ? 0 : (order->count - threads) / stride + 1;
    size_t wanted = pattern->per_domain ? (size_t)pattern->per_domain : room ? room : 1;
    builder->layout->wanted += wanted;

    int status = 0;
    for (size_t rank = 0; rank < wanted && !builder->full && status == 0; rank++) {
        if (rank >= room && !pattern->oversubscribe) {
            error_format(&builder->layout->shortage, 0,
                         "%zu ranks of %zu threads need %zu CPUs in domain %s, which has %zu",
                         wanted, threads, cpus_needed(pattern, wanted), domain->tag, order->count);
            builder->full = true;
            break;
        }
        SCOPED(cpulist_clear) struct cpulist cpus = {0};
        for (size_t i = 0; i < threads && status == 0; i++)
            status = cpulist_add(&cpus, order->ids[(rank * stride + i) % order->count], err);
        if (status == 0)
            status = add_rank(builder, &cpus, err);
    }
    return status;
}

static int place_regular(struct layout_builder *builder, struct error *err)
{
    size_t count;
    const struct domain *domains =
        topology_domains(builder->topology, builder->pattern->domain_type, &count);
    for (size_t i = 0; i < count; i++)
        if (domains[i].compact.count && place_in_domain(builder, &domains[i], err) < 0)
            return -1;
    if (!builder->layout->wanted)
        return error_set(err, "no domain of type %c has a usable CPU",
                         builder->pattern->domain_type);
    return 0;
}

int layout_make(struct layout *layout, const struct pattern *pattern,
                const struct topology *topology, struct strlist *notes, struct error *err)
{
    *layout = (struct layout){0};
    struct layout_builder builder = {layout, pattern, topology,
                                     calloc(topology->id_limit, sizeof(bool))};
    if (!builder.taken)
        return error_no_memory(err);
    int status =
        pattern->pins.count ? place_pinned(&builder, notes, err) : place_regular(&builder, err);
    if (!builder.full)
        error_format(&layout->shortage, 0, "its %zu usable CPUs hold only %zu ranks",
                     topology->available_count, layout->count);
    layout->wraps = pattern->oversubscribe && !builder.full;
    free(builder.taken);
    return status;
}

const struct cpulist *layout_cpus(const struct layout *layout, size_t local_rank)
{
    if (layout->wraps)
        local_rank %= layout->count;
    return local_rank < layout->count ? &layout->ranks[local_rank] : NULL;
}

void layout_clear(struct layout *layout)
{
    for (size_t i = 0; i < layout->count; i++)
        cpulist_clear(&layout->ranks[i]);
    free(layout->ranks);
    *layout = (struct layout){0};
}
