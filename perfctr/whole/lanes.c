#include "perfctr/whole/lanes.h"

#include "base/array.h"
#include "base/folder.h"
#include "perfctr/counters/group.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Two counters' clocks differ a little. Real multiplexing takes away far more than this share. */
enum { CLOCK_SLACK_DIVISOR = 100 };
enum { STRAY_DIVISOR = 20, LEAST_STRAY_NANOSECONDS = 10000000 };

/* One kernel group of one thread on one CPU. It has no counters if it could not be opened. */
struct lane {
    struct counter_group group;
    uint64_t now[COUNTER_BLOCK_MAX], before[COUNTER_BLOCK_MAX];
    uint64_t missed;  /* nanoseconds for which it had to wait for the PMU */
    uint64_t history; /* the slots that its top-down shares stand for */
    bool was_reset;   /* the latest read has reset those shares */
    /* Only in a witness, with top-down: its length counts context switches without privilege. */
    const volatile struct perf_event_mmap_page *switch_log;
    uint64_t logged, new_switches; /* its bytes so far; the switches since the last collection */
};

/* The lanes of one thread and bundle, one for each column. */
static struct lane *family_of(const struct lanes *lanes, size_t thread, size_t bundle)
{
    return lanes->all +
           (thread * (lanes->plan->own_bundles + 1) + bundle) * site_column_count(lanes->site);
}

static struct lane *witnesses_of(const struct lanes *lanes, size_t thread)
{
    return family_of(lanes, thread, lanes->plan->own_bundles);
}

static const struct event_encoding *leader_of(const struct lanes *lanes, size_t bundle)
{
    return plan_counters(lanes->plan, plan_bundle(lanes->plan, bundle));
}

static bool is_topdown(const struct lanes *lanes, size_t bundle)
{
    return bundle < lanes->plan->own_bundles &&
           plan_bundle(lanes->plan, bundle)->counters.count > 1 &&
           leader_of(lanes, bundle)[1].flags & ENCODING_TOPDOWN;
}

static bool has_topdown(const struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->plan->own_bundles; i++)
        if (is_topdown(lanes, i))
            return true;
    return false;
}

static bool follows_threads(const struct lanes *lanes)
{
    return lanes->site->pid != COUNTER_EVERYTHING;
}

static bool needs_witnesses(const struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->plan->own_bundles; i++)
        if (leader_of(lanes, i)->type != PERF_TYPE_SOFTWARE)
            return follows_threads(lanes) && !lanes->site->pooled;
    return false;
}

static void fail_lane(const struct lanes *lanes, size_t bundle, size_t column, int failure)
{
    const struct plan_bundle *planned = plan_bundle(lanes->plan, bundle);
    place_fail_sources(lanes->columns[column].sources, lanes->columns[column].source_count,
                       planned->word, BLOCK_COUNTS + planned->counters.count, failure);
}

/* ---- Opening ---- */

int lanes_prepare(struct lanes *lanes, struct error *err)
{
    const struct counter_site *site = lanes->site;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)site->pid);
    SCOPED(strlist_clear) struct strlist ids = {0};
    if (site->pid <= 0 || site->on_exec || folder_list(&ids, path, "*") < 0)
        strlist_addf(&ids, "%d", (int)site->pid);
    if (ids.failed || !(lanes->threads = array_new(ids.count, sizeof *lanes->threads)))
        return error_no_memory(err);
    for (size_t i = 0; i < ids.count; i++)
        lanes->threads[lanes->thread_count++] = (pid_t)strtol(ids.items[i], NULL, 10);
    return 0;
}

size_t lanes_descriptor_count(const struct lanes *lanes)
{
    size_t count = 0;
    for (size_t column = 0; column < site_column_count(lanes->site); column++) {
        count += needs_witnesses(lanes);
        for (size_t i = 0; i < lanes->plan->own_bundles; i++)
            if (place_has_bundle(lanes->plan, &lanes->columns[column].place, i))
                count += plan_bundle(lanes->plan, i)->counters.count;
    }
    return count * lanes->thread_count;
}

static size_t log_size(void)
{
    return 2 * (size_t)getpagesize();
}

/* The log is mapped for reading alone, so the kernel overwrites it. Only its length is used. */
static void open_witness(const struct lanes *lanes, struct lane *witness,
                         struct counter_target target)
{
    target.logs_switches = has_topdown(lanes);
    if (counter_group_open(&witness->group, &COUNTER_DUMMY, 1, &target) || !target.logs_switches)
        return;
    void *log = mmap(NULL, log_size(), PROT_READ, MAP_SHARED, witness->group.fds[0], 0);
    witness->switch_log = log == MAP_FAILED ? NULL : log;
}

