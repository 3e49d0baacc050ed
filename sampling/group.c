#include "sampling/group.h"

#include "base/clock.h"
#include "base/keyed.h"
#include "formula/formula.h"
#include "perfctr/counters/failure.h"
#include "perfctr/events/event_set.h"
#include "result/live/description.h"
#include "result/live/event_format.h"
#include "result/machine.h"
#include "sampling/feed.h"
#include "topology/load.h"

#include <errno.h>
#include <stdio.h>

/*
 * Counts between two samples, for each millisecond of the clock's period. They are far from round
 * numbers, since loops have round lengths: a period that is nearly a multiple hits the same code.
 */
enum {
    USUAL_MICROSECONDS = 1000,
    SOFTWARE_PERIOD = 137,
    TRAFFIC_PERIOD = 173205,
    OTHER_PERIOD = 1128379,
    BUSY_PERIOD = 2718281, /* cycles, instructions and arithmetic */
    LONGEST_MICROSECONDS = 10000000,
};
enum { BUFFER_BYTES = 64 << 10 };

/* The share of a counter's samples, or of the time, that may be missing. */
static const double TOLERATED_GAP = 0.02;

struct sampled_counter {
    struct event_encoding encoding;
    struct feed feed;
    struct samples_counter *entry;
    uint64_t samples, unstored;
    bool is_overrun;
};

struct sampled_term {
    size_t group;
    struct samples_term *entry;
};

/* ---- Periods ---- */

/* A prime shares no factor with the length of a shorter loop. */
static uint64_t next_prime(uint64_t number)
{
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) {
            number++;
            divisor = 1;
        }
    return number;
}

static uint64_t hardware_period(const struct result *result, int32_t number, size_t event)
{
    const struct result_group *group = &result->groups[number];
    if (group->events[event].role == ROLE_INSTRUCTIONS || group->events[event].role == ROLE_CYCLES)
        return BUSY_PERIOD;
    for (size_t i = 0; i < group->metric_count; i++) {
        enum meaning_role role = group->metrics[i].meaning.role;
        if (!formula_uses_counter(result_formula(result, number, i), event))
            continue;
        if (role == ROLE_FLOP_RATE || role == ROLE_CLOCK)
            return BUSY_PERIOD;
        if (role == ROLE_BANDWIDTH || role == ROLE_VOLUME)
            return TRAFFIC_PERIOD;
    }
    return OTHER_PERIOD;
}

static uint64_t period_of(const struct sampled_groups *groups,
                          const struct event_encoding *encoding, uint64_t hardware)
{
    bool is_software = encoding->type == PERF_TYPE_SOFTWARE;
    if (is_software && encoding->config <= PERF_COUNT_SW_TASK_CLOCK)
        return next_prime(groups->microseconds * 1000);
    uint64_t period =
        (is_software ? SOFTWARE_PERIOD : hardware) * groups->microseconds / USUAL_MICROSECONDS;
    return next_prime(period ? period : 1);
}

/* ---- Opening ---- */

/* The kernel raises these in its own mode, so without that mode they never happen. */
static bool needs_kernel(const struct event_encoding *encoding)
{
    return encoding->exclude_user || (encoding->type == PERF_TYPE_SOFTWARE &&
                                      (encoding->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                       encoding->config == PERF_COUNT_SW_CPU_MIGRATIONS));
}

/* Returns an errno value, or 0. */
static int open_everywhere(struct sampled_counter *counter, struct perf_event_attr attr,
                           const struct sampled_process *process)
{
    for (size_t i = 0; i < process->task_count; i++)
        for (int cpu = 0, limit = rings_cpu_limit(); cpu < limit; cpu++)
            if (encoding_has_cpu(&counter->encoding, cpu) &&
                feed_open(&counter->feed, attr, process->tasks[i].tid, cpu, FEED_THREADS_ONLY) <
                    0 &&
                errno != ESRCH) {
                int failure = errno;
                feed_clear(&counter->feed);
                return failure;
            }
    return counter->feed.rings.count ? 0 : ENODEV;
}

