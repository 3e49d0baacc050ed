#include "intercept/openmp/sites.h"

#include "result/parallel.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/sparse.h"

static const char *const ROW_NAMES[] = {
    [SITE_PARALLEL] = PARALLEL_REGION_ROW " ",
    [SITE_TASK] = PARALLEL_ROW "Task ",
    [SITE_BARRIER] = PARALLEL_SYNC_ROW "Barrier ",
    [SITE_EXPLICIT_BARRIER] = PARALLEL_SYNC_ROW "Barrier_Explicit ",
    [SITE_WORKSHARE_BARRIER] = PARALLEL_SYNC_ROW "Barrier_Implicit_Workshare ",
    [SITE_RUNTIME_BARRIER] = PARALLEL_SYNC_ROW "Barrier_Implementation ",
    [SITE_TASKWAIT] = PARALLEL_SYNC_ROW "Taskwait ",
    [SITE_TASKGROUP] = PARALLEL_SYNC_ROW "Taskgroup ",
    [SITE_LOCK] = PARALLEL_MUTEX_ROW "Lock ",
    [SITE_NEST_LOCK] = PARALLEL_MUTEX_ROW "Nest_Lock ",
    [SITE_CRITICAL] = PARALLEL_MUTEX_ROW "Critical ",
    [SITE_ATOMIC] = PARALLEL_MUTEX_ROW "Atomic ",
    [SITE_ORDERED] = PARALLEL_MUTEX_ROW "Ordered ",
};

struct site *_Atomic site_buckets[1 << SITE_BUCKET_BITS];

static struct region *make_row(const char *name, const struct site *site, bool reads_shared)
{
    struct region *row = corescope_region_at(LIVE_TIMER, name, site->code);
    if (!row)
        return NULL;
    __atomic_store_n(&row->data, (void *)GROUP_OPENMP, __ATOMIC_RELAXED);
    if (reads_shared && !__atomic_load_n(&row->reads_shared, __ATOMIC_RELAXED))
        __atomic_store_n(&row->reads_shared, true, __ATOMIC_RELAXED);
    return row;
}

static void find_runtime(struct site *site, const struct site *enclosing)
{
    struct loaded_object object;
    if (!objects_find(site->address, &object))
        return;
    bool is_ours = objects_is_ours(&object);
    /* A program that has its runtime linked in is no mere runtime. */
    site->is_anonymous = is_ours || (*object.path && objects_is_runtime(&object));
    site->runtime = is_ours ? NULL
                            : runtime_of(&object, enclosing ? enclosing->address : NULL,
                                         enclosing ? enclosing->runtime : NULL);
}

static void describe(struct site *site, const void *address, enum site_kind kind,
                     const struct site *enclosing)
{
    *site = (struct site){address, kind, .code = corescope_function(address)};
    int saved = profiler_shield();
    find_runtime(site, enclosing);
    profiler_unshield(saved);
    /* A process that has waited for its first use of OpenMP starts measuring here. */
    profiler_start();
    site->row = make_row(ROW_NAMES[kind], site, kind == SITE_PARALLEL);
    if (kind == SITE_PARALLEL) {
        site->share_row = make_row(PARALLEL_SHARE_ROW " ", site, true);
        site->closing_row = make_row(PARALLEL_SYNC_ROW "Barrier_Implicit_Parallel ", site, false);
    }
}

struct site *site_add(const void *address, enum site_kind kind, const struct site *enclosing)
{
    static struct sparse sites;
    static atomic_size_t count;
    static __thread struct site spare __attribute__((tls_model("initial-exec")));
    struct site *site = sparse_at(&sites, count++, sizeof *site);
    describe(site ? site : &spare, address, kind, enclosing);
    if (!site) {
        spare.row = spare.share_row = spare.closing_row = NULL;
        return &spare;
    }
    /* Threads that come at once each add a site. Those have the same rows. */
    struct site *_Atomic *bucket = site_bucket(address);
    site->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &site->next, site))
        continue;
    return site;
}

struct region *site_worker_row(void)
{
    return profiler_timer(PARALLEL_WORKER_ROW, GROUP_OPENMP, PARALLEL_LABEL);
}
