#include "base/command.h"
#include "base/number.h"
#include "base/sysfs.h"
#include "topology/expression.h"
#include "topology/load.h"
#include "tuning/change.h"
#include "tuning/cpufreq.h"
#include "tuning/knob.h"
#include "tuning/uncore.h"

#include <stdlib.h>
#include <string.h>

struct arguments {
    const char *cpus;
    bool governors, steps, settings;
    const char *both, *min, *max, *uncore_min, *uncore_max;
    long turbo;
    struct clock_change change;
};

static int parse_clock(const char *text, long *khz, struct error *err)
{
    enum { MOST_GHZ = 20 };
    double ghz;
    if (!text)
        return 0;
    if (number_parse_real(text, &ghz, err) < 0 || ghz < 1e-6 || ghz > MOST_GHZ)
        return error_set(err, "'%.80s' is not a clock in GHz, such as 2.4", text);
    *khz = (long)(ghz * 1e6 + 0.5);
    return 0;
}

static int parse_change(struct arguments *given, struct error *err)
{
    struct clock_change *change = &given->change;
    if (given->turbo > 1)
        return error_set(err, "-t takes 0 or 1");
    change->turbo = (int)given->turbo;
    bool failed = parse_clock(given->both, &change->core.min, err) < 0 ||
                  parse_clock(given->both, &change->core.max, err) < 0 ||
                  parse_clock(given->min, &change->core.min, err) < 0 ||
                  parse_clock(given->max, &change->core.max, err) < 0 ||
                  parse_clock(given->uncore_min, &change->uncore.min, err) < 0 ||
                  parse_clock(given->uncore_max, &change->uncore.max, err) < 0;
    return failed ? -1 : 0;
}

static int show_governors(int cpu, struct error *err)
{
    char text[CPUFREQ_TEXT_SIZE];
    if (cpufreq_text(cpu, CPUFREQ_GOVERNORS, text, err) < 0)
        return -1;
    printf("Available governors:\n%s\n", text);
    return 0;
}

static void show_steps(int cpu)
{
    char text[CPUFREQ_TEXT_SIZE], *end;
    struct error err;
    if (cpufreq_text(cpu, CPUFREQ_STEPS, text, &err) < 0) {
        printf("Minimal CPU frequency %s\n", GIGAHERTZ(cpufreq_clock(cpu, CPUFREQ_LOWEST, &err)));
        printf("Maximal CPU frequency %s\n", GIGAHERTZ(cpufreq_clock(cpu, CPUFREQ_HIGHEST, &err)));
        command_note("this driver has no list of steps; it takes any clock in that range");
        return;
    }
    puts("Available frequencies:");
    long khz;
    for (const char *next = text; (khz = strtol(next, &end, 10)) > 0; next = end)
        printf("%s%s", next == text ? "" : " ", GIGAHERTZ(khz));
    putchar('\n');
}

static void show_core(int cpu)
{
    char governor[CPUFREQ_TEXT_SIZE];
    struct error err;
    int turbo = cpufreq_turbo(cpu, &err);
    printf("HWThread %d: governor %12s min/cur/max %s/%s/%s GHz Turbo %c\n", cpu,
           cpufreq_text(cpu, CPUFREQ_GOVERNOR, governor, &err) < 0 ? "-" : governor,
           GIGAHERTZ(cpufreq_clock(cpu, CPUFREQ_MIN, &err)),
           GIGAHERTZ(cpufreq_clock(cpu, CPUFREQ_CURRENT, &err)),
           GIGAHERTZ(cpufreq_clock(cpu, CPUFREQ_MAX, &err)), "-01"[turbo + 1]);
}

static int show_sockets(const struct topology *topology, const struct cpulist *cpus,
                        struct error *err)
{
    SCOPED(cpulist_clear) struct cpulist sockets = {0};
    if (change_list_sockets(topology, cpus, &sockets, err) < 0)
        return -1;
    for (size_t i = 0; i < sockets.count; i++) {
        SCOPED(uncore_clear) struct uncore uncore = {0};
        if (uncore_open(&uncore, topology, sockets.ids[i], err) < 0) {
            command_note("%s", err->message);
            break;
        }
        printf("%sSocket %d: min/max %s/%s GHz\n", i ? "" : "\nCurrent Uncore frequencies:\n",
               uncore.socket, GIGAHERTZ(uncore_clock(&uncore, UNCORE_MIN, err)),
               GIGAHERTZ(uncore_clock(&uncore, UNCORE_MAX, err)));
    }
    return 0;
}