static int open_counter(struct sampled_counter *counter, uint64_t period,
                        const struct sampled_process *process, struct error *err)
{
    struct perf_event_attr attr = encoding_attr(&counter->encoding);
    char cause[COUNTER_FAILURE_SIZE];
    attr.sample_period = period;
    int failure = open_everywhere(counter, attr, process);
    if ((failure == EACCES || failure == EPERM) && !needs_kernel(&counter->encoding)) {
        attr.exclude_kernel = attr.exclude_hv = true;
        failure = open_everywhere(counter, attr, process);
    }
    if (failure == EOPNOTSUPP || failure == EINVAL)
        return error_set(err, "its counter cannot be sampled here");
    if (failure) {
        counter_failure_text(cause, failure,
                             attr.exclude_kernel ? COUNTER_ACCESS_USER : COUNTER_ACCESS_KERNEL);
        return error_set(err, "%s", cause);
    }
    if (rings_map(&counter->feed.rings, BUFFER_BYTES, err) < 0)
        return -1;
    struct samples_counter blank = {.period = period, .coverage = 1};
    counter->entry = STORE_APPEND(process->store, SAMPLES_COUNTER, blank);
    return counter->entry ? 0 : error_set(err, "there is no room for its samples");
}

static bool count_the_same(const struct event_encoding *a, const struct event_encoding *b)
{
    if (encoding_is_task_clock(a) && encoding_is_task_clock(b))
        return true;
    return a->type == b->type && a->config == b->config && a->config1 == b->config1 &&
           a->config2 == b->config2 && a->exclude_user == b->exclude_user &&
           a->exclude_kernel == b->exclude_kernel;
}

/* The number of the counter, which is opened if it is new; or -1. */
static long counter_for(struct sampled_groups *groups, const struct event_encoding *encoding,
                        uint64_t hardware, struct error *err)
{
    for (size_t i = 0; i < groups->counter_count; i++)
        if (count_the_same(&groups->counters[i].encoding, encoding))
            return (long)i;
    struct sampled_counter *counter = ARRAY_APPEND(groups->counters, groups->counter_count);
    if (!counter)
        return error_no_memory(err);
    counter->encoding = *encoding;
    if (open_counter(counter, period_of(groups, encoding, hardware), &groups->process, err) == 0)
        return (long)groups->counter_count - 1;
    feed_clear(&counter->feed);
    groups->counter_count--;
    return -1;
}

/* A group's terms, which are stored after its description. */
struct draft {
    struct samples_term *terms;
    size_t count;
};

static int add_event(struct sampled_groups *groups, struct draft *draft, const struct event *event,
                     int32_t number, uint64_t hardware, struct error *err)
{
    /* Registers such as APERF raise no interrupt. */
    bool takes_other = event->has_alternative;
    const struct event_encoding *encodings = takes_other ? &event->alternative : event->encodings;
    size_t count = takes_other ? 1 : event->encoding_count;
    if (event->scope != EVENT_THREAD)
        return error_set(err, "it counts for a whole socket, cache or core, so it has no samples");
    if (!takes_other && (event->status != EVENT_OK || !count))
        return error_set(err, "%s", *event->reason ? event->reason : "it counts nothing");
    if (event->share_of || encodings->flags & (ENCODING_SLOTS | ENCODING_TOPDOWN))
        return error_set(err, "top-down slots cannot be sampled");
    for (size_t i = 0; i < count; i++) {
        long counter = counter_for(groups, &encodings[i], hardware, err);
        struct samples_term term = {
            .event = number, .counter = (int32_t)counter, .scale = encodings[i].scale};
        if (counter < 0)
            return -1;
        if (ARRAY_PUSH(draft->terms, draft->count, term) < 0)
            return error_no_memory(err);
    }
    return 0;
}

static bool store_group(struct sampled_groups *groups, const char *text, const struct draft *draft)
{
    struct store *store = groups->process.store;
    size_t first = groups->term_count;
    if (!text || !store_append(store, SAMPLES_GROUP, text, strlen(text) + 1))
        return false;
    for (size_t i = 0; i < draft->count; i++) {
        struct sampled_term term = {first, STORE_APPEND(store, SAMPLES_TERM, draft->terms[i])};
        if (!term.entry || ARRAY_PUSH(groups->terms, groups->term_count, term) < 0)
            return false;
    }
    return true;
}

