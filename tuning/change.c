#include "tuning/change.h"

#include "base/array.h"
#include "base/text.h"
#include "tuning/cpufreq.h"
#include "tuning/knob.h"
#include "tuning/uncore.h"

#include <stdio.h>

/* The firmware's nominal clock and the driver's steps are rounded differently. */
enum { BASE_TOLERANCE_KHZ = 50000 };

static bool has_limits(const struct clock_limits *limits)
{
    return limits->min || limits->max || limits->reset;
}

static bool changes_cores(const struct clock_change *change)
{
    return has_limits(&change->core) || change->governor || change->turbo >= 0;
}

bool change_is_empty(const struct clock_change *change)
{
    return !changes_cores(change) && !has_limits(&change->uncore);
}

/* ---- What a request means for one CPU ---- */

struct core_change {
    int cpu;
    long min, max; /* 0 to leave it */
    int turbo;
    char governor[64]; /* "" to leave it */
};

static int choose_governor(struct core_change *core, struct error *err)
{
    char known[CPUFREQ_TEXT_SIZE];
    if (cpufreq_text(core->cpu, CPUFREQ_GOVERNORS, known, err) < 0)
        return -1;
    const char *blank = strrchr(known, ' '), *name = blank ? blank + 1 : known;
    if (text_has_word(known, " ", "performance"))
        name = "performance";
    else if (text_has_word(known, " ", "conservative"))
        name = "conservative";
    snprintf(core->governor, sizeof core->governor, "%.63s", name);
    return 0;
}

/*
 * Some drivers lower the highest clock while turbo is off. A reset takes it from before the switch,
 * so that turbo has room when it is turned on again.
 */
static int plan_core(const struct clock_change *change, int cpu, struct core_change *core,
                     struct error *err)
{
    *core = (struct core_change){cpu, change->core.min, change->core.max, change->turbo};
    if (change->governor)
        snprintf(core->governor, sizeof core->governor, "%.63s", change->governor);
    if (cpufreq_check(cpu, err) < 0)
        return -1;
    if (!change->core.reset)
        return 0;
    if (core->turbo < 0 && cpufreq_turbo(cpu, err) >= 0)
        core->turbo = 0;
    if ((!core->min && (core->min = cpufreq_clock(cpu, CPUFREQ_LOWEST, err)) < 0) ||
        (!core->max && (core->max = cpufreq_clock(cpu, CPUFREQ_HIGHEST, err)) < 0))
        return -1;
    return change->governor ? 0 : choose_governor(core, err);
}

static int check_step(int cpu, long khz, struct error *err)
{
    char steps[CPUFREQ_TEXT_SIZE], wanted[32];
    snprintf(wanted, sizeof wanted, "%ld", khz);
    if (cpufreq_text(cpu, CPUFREQ_STEPS, steps, err) < 0 || text_has_word(steps, " ", wanted) ||
        khz == cpufreq_clock(cpu, CPUFREQ_HIGHEST, err))
        return 0;
    return error_set(err, "CPU %d has no step of %s GHz; -l lists those that it has", cpu,
                     GIGAHERTZ(khz));
}

/* A clock that the user has named. */
static int check_clock(const struct core_change *core, long khz, struct error *err)
{
    int now = cpufreq_turbo(core->cpu, err), turbo = core->turbo < 0 ? now : core->turbo;
    long base = cpufreq_base(core->cpu);
    if (!khz)
        return 0;
    if (turbo == 0 && base && khz > base + BASE_TOLERANCE_KHZ)
        return error_set(err, "%s GHz is above the base clock of CPU %d, %s, so it needs -t 1",
                         GIGAHERTZ(khz), core->cpu, GIGAHERTZ(base));
    bool range_may_grow =
        turbo == 1 && now == 0 && khz > cpufreq_clock(core->cpu, CPUFREQ_HIGHEST, err);
    if (!range_may_grow && cpufreq_check_range(core->cpu, khz, err) < 0)
        return -1;
    return check_step(core->cpu, khz, err);
}