static void open_column(const struct lanes *lanes, size_t thread, size_t column)
{
    const struct plan_place *place = &lanes->columns[column].place;
    struct counter_target target = {.pid = lanes->threads[thread],
                                    .cpu = place->cpu,
                                    .inherit = follows_threads(lanes),
                                    .on_exec = follows_threads(lanes) && lanes->site->on_exec,
                                    .flags = lanes->site->flags};
    if (needs_witnesses(lanes))
        open_witness(lanes, &witnesses_of(lanes, thread)[column], target);
    for (size_t i = 0; i < lanes->plan->own_bundles; i++) {
        const struct plan_bundle *bundle = plan_bundle(lanes->plan, i);
        if (!place_has_bundle(lanes->plan, place, i))
            continue;
        target.pinned = bundle->pinned;
        int failure = counter_group_open(&family_of(lanes, thread, i)[column].group,
                                         leader_of(lanes, i), bundle->counters.count, &target);
        /* One of several threads may have just ended. */
        if (failure && (failure != ESRCH || lanes->thread_count == 1))
            fail_lane(lanes, i, column, failure);
    }
}

static size_t lane_count(const struct lanes *lanes)
{
    return lanes->thread_count * (lanes->plan->own_bundles + 1) * site_column_count(lanes->site);
}

int lanes_open(struct lanes *lanes, struct error *err)
{
    if (!(lanes->all = calloc(lane_count(lanes) + 1, sizeof *lanes->all)))
        return error_no_memory(err);
    for (size_t thread = 0; thread < lanes->thread_count; thread++)
        for (size_t column = 0; column < site_column_count(lanes->site); column++)
            open_column(lanes, thread, column);
    return 0;
}

/* A witness starts after its groups and stops before them, so it never shows a false wait. */
void lanes_enable(struct lanes *lanes, bool enable)
{
    bool left_to_exec = follows_threads(lanes) && lanes->site->on_exec && !lanes->started;
    lanes->started = true;
    for (size_t i = 0, count = lane_count(lanes); i < count && !left_to_exec; i++)
        counter_group_enable(&lanes->all[enable ? i : count - 1 - i].group, enable);
}

void lanes_close(struct lanes *lanes)
{
    for (size_t i = 0; lanes->all && i < lane_count(lanes); i++) {
        if (lanes->all[i].switch_log)
            munmap((void *)lanes->all[i].switch_log, log_size());
        counter_group_close(&lanes->all[i].group);
    }
    free(lanes->all);
    free(lanes->threads);
    *lanes = (struct lanes){0};
}

/* ---- Reading ---- */

static uint64_t excess(uint64_t value, uint64_t base)
{
    return value > base ? value - base : 0;
}

/* The kernel resets the shares only if the group is running, which a second read shows. */
static int read_lane(struct lane *lane, bool topdown)
{
    int failure = counter_group_read(&lane->group, lane->now);
    uint64_t running = lane->now[BLOCK_RUNNING];
    if (failure || !topdown)
        return failure;
    failure = counter_group_read(&lane->group, lane->now);
    lane->was_reset = lane->now[BLOCK_RUNNING] > running;
    return failure;
}

/* Switches do not affect a whole CPU's counters. For a thread without a log, assume the worst. */
static void note_switches(const struct lanes *lanes, struct lane *witness)
{
    enum { BYTES_PER_SWITCH = 2 * sizeof(struct perf_event_header) };
    uint64_t logged = witness->switch_log ? witness->switch_log->data_head : 0;
    witness->new_switches = witness->switch_log || !follows_threads(lanes)
                                ? (logged - witness->logged) / BYTES_PER_SWITCH
                                : UINT64_MAX;
    witness->logged += witness->new_switches * BYTES_PER_SWITCH;
}

static void read_column(const struct lanes *lanes, size_t column)
{
    for (size_t thread = 0; thread < lanes->thread_count; thread++) {
        note_switches(lanes, &witnesses_of(lanes, thread)[column]);
        for (size_t bundle = lanes->plan->own_bundles + 1; bundle-- > 0;) {
            struct lane *lane = &family_of(lanes, thread, bundle)[column];
            int failure = lane->group.count ? read_lane(lane, is_topdown(lanes, bundle)) : 0;
            if (failure && bundle < lanes->plan->own_bundles)
                fail_lane(lanes, bundle, column, failure);
        }
    }
}

bool lanes_can_reset_topdown(const struct lanes *lanes)
{
    cpu_mask allowed;
    return has_topdown(lanes) && (!follows_threads(lanes) || !lanes->site->in_tool ||
                                  (sched_getaffinity(0, sizeof allowed, allowed) == 0 &&
                                   CPU_COUNT_S(sizeof allowed, allowed) > 1));
}

/* The program's thread on the tool's own CPU is not running, so it is read from another. */
static void read_from_elsewhere(const struct lanes *lanes, size_t column)
{
    cpu_mask allowed, others;
    bool moved = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    memcpy(others, allowed, sizeof others);
    CPU_CLR_S((size_t)lanes->site->cpus[column], sizeof others, others);
    moved = moved && sched_setaffinity(0, sizeof others, others) == 0;
    read_column(lanes, column);
    if (moved)
        sched_setaffinity(0, sizeof allowed, allowed);
}