static int add_set(struct sampled_groups *groups, const struct event_set *set,
                   struct result *result, struct error *err)
{
    struct described_group group = {event_set_define(set, result, err)};
    struct draft draft = {0};
    struct samples_term time = {.event = LIVE_NONE, .scale = 1.0 / NANOSECONDS_PER_SECOND};
    if (group.number < 0)
        return -1;
    bool is_whole = ARRAY_PUSH(draft.terms, draft.count, time) == 0;
    for (size_t i = 0; i < set->event_count; i++) {
        struct error reason;
        size_t former = draft.count;
        bool failed = add_event(groups, &draft, &set->events[i], (int32_t)i,
                                hardware_period(result, group.number, i), &reason) < 0;
        draft.count = failed ? former : draft.count;
        is_whole &= strlist_add(&group.reasons, failed ? reason.message : "") == 0;
    }
    SCOPED_FREE char *text =
        is_whole
            ? description_write(&(struct description){.groups = &group, .group_count = 1}, result)
            : NULL;
    is_whole = store_group(groups, text, &draft);
    free(draft.terms);
    strlist_clear(&group.reasons);
    return is_whole ? 0 : error_set(err, "there is no room for its samples");
}

static int add_sets(struct sampled_groups *groups, const char *arguments, struct result *result,
                    struct error *err)
{
    SCOPED(strlist_clear) struct strlist list = {0};
    struct topology *topology = topology_load(0, err);
    int status = topology && result_add_machine(result, topology, err) >= 0 ? 0 : -1;
    topology_free(topology);
    strlist_split(&list, arguments, "|");
    for (size_t i = 0; status == 0 && i < list.count; i++) {
        struct event_target target = {result->machines->architecture, result->machines->clock_hz};
        struct event_set *set = event_set_resolve(&target, list.items[i], err);
        status = set ? add_set(groups, set, result, err) : -1;
        event_set_free(set);
    }
    return status;
}

int groups_start(struct sampled_groups *groups, const struct sampled_process *process,
                 const char *arguments, uint64_t microseconds, struct error *err)
{
    struct event_encoding clock = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK};
    memset(clock.cpus, 0xff, sizeof clock.cpus);
    groups->process = *process;
    groups->microseconds = !microseconds                         ? USUAL_MICROSECONDS
                           : microseconds > LONGEST_MICROSECONDS ? LONGEST_MICROSECONDS
                                                                 : microseconds;
    struct result *result = result_new();
    struct error cause;
    int status = result ? 0 : error_no_memory(&cause);
    if (status == 0)
        status = counter_for(groups, &clock, 0, &cause) < 0
                     ? -1
                     : add_sets(groups, arguments, result, &cause);
    result_free(result);
    if (!groups->term_count)
        groups_clear(groups);
    for (size_t i = 0; i < groups->counter_count; i++)
        rings_control(&groups->counters[i].feed.rings, PERF_EVENT_IOC_ENABLE, NULL);
    return status < 0 ? error_set(err, "the group is not sampled: %s", cause.message) : 0;
}

/* ---- Samples ---- */

struct delivery {
    struct sampled_groups *groups;
    int32_t counter;
};

static void on_sample(void *context, const struct sample *sample)
{
    const struct delivery *delivery = context;
    struct sampled_groups *groups = delivery->groups;
    const struct sampled_process *process = &groups->process;
    struct sampled_counter *counter = &groups->counters[delivery->counter];
    struct site site;
    if (sample->task.pid != process->pid)
        return;
    struct samples_hits blank = {.spot = {delivery->counter, LIVE_NONE}};
    if (spaces_find(process->spaces, process->pid, sample->state.pc, &site) &&
        store_add_objects(process->store, process->spaces))
        blank.spot = (struct samples_spot){delivery->counter, (int32_t)site.file, site.offset};
    struct samples_hits **hits =
        KEYED_ELEMENT(&groups->spots, blank.spot, groups->hits, groups->hit_count);
    if (hits && !*hits)
        *hits = STORE_APPEND(process->store, SAMPLES_HITS, blank);
    if (hits && *hits) {
        (*hits)->samples++;
        counter->samples++;
    } else {
        counter->unstored++;
    }
}