static int check_order(long min, long max, const char *kind, int number, struct error *err)
{
    if (min < 0 || max < 0)
        return -1;
    if (min > max)
        return error_set(err,
                         "%s %d would have a minimum of %s GHz, above its maximum of %s; set "
                         "both",
                         kind, number, GIGAHERTZ(min), GIGAHERTZ(max));
    return 0;
}

static int check_core(const struct clock_change *change, const struct core_change *core,
                      struct error *err)
{
    int cpu = core->cpu;
    long base = cpufreq_base(cpu);
    if (check_clock(core, change->core.min, err) < 0 ||
        check_clock(core, change->core.max, err) < 0)
        return -1;
    if (change->turbo == 1 && change->core.max && change->core.max < base - BASE_TOLERANCE_KHZ)
        return error_set(err,
                         "turbo has no effect below the base clock of CPU %d, %s GHz; raise "
                         "the maximum, or leave out -t 1",
                         cpu, GIGAHERTZ(base));
    if ((core->min || core->max) &&
        check_order(core->min ? core->min : cpufreq_clock(cpu, CPUFREQ_MIN, err),
                    core->max ? core->max : cpufreq_clock(cpu, CPUFREQ_MAX, err), "CPU", cpu,
                    err) < 0)
        return -1;
    bool is_refused = ((change->governor || *core->governor) &&
                       cpufreq_check_governor(cpu, core->governor, err) < 0) ||
                      (core->turbo >= 0 && cpufreq_check_turbo(cpu, core->turbo, err) < 0) ||
                      (core->min && cpufreq_check_limit(cpu, CPUFREQ_MIN, err) < 0) ||
                      (core->max && cpufreq_check_limit(cpu, CPUFREQ_MAX, err) < 0);
    return is_refused ? -1 : 0;
}

/* Older kernels refuse a minimum above the maximum, even for a moment. */
static int set_core_limits(const struct core_change *core, struct error *err)
{
    bool max_first = core->min > cpufreq_clock(core->cpu, CPUFREQ_MAX, err);
    for (int step = 0; step < 2; step++) {
        bool is_max = max_first == (step == 0);
        long khz = is_max ? core->max : core->min;
        if (khz && cpufreq_set_limit(core->cpu, is_max ? CPUFREQ_MAX : CPUFREQ_MIN, khz, err) < 0)
            return -1;
    }
    return 0;
}

/* Returns 1 if it has switched turbo for the whole node. */
static int set_core(const struct clock_change *change, struct core_change *core, struct error *err)
{
    int shared = core->turbo < 0 ? 0 : cpufreq_set_turbo(core->cpu, core->turbo, err);
    if (shared < 0 || (*core->governor && cpufreq_set_governor(core->cpu, core->governor, err) < 0))
        return -1;
    long highest = cpufreq_clock(core->cpu, CPUFREQ_HIGHEST, err);
    if (change->core.reset && !change->core.max && highest > core->max)
        core->max = highest;
    return set_core_limits(core, err) < 0 ? -1 : shared;
}

/* The kernel also heeds the firmware's and the cooling's limits, and does not say so. */
static void note_other_limit(const struct cpulist *cpus, enum cpufreq_clock which, long khz,
                             struct strlist *notes)
{
    int patience = CPUFREQ_PATIENCE;
    for (size_t i = 0; khz && i < cpus->count; i++) {
        long found = cpufreq_await_limit(cpus->ids[i], which, khz, &patience);
        if (found == khz)
            continue;
        strlist_addf(notes, "the kernel keeps the %s of CPU %d at %s GHz, not %s; -p shows all",
                     which == CPUFREQ_MIN ? "minimum" : "maximum", cpus->ids[i], GIGAHERTZ(found),
                     GIGAHERTZ(khz));
        return;
    }
}

/* ---- Sockets ---- */

