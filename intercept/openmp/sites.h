/* The places in a program that use OpenMP, each with its rows and its runtime. */
#ifndef INTERCEPT_OPENMP_SITES_H
#define INTERCEPT_OPENMP_SITES_H

#include "intercept/openmp/runtimes.h"
#include "runtime/core/hints.h"
#include "runtime/core/private.h"

#include <stdatomic.h>

enum site_kind {
    SITE_PARALLEL,
    SITE_TASK,
    /* The rest are waits. */
    SITE_BARRIER,
    SITE_EXPLICIT_BARRIER,
    SITE_WORKSHARE_BARRIER,
    SITE_RUNTIME_BARRIER,
    SITE_TASKWAIT,
    SITE_TASKGROUP,
    SITE_LOCK,
    SITE_NEST_LOCK,
    SITE_CRITICAL,
    SITE_ATOMIC,
    SITE_ORDERED,
};

typedef void outlined_function(void *data);

/* It lives for ever. Its rows are NULL if memory was short. */
struct site {
    const void *address; /* a region's or task's outlined function, or a byte of a call */
    enum site_kind kind;
    /* The address is ours or the runtime's, since the program made a tail call. */
    bool is_anonymous;
    const struct region *code;
    const struct runtime *runtime; /* NULL if the address does not tell */
    struct region *row;
    struct region *share_row, *closing_row; /* of a parallel region */
    outlined_function *_Atomic stand_in;    /* of a task: see stand_ins.h */
    struct site *next;
};

enum { SITE_BUCKET_BITS = 11 };
extern struct site *_Atomic site_buckets[1 << SITE_BUCKET_BITS]
    __attribute__((visibility("hidden")));

static inline struct site *_Atomic *site_bucket(const void *address)
{
    return &site_buckets[(uintptr_t)address * 0x9e3779b97f4a7c15U >> (64 - SITE_BUCKET_BITS)];
}

struct site *site_add(const void *address, enum site_kind kind, const struct site *enclosing);

/* NULL if the site is new. */
static inline struct site *site_find(const void *address, enum site_kind kind)
{
    for (struct site *site = *site_bucket(address); site; site = site->next)
        /* The key changes when the code is unloaded. */
        if (LIKELY(site->address == address && site->kind == kind &&
                   (!site->code || site->code->key == (uintptr_t)address)))
            return site;
    return NULL;
}

/* Never NULL. Only the first call for a site takes locks. `enclosing` may be NULL. */
static inline struct site *site_at(const void *address, enum site_kind kind,
                                   const struct site *enclosing)
{
    struct site *site = site_find(address, kind);
    return LIKELY(site) ? site : site_add(address, kind, enclosing);
}

/* The row for a worker's life. What no region takes of it is idle time. */
struct region *site_worker_row(void);

#endif