/* The clock runs whenever a thread does, so it tells how long the others should have run. */
static void check_counter(struct sampled_counter *counter, const uint64_t *cpu_times, int limit)
{
    uint64_t count = 0, running = 0, wanted = 0;
    for (int cpu = 0; cpu < limit; cpu++) {
        struct rings_totals totals = rings_read(&counter->feed.rings, cpu);
        count += totals.count;
        running += totals.running;
        wanted += encoding_has_cpu(&counter->encoding, cpu) ? cpu_times[cpu] : 0;
    }
    double coverage = wanted ? (double)running / (double)wanted : 1;
    bool takes_turns = counter->encoding.type != PERF_TYPE_SOFTWARE && coverage < 1 - TOLERATED_GAP;
    counter->entry->coverage = takes_turns ? coverage : 1;
    double samples = (double)counter->samples, due = (double)count / (double)counter->entry->period;
    counter->is_overrun =
        (double)(counter->feed.lost + counter->unstored) > TOLERATED_GAP * samples ||
        (counter->feed.throttled &&
         (double)counter->feed.throttled > TOLERATED_GAP * samples / 10 &&
         due > (1 + TOLERATED_GAP) * samples);
}

static bool are_of_one_event(const struct sampled_term *a, const struct sampled_term *b)
{
    return a->group == b->group && a->entry->event == b->entry->event;
}

/* On a hybrid processor, one kind of core may lack an event. */
static bool is_served(const struct sampled_groups *groups, const struct sampled_term *term,
                      const uint64_t *cpu_times, int limit)
{
    uint64_t all = 0, missed = 0;
    for (int cpu = 0; cpu < limit; cpu++) {
        bool found = !cpu_times[cpu];
        for (size_t i = 0; !found && i < groups->term_count; i++)
            found =
                are_of_one_event(term, &groups->terms[i]) &&
                encoding_has_cpu(&groups->counters[groups->terms[i].entry->counter].encoding, cpu);
        all += cpu_times[cpu];
        missed += found ? 0 : cpu_times[cpu];
    }
    return (double)missed <= TOLERATED_GAP * (double)all;
}

static void check_all(struct sampled_groups *groups)
{
    int limit = rings_cpu_limit();
    uint64_t cpu_times[limit];
    for (int cpu = 0; cpu < limit; cpu++)
        cpu_times[cpu] = rings_read(&groups->counters->feed.rings, cpu).running;
    for (size_t i = 0; i < groups->counter_count; i++)
        check_counter(&groups->counters[i], cpu_times, limit);
    for (struct sampled_term *term = groups->terms; term < groups->terms + groups->term_count;
         term++)
        term->entry->fault = groups->counters[term->entry->counter].is_overrun ? SAMPLES_OVERRUN
                             : is_served(groups, term, cpu_times, limit)       ? SAMPLES_SOUND
                                                                               : SAMPLES_UNSERVED;
}

void groups_update(struct sampled_groups *groups, bool is_wanted)
{
    /* These events report nothing but their samples. */
    static const struct feed_listener listener = {.sample = on_sample};
    for (size_t i = 0; i < groups->counter_count; i++)
        feed_drain(&groups->counters[i].feed, &listener, &(struct delivery){groups, (int32_t)i});
    /* Reading a counter interrupts its thread. */
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    if (groups->counter_count && (is_wanted || now - groups->checked > NANOSECONDS_PER_SECOND)) {
        check_all(groups);
        groups->checked = now;
    }
}

void groups_clear(struct sampled_groups *groups)
{
    for (size_t i = 0; i < groups->counter_count; i++)
        feed_clear(&groups->counters[i].feed);
    free(groups->counters);
    free(groups->terms);
    free(groups->hits);
    keyset_clear(&groups->spots);
    *groups = (struct sampled_groups){0};
}