int change_list_sockets(const struct topology *topology, const struct cpulist *cpus,
                        struct cpulist *sockets, struct error *err)
{
    for (size_t i = 0; i < cpus->count; i++) {
        int socket = topology_cpu(topology, cpus->ids[i])->socket;
        if (cpulist_find(sockets, socket) < 0 && cpulist_add(sockets, socket, err) < 0)
            return -1;
    }
    cpulist_sort(sockets);
    return 0;
}

static long uncore_limit(const struct clock_limits *limits, enum uncore_clock which)
{
    long khz = which == UNCORE_MIN ? limits->min : limits->max;
    return !khz && limits->reset ? UNCORE_INITIAL : khz;
}

static int check_socket(const struct clock_limits *limits, const struct uncore *uncore,
                        struct error *err)
{
    long outcome[UNCORE_MAX + 1];
    for (enum uncore_clock which = UNCORE_MIN; which <= UNCORE_MAX; which++) {
        long khz = uncore_limit(limits, which);
        if (khz && uncore_check_limit(uncore, which, khz, err) < 0)
            return -1;
        outcome[which] = khz == UNCORE_INITIAL ? uncore_initial(uncore, which, err)
                         : khz                 ? khz
                                               : uncore_clock(uncore, which, err);
    }
    return check_order(outcome[UNCORE_MIN], outcome[UNCORE_MAX], "the uncore of socket",
                       uncore->socket, err);
}

static int set_socket(const struct clock_limits *limits, const struct uncore *uncore,
                      struct error *err)
{
    bool max_first = limits->reset || limits->min > uncore_clock(uncore, UNCORE_MAX, err);
    for (int step = 0; step < 2; step++) {
        enum uncore_clock which = max_first == (step == 0) ? UNCORE_MAX : UNCORE_MIN;
        long khz = uncore_limit(limits, which);
        if (khz && uncore_set_limit(uncore, which, khz, err) < 0)
            return -1;
    }
    return 0;
}

static int for_sockets(__typeof__(set_socket) *step, const struct clock_limits *limits,
                       const struct topology *topology, const struct cpulist *cpus,
                       struct error *err)
{
    SCOPED(cpulist_clear) struct cpulist sockets = {0};
    if (has_limits(limits) && change_list_sockets(topology, cpus, &sockets, err) < 0)
        return -1;
    for (size_t i = 0; i < sockets.count; i++) {
        SCOPED(uncore_clear) struct uncore uncore = {0};
        if (uncore_open(&uncore, topology, sockets.ids[i], err) < 0 ||
            step(limits, &uncore, err) < 0)
            return -1;
    }
    return 0;
}

int change_apply(const struct clock_change *change, const struct topology *topology,
                 const struct cpulist *cpus, struct strlist *notes, struct error *err)
{
    size_t count = changes_cores(change) ? cpus->count : 0;
    SCOPED_FREE struct core_change *cores = array_new(count, sizeof *cores);
    if (!cores)
        return error_no_memory(err);
    for (size_t i = 0; i < count; i++)
        if (plan_core(change, cpus->ids[i], &cores[i], err) < 0 ||
            check_core(change, &cores[i], err) < 0)
            return -1;
    if (for_sockets(check_socket, &change->uncore, topology, cpus, err) < 0)
        return -1;

    for (size_t i = 0; i < count; i++) {
        int shared = set_core(change, &cores[i], err);
        if (shared < 0)
            return i ? error_context(err, "the CPUs before CPU %d are set", cores[i].cpu) : -1;
        if (shared && count < topology->cpu_count)
            strlist_addf(notes, "turbo is now %s for all CPUs: the kernel has one switch for them",
                         cores[i].turbo ? "on" : "off");
    }
    note_other_limit(cpus, CPUFREQ_MIN, change->core.min, notes);
    note_other_limit(cpus, CPUFREQ_MAX, change->core.max, notes);
    return for_sockets(set_socket, &change->uncore, topology, cpus, err);
}