/*
 * How long the lane has waited for the PMU so far. For a thread, each of two bounds can be too
 * high: the time that no lane ran includes CPUs outside the list, and the witness keeps running
 * while an exiting thread's counters are torn down.
 */
static uint64_t missed_so_far(const struct lanes *lanes, size_t bundle, const struct lane *lane,
                              const struct lane *witness, uint64_t family_running)
{
    if (!follows_threads(lanes) || lanes->site->pooled)
        return excess(lane->now[BLOCK_ENABLED], lane->now[BLOCK_RUNNING]);
    if (leader_of(lanes, bundle)->type == PERF_TYPE_SOFTWARE)
        return 0;
    uint64_t nowhere = excess(lane->now[BLOCK_ENABLED], family_running);
    uint64_t here = excess(witness->now[BLOCK_RUNNING], lane->now[BLOCK_RUNNING]);
    return here < nowhere ? here : nowhere;
}

static void count_lane(const struct lanes *lanes, size_t bundle, struct lane *lane,
                       uint64_t missed_in_all, uint64_t switches, struct counter_column *column)
{
    uint64_t *block = column->pending + plan_bundle(lanes->plan, bundle)->word;
    uint64_t running = lane->now[BLOCK_RUNNING] - lane->before[BLOCK_RUNNING];
    uint64_t missed = excess(missed_in_all, lane->missed);
    lane->missed += missed;
    if (follows_threads(lanes) && missed < running / CLOCK_SLACK_DIVISOR)
        missed = 0;
    block[BLOCK_ENABLED] += running + missed;
    block[BLOCK_RUNNING] += running;
    for (size_t i = 0, word = BLOCK_COUNTS; i < lane->group.count; i++, word++)
        block[word] = leader_of(lanes, bundle)[i].flags & ENCODING_SNAPSHOT
                          ? lane->now[word]
                          : block[word] + excess(lane->now[word], lane->before[word]);
    if (is_topdown(lanes, bundle) && running > 0) {
        uint64_t slots = excess(lane->now[BLOCK_COUNTS], lane->before[BLOCK_COUNTS]);
        uint64_t blur = topdown_blur(switches, lane->history, slots);
        block[BLOCK_EXTRA] += lane->history + blur;
        column->blur += blur;
        lane->history = lane->was_reset ? 0 : lane->history + slots;
    }
    memcpy(lane->before, lane->now, sizeof lane->before);
}

static void count_family(const struct lanes *lanes, size_t thread, size_t bundle)
{
    struct lane *family = family_of(lanes, thread, bundle);
    const struct lane *witnesses = witnesses_of(lanes, thread);
    size_t columns = site_column_count(lanes->site);
    uint64_t running = 0;
    for (size_t i = 0; i < columns; i++)
        running += family[i].now[BLOCK_RUNNING];
    for (size_t i = 0; i < columns; i++)
        if (family[i].group.count)
            count_lane(lanes, bundle, &family[i],
                       missed_so_far(lanes, bundle, &family[i], &witnesses[i], running),
                       witnesses[i].new_switches, &lanes->columns[i]);
}

void lanes_collect(struct lanes *lanes)
{
    bool steps_aside = lanes->site->in_tool && follows_threads(lanes) && has_topdown(lanes);
    int own_cpu = steps_aside ? sched_getcpu() : PLAN_NONE;
    long own_column = PLAN_NONE;
    for (size_t i = 0; i < site_column_count(lanes->site); i++)
        if (lanes->site->cpus[i] == own_cpu)
            own_column = (long)i;
        else
            read_column(lanes, i);
    if (own_column != PLAN_NONE)
        read_from_elsewhere(lanes, (size_t)own_column);
    for (size_t thread = 0; thread < lanes->thread_count; thread++)
        for (size_t bundle = 0; bundle < lanes->plan->own_bundles; bundle++)
            count_family(lanes, thread, bundle);
}

bool lanes_never_started(const struct lanes *lanes)
{
    bool any = false;
    for (size_t i = 0; i < lane_count(lanes); i++) {
        if (lanes->all[i].now[BLOCK_ENABLED] > 0)
            return false;
        any |= lanes->all[i].group.count > 0;
    }
    return any && follows_threads(lanes) && lanes->site->on_exec;
}

/* Software events never wait: each is enabled wherever its thread runs, and runs on its own CPU. */
bool lanes_have_strayed(const struct lanes *lanes)
{
    size_t columns = site_column_count(lanes->site);
    uint64_t anywhere = 0, inside = 0;
    for (size_t thread = 0; thread < lanes->thread_count && follows_threads(lanes); thread++) {
        const struct lane *family =
            needs_witnesses(lanes) ? witnesses_of(lanes, thread) : family_of(lanes, thread, 0);
        for (size_t i = 0; i < columns; i++) {
            anywhere += family[i].now[BLOCK_ENABLED] / columns;
            inside += family[i].now[BLOCK_RUNNING];
        }
    }
    uint64_t outside = excess(anywhere, inside);
    return !lanes->site->pooled && outside > LEAST_STRAY_NANOSECONDS &&
           outside > anywhere / STRAY_DIVISOR;
}
