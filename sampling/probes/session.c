#include "sampling/probes/session.h"

#include "base/clock.h"
#include "result/tau/file.h"
#include "sampling/probes/uprobes.h"

#include <inttypes.h>
#include <sys/resource.h>

enum { ROUND_MILLISECONDS = 20, READER_NICENESS = -10 };

static int open_probes(struct session *session, const struct choice *choice, struct error *err)
{
    struct error refusal;
    if (probe_plan_make(&session->plan, choice, &session->notes, err) < 0)
        return -1;
    if (uprobes_open(&session->feed, &session->event, &session->plan, choice, session->child.pid,
                     &refusal) == 0)
        return 0;
    rings_clear(&session->feed.rings);
    strlist_addf(&session->notes, "%s, so the routines are sampled instead", refusal.message);
    session->sampled = true;
    return 0;
}

int session_prepare(struct session *session, const struct launch *launch,
                    const struct choice *choice, int node, bool sample, struct error *err)
{
    session->sampled = sample || !FEED_HAS_REGISTERS;
    session->feed.from_exec = true;
    session->counting = (struct counting){&session->family, &session->plan, &session->feed};
    session->estimating = (struct estimating){&session->family, &session->feed};
    /* Adding the modules first gives each the same number as a file of the feed. */
    for (size_t i = 0; i < choice->module_count; i++)
        if (spaces_file(&session->feed.spaces, choice->modules[i].path) < 0)
            return error_no_memory(err);
    if (child_start(&session->child, launch, err) < 0 ||
        (!session->sampled && open_probes(session, choice, err) < 0))
        return -1;
    if (family_start(&session->family, choice, node, session->child.pid,
                     session->sampled ? TAU_UNCOUNTED_GROUP : "TAU_DEFAULT", err) < 0)
        return -1;
    if (!session->sampled)
        return counting_start(&session->counting, err);
    if (estimating_open(&session->feed, session->child.pid, err) < 0)
        return -1;
    strlist_add(&session->notes, "there are no call counts, and times are estimates of CPU time, "
                                 "from one sample every millisecond");
    return 0;
}

static void drain(struct session *session)
{
    if (session->sampled)
        feed_drain(&session->feed, &ESTIMATING_LISTENER, &session->estimating);
    else
        feed_drain(&session->feed, &COUNTING_LISTENER, &session->counting);
}

static void review(struct session *session)
{
    if (!session->sampled)
        counting_review(&session->counting, &session->notes);
    if (session->feed.lost)
        strlist_addf(&session->notes,
                     "%" PRIu64 " records were lost, because they came faster than they could be "
                     "read: %s",
                     session->feed.lost,
                     session->sampled ? "times are too low"
                                      : "counts are too low and times are wrong; choose fewer "
                                        "routines");
    if (session->feed.throttled)
        strlist_add(&session->notes, "records are missing, because the kernel limited their rate");
}

int session_run(struct session *session, struct error *err)
{
    /* Where that is allowed, the program's threads do not keep the reader from its buffers. */
    setpriority(PRIO_PROCESS, 0, READER_NICENESS);
    if (child_release(&session->child, err) < 0)
        return -1;
    while (!child_wait(&session->child, clock_nanoseconds(CLOCK_MONOTONIC))) {
        rings_wait(&session->feed.rings, NULL, 0, ROUND_MILLISECONDS);
        drain(session);
    }
    feed_stop(&session->feed);
    drain(session);
    family_finish(&session->family, clock_nanoseconds(CLOCK_MONOTONIC));
    review(session);
    return 0;
}

void session_clear(struct session *session)
{
    feed_clear(&session->feed);
    trace_event_remove(&session->event);
    child_finish(&session->child);
    stacks_clear(&session->estimating.stacks);
    counting_clear(&session->counting);
    family_clear(&session->family);
    probe_plan_clear(&session->plan);
    strlist_clear(&session->notes);
}