/* Job scripts print the settings wherever they run, so a machine without any is no error. */
static int show(const struct arguments *given, const struct topology *topology,
                const struct cpulist *cpus, struct error *err)
{
    bool has_driver = cpufreq_check(cpus->ids[0], err) == 0;
    if (!has_driver)
        command_note("%s", err->message);
    if (has_driver && given->governors && show_governors(cpus->ids[0], err) < 0)
        return -1;
    if (has_driver && given->steps)
        show_steps(cpus->ids[0]);
    if (has_driver && given->settings) {
        puts("Current CPU frequencies:");
        for (size_t i = 0; i < cpus->count; i++)
            show_core(cpus->ids[i]);
    }
    if (!change_is_empty(&given->change))
        command_note("nothing was set, since -p, -l and -m only show");
    return given->settings ? show_sockets(topology, cpus, err) : 0;
}

static int set(const struct clock_change *change, const struct topology *topology,
               const struct cpulist *cpus, struct error *err)
{
    char text[CPULIST_BRIEF_SIZE];
    struct strlist notes = {0};
    if (!topology->is_this_system && !sysfs_is_replaced())
        return error_set(err, "cannot set the clocks of a machine that is only described; unset "
                              "HWLOC_XMLFILE and HWLOC_SYNTHETIC to set those of this one");
    int status = change_apply(change, topology, cpus, &notes, err);
    command_notes(&notes);
    if (status == 0 && change->core.reset)
        printf("Reset HWThreads %s\n", cpulist_brief(cpus, text));
    return status;
}

/* Without an expression, all CPUs that may be used, in the order of their numbers. */
static int choose_cpus(const struct topology *topology, const char *expression,
                       struct cpulist *cpus, struct error *err)
{
    struct strlist notes = {0};
    int status =
        expression_resolve(topology, expression ? expression : "N", false, cpus, &notes, err);
    command_notes(&notes);
    if (!expression)
        cpulist_sort(cpus);
    return status;
}

static int run(char **operands, struct arguments *given, struct error *err)
{
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    bool only_shows = given->governors || given->steps || given->settings;
    if (*operands)
        return error_set(err, "unexpected '%.80s' (--help lists the options)", *operands);
    if (parse_change(given, err) < 0)
        return -1;
    if (!only_shows && change_is_empty(&given->change))
        return error_set(err, "nothing to do; -p shows the settings, and --help the options");
    struct topology *topology = topology_load(expression_extras(given->cpus), err);
    int status = topology ? choose_cpus(topology, given->cpus, &cpus, err) : -1;
    if (status == 0)
        status = only_shows ? show(given, topology, &cpus, err)
                            : set(&given->change, topology, &cpus, err);
    topology_free(topology);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments given = {.turbo = -1};
    const struct option_spec options[] = {
        {"-c", OPTION_TEXT, "CPUS", &given.cpus,
         "these CPUs and their sockets; by default, all that may be used"},
        {"-p", OPTION_FLAG, NULL, &given.settings, "show the present settings"},
        {"-l", OPTION_FLAG, NULL, &given.steps, "list the clocks of the first CPU"},
        {"-m", OPTION_FLAG, NULL, &given.governors, "list the governors of the first CPU"},
        {"-g", OPTION_TEXT, "GOVERNOR", &given.change.governor, "set the governor"},
        {"-f, --freq", OPTION_TEXT, "GHZ", &given.both, "fix the clock: set both limits"},
        {"-x, --min", OPTION_TEXT, "GHZ", &given.min, "set the lower limit"},
        {"-y, --max", OPTION_TEXT, "GHZ", &given.max, "set the upper limit"},
        {"-t, --turbo", OPTION_INDEX, "0|1", &given.turbo,
         "turn turbo off or on; most drivers do that for all CPUs"},
        {"--umin", OPTION_TEXT, "GHZ", &given.uncore_min, "set the uncore's lower limit (Intel)"},
        {"--umax", OPTION_TEXT, "GHZ", &given.uncore_max, "set the uncore's upper limit (Intel)"},
        {"-reset", OPTION_FLAG, NULL, &given.change.core.reset,
         "set the widest limits, the governor performance, and turbo off; other options win"},
        {"-ureset", OPTION_FLAG, NULL, &given.change.uncore.reset,
         "give the uncore the limits that the machine started with"},
        {"-V", OPTION_INDEX, "LEVEL", NULL, NULL},
        {0},
    };
    const struct command command = {
        .name = "likwid-setFrequencies",
        .usage = "[-c CPUS] [-p] [-l] [-m]\n"
                 "[-c CPUS] SETTING...",
        .summary = "Show or set the clocks, governor and turbo mode of CPUs.\n"
                   "Anybody may look. Setting writes the kernel's files in /sys, which usually\n"
                   "needs root, and lasts until it is changed or the machine restarts.",
        .options = options,
        .examples = "likwid-setFrequencies -p\n"
                    "  Show the settings of all CPUs.\n"
                    "likwid-setFrequencies -c S0 -f 2.4 -t 0\n"
                    "  Hold the first socket's CPUs at 2.4 GHz.",
    };
    char **operands = command_start(&command, argc, argv);
    struct error err;
    return command_finish(run(operands, &given, &err) < 0 ? command_fail(&err) : EXIT_SUCCESS);
}
