/*
 * What each thread does in OpenMP, as libgomp's wrappers or OMPT tell it. The calls of one thread
 * nest. An end is ignored unless it matches the innermost beginning.
 *
 *     opener:  fork, share_begin, share_end, join
 *     worker:        share_begin, share_end
 *
 * Waits and tasks come anywhere, tasks also after share_end: in the closing barrier.
 */
#ifndef INTERCEPT_OPENMP_ACTIVITY_H
#define INTERCEPT_OPENMP_ACTIVITY_H

#include "intercept/openmp/team.h"

struct activity;

extern __thread struct activity *activity_of_thread
    __attribute__((tls_model("initial-exec"), visibility("hidden")));
struct activity *activity_start(void);

/* The calling thread's; NULL if the process is not measured, or memory is short. */
static inline struct activity *activity_own(void)
{
    return LIKELY(activity_of_thread) ? activity_of_thread : activity_start();
}

struct site *activity_add_site(const void *address, enum site_kind kind);

/* As site_at(), inside the thread's present construct. A new site may start the profiler. */
static inline struct site *activity_site(const void *address, enum site_kind kind)
{
    struct site *site = site_find(address, kind);
    return LIKELY(site) ? site : activity_add_site(address, kind);
}

/* The site of the call that returns there. After a tail call, it is at the enclosing construct. */
const struct site *activity_site_of_call(const struct activity *activity,
                                         const void *return_address, enum site_kind kind);

/* That of the thread's construct, or else a guess. `activity` may be NULL, here and above. */
const struct runtime *activity_present_runtime(const struct activity *activity);

/* The runtime that a call from this site is for. */
static inline const struct runtime *activity_runtime(const struct activity *activity,
                                                     const struct site *site)
{
    return LIKELY(site->runtime) ? site->runtime : activity_present_runtime(activity);
}

/* Returns the team, to be handed to its threads; without one, there is no join. */
struct team *activity_fork(struct activity *activity, const struct site *site,
                           const struct runtime *runtime, size_t most_threads);
void activity_join(struct activity *activity);

/* `size` matters only for thread 0, which is the opener. */
void activity_share_begin(struct activity *activity, struct team *team, size_t number, size_t size);
void activity_share_end(struct activity *activity);

/* The team whose share is the innermost activity, or NULL. */
const struct team *activity_sharing_team(const struct activity *activity);

/* A wait directly inside another is the same one, told twice. */
void activity_wait_begin(struct activity *activity, const struct site *site);
void activity_wait_end(struct activity *activity);

/* A wait that ends now, and that was not known to be one when it began. */
void activity_wait_since(struct activity *activity, const struct site *site, uint64_t ticks);

/* The two identities are the caller's own, and may be NULL. */
struct task_run {
    const struct site *site;
    const void *identity, *interrupted;
    bool is_continued; /* an earlier part of it has been counted as its call */
};

void activity_task_begin(struct activity *activity, struct task_run run);
void activity_task_end(struct activity *activity);

/* The task that is the innermost activity, or NULL. */
const struct task_run *activity_task(const struct activity *activity);

#endif
