#include "findings/gaps.h"

#include <stdarg.h>
#include <stdio.h>

/* A shorter run is mostly start-up, and has too few samples. */
static const double SHORTEST_SECONDS = 0.25;

PRINTF_LIKE(3)
static void add(struct verdict *verdict, const char *what, const char *format, ...)
{
    struct gap *gap = &verdict->gaps[verdict->gap_count++];
    va_list arguments;
    gap->what = what;
    va_start(arguments, format);
    vsnprintf(gap->why, sizeof gap->why, format, arguments);
    va_end(arguments);
}

static void list_of_code(struct verdict *verdict)
{
    const struct findings *findings = verdict->findings;
    const struct survey *survey = &findings->survey;
    const struct spots *spots = &survey->spots;
    double computing = survey->uses[USE_COMPUTE], in_known_loops = 0;
    for (size_t i = 0; i < findings->loops.count; i++)
        in_known_loops +=
            *findings->loops.items[i].optimisation ? findings->loops.items[i].amount : 0;
    if (computing < 0.1 * survey_total(survey))
        return;
    if (!findings->loops.total)
        add(verdict, "Loops and optimisation", "%s",
            *findings->usage.no_profile.message ? findings->usage.no_profile.message
                                                : "the run has no samples; use likwid-analyze");
    else if (!spots->has_own_lines)
        add(verdict, "Source lines and optimisation",
            "the hot code has no debugging data; compile it with -g");
    else if (spots->optimised + spots->unoptimised + in_known_loops == 0)
        add(verdict, "Optimisation",
            "the compiler has not recorded its flags; give Clang -grecord-command-line");
    if (*findings->loops.missing.message)
        add(verdict, "Loops", "%s", findings->loops.missing.message);
}

static void list_of_counters(struct verdict *verdict)
{
    const struct usage *usage = &verdict->findings->usage;
    if (!usage->ranks)
        add(verdict, "Page faults, placement and hardware counters",
            "likwid-analyze measures them, in a run that it sees to its end");
    else if (isnan(usage->migrations))
        add(verdict, "Migrations", "this kernel does not tell them");
    if (*usage->no_core_counters.message)
        add(verdict, "Memory and branches", "%s", usage->no_core_counters.message);
    else if (*usage->no_socket_counters.message)
        add(verdict, "Bandwidth and energy", "%s", usage->no_socket_counters.message);
    if (*usage->no_top_down.message)
        add(verdict, "Top-down shares", "%s", usage->no_top_down.message);
    if (!isnan(counted_figure(&verdict->findings->counted, COUNTED_CACHE_MISSES)) &&
        !verdict->result->ceiling_count)
        add(verdict, "The machine's limits",
            "save them with likwid-bench --roofline --save FILE, and add --ceilings FILE");
}

bool verdict_list_gaps(struct verdict *verdict)
{
    const struct findings *findings = verdict->findings;
    const struct survey *survey = &findings->survey;
    const struct result *result = verdict->result;
    int expected =
        result->expected_ranks > result->run.size ? result->expected_ranks : result->run.size;
    if (!survey->ranks) {
        add(verdict, "All causes", "%s",
            *findings->usage.no_profile.message
                ? findings->usage.no_profile.message
                : "the input has no profile with wall time; use likwid-analyze");
        return false;
    }
    if (survey->elapsed < SHORTEST_SECONDS) {
        add(verdict, "All causes",
            "the run is too short to judge; let it work for a second or more");
        return false;
    }
    if (survey->ranks < expected)
        add(verdict, "Missing ranks",
            "only %d of %d left a result; put likwid-analyze next to the launcher, in a folder "
            "that all hosts share",
            survey->ranks, expected);
    if (findings->unfinished_ranks)
        add(verdict, "The rest of the run", "it was killed, and this is what it did until then");
    if (survey->has_unseen_openmp)
        add(verdict, "OpenMP", "its runtime could not be measured; link with the shared one");
    list_of_code(verdict);
    list_of_counters(verdict);
    return true;
}
