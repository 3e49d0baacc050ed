#include "sampling/probes/run.h"

#include "base/clock.h"
#include "sampling/probes/uprobes.h"

#include <inttypes.h>
#include <sys/resource.h>

enum { ROUND_MILLISECONDS = 20, READER_NICENESS = -10 };

static int open_probes(struct probe_run *run, const struct choice *choice, struct error *err)
{
    struct error refusal;
    if (probe_points_make(&run->points, choice, &run->notes, err) < 0)
        return -1;
    if (uprobes_open(&run->feed, &run->event, &run->points, choice, run->child.pid, &refusal) == 0)
        return 0;
    rings_clear(&run->feed.rings);
    strlist_addf(&run->notes, "%s, so the routines are sampled instead", refusal.message);
    run->sampled = true;
    return 0;
}

int probe_run_prepare(struct probe_run *run, const struct launch *launch,
                      const struct choice *choice, struct record_shelter shelter, bool sample,
                      struct error *err)
{
    run->sampled = sample || !FEED_HAS_REGISTERS;
    run->feed.from_exec = true;
    run->counting = (struct counting){&run->family, &run->points, &run->feed};
    run->samples = (struct sampled_family){choice, &run->feed, shelter};
    if (choice_number_files(choice, &run->feed.spaces, err) < 0 ||
        child_start(&run->child, launch, err) < 0 ||
        (!run->sampled && open_probes(run, choice, err) < 0))
        return -1;
    if (!run->sampled)
        return family_start(&run->family, choice, shelter.roster->rank, run->child.pid, err) < 0
                   ? -1
                   : counting_start(&run->counting, err);
    if (sampled_open(&run->samples, run->child.pid, err) < 0)
        return -1;
    strlist_add(&run->notes, "there are no call counts, and times are estimates of CPU time, "
                             "from one sample every millisecond");
    return 0;
}

static void drain(struct probe_run *run)
{
    if (run->sampled)
        sampled_update(&run->samples);
    else
        feed_drain(&run->feed, &COUNTING_LISTENER, &run->counting);
}

static void review(struct probe_run *run)
{
    if (!run->sampled)
        counting_review(&run->counting, &run->notes);
    if (*run->samples.failure.message)
        strlist_addf(&run->notes, "a process is missing: %s", run->samples.failure.message);
    if (run->feed.lost)
        strlist_addf(&run->notes,
                     "%" PRIu64 " records were lost, because they came faster than they could be "
                     "read: %s",
                     run->feed.lost,
                     run->sampled ? "times are too low"
                                  : "counts are too low and times are wrong; choose fewer "
                                    "routines");
    if (run->feed.throttled)
        strlist_add(&run->notes, "records are missing, because the kernel limited their rate");
}

int probe_run_follow(struct probe_run *run, struct error *err)
{
    /* Where that is allowed, the program's threads do not keep the reader from its buffers. */
    setpriority(PRIO_PROCESS, 0, READER_NICENESS);
    if (child_release(&run->child, err) < 0)
        return -1;
    while (!child_wait(&run->child, clock_nanoseconds(CLOCK_MONOTONIC))) {
        rings_wait(&run->feed.rings, NULL, 0, ROUND_MILLISECONDS);
        drain(run);
    }
    feed_stop(&run->feed);
    drain(run);
    sampled_finish(&run->samples, run->child.status);
    counting_finish(&run->counting, clock_nanoseconds(CLOCK_MONOTONIC));
    family_finish(&run->family, clock_nanoseconds(CLOCK_MONOTONIC));
    review(run);
    return 0;
}

void probe_run_clear(struct probe_run *run)
{
    feed_clear(&run->feed);
    trace_event_remove(&run->event);
    child_finish(&run->child);
    sampled_clear(&run->samples);
    counting_clear(&run->counting);
    family_clear(&run->family);
    probe_points_clear(&run->points);
    strlist_clear(&run->notes);
}
