#include "findings/rules/rule.h"

/* Waiting for a CPU stretches a run, and must not hide what else is wrong with it. */
struct finding *rule_report(struct inquiry *inquiry, enum finding_kind kind, double lost)
{
    if (!(lost >= RULE_THRESHOLD * fmax(1 - inquiry->sharing, 0.3)))
        return NULL;
    struct finding *finding = &inquiry->verdict->items[inquiry->verdict->count++];
    *finding = (struct finding){kind, fmin(lost, 0.99), .rank = RESULT_NONE};
    return finding;
}

bool rule_has_found(const struct inquiry *inquiry, enum finding_kind kind)
{
    for (size_t i = 0; i < inquiry->verdict->count; i++)
        if (inquiry->verdict->items[i].kind == kind)
            return true;
    return false;
}

/* `units` grow by a thousand each, and end with NULL. */
static struct figure_text figure_in(double number, const char *const *units)
{
    struct figure_text figure;
    for (; number >= 999.5 && units[1]; units++)
        number /= 1000;
    SAY(figure.text, number < 9.95 && number != round(number) ? "%.1f%s" : "%.0f%s", number,
        *units);
    return figure;
}

struct figure_text figure_of_seconds(double seconds)
{
    return figure_in(seconds * 1e9, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

struct figure_text figure_of_bytes(double bytes)
{
    return figure_in(round(bytes),
                     (const char *const[]){" bytes", " kB", " MB", " GB", " TB", NULL});
}

struct figure_text figure_of_count(double count)
{
    return figure_in(round(count),
                     (const char *const[]){"", " thousand", " million", " billion", NULL});
}

struct call_sums rule_sum_calls(const struct inquiry *inquiry, enum activity activity, double least,
                                double most)
{
    const struct survey *survey = inquiry->survey;
    struct call_sums sums = {0};
    for (const struct surveyed_calls *it = survey->calls; it < survey->calls + survey->call_count;
         it++) {
        double mean = it->seconds / it->calls;
        if (it->activity != activity || !(mean >= least && mean < most))
            continue;
        sums.calls += it->calls;
        sums.seconds += it->seconds;
        sums.held_up += it->held_up;
        if (!sums.longest || it->seconds > sums.longest->seconds)
            sums.longest = it;
    }
    return sums;
}

double rule_waits_for_displaced(const struct inquiry *inquiry)
{
    return inquiry->survey->uses[USE_CPU_WAIT] * fmax(inquiry->survey->team_size - 1, 0);
}

double rule_ranks_wait_for_displaced(const struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    return survey->uses[USE_CPU_WAIT] * survey->ranks / survey->threads * (survey->ranks - 1);
}

bool rule_is_long_wait(const struct waits *waits, const struct wait_cause *cause)
{
    const struct wait_site *site =
        cause->reason.site < 0 ? NULL : &waits->sites[cause->reason.site];
    return site && site->seconds >= BRIEF_MESSAGE * site->calls;
}

double rule_loop_share(const struct inquiry *inquiry, const struct hot_loop *loop)
{
    return loop->amount / inquiry->total;
}

struct spot rule_loop_spot(const struct hot_loop *loop)
{
    return (struct spot){loop->routine, loop->file, (int)loop->numbers[LOOP_LINE]};
}

struct spot rule_dominant_loop(const struct inquiry *inquiry)
{
    const struct hot_loop *loop;
    return hot_loops_list(&inquiry->findings->loops, &loop, 1) &&
                   2 * loop->amount > inquiry->survey->uses[USE_COMPUTE]
               ? rule_loop_spot(loop)
               : (struct spot){0};
}

void rule_say_pinning(const struct inquiry *inquiry, struct finding *finding, size_t cores)
{
    const struct survey *survey = inquiry->survey;
    size_t ranks = (size_t)inquiry->findings->usage.host_ranks;
    char threads[48] = "", last[32] = "";
    if (!ranks || !cores)
        return;
    if (survey->team_size > 0)
        SAY(threads, "OMP_NUM_THREADS=%zu ", cores > ranks ? cores / ranks : 1);
    if (cores > 1)
        SAY(last, "-%zu", cores - 1);
    finding->command_cures = true;
    if (!survey->mpi_ranks)
        SAY(finding->command, "%slikwid-pin -c N:0%s %s", threads, last, inquiry->program);
    else if (survey->team_size > 0 && cores >= ranks)
        SAY(finding->command, "%slikwid-mpirun -np %d -t %zu %s", threads, survey->ranks,
            cores / ranks, inquiry->program);
    else
        SAY(finding->command, "%slikwid-mpirun -np %zu %s", threads,
            cores * (size_t)survey->ranks / ranks, inquiry->program);
}

void rule_say_profiling(const struct inquiry *inquiry, struct finding *finding, const char *options,
                        const char *reader)
{
    char launcher[32] = "";
    if (inquiry->survey->mpi_ranks)
        SAY(launcher, "mpirun -np %d ", inquiry->survey->ranks);
    SAY(finding->command, "%stau_exec %s%s%s; %s", launcher, options, *options ? " " : "",
        inquiry->program, reader);
}

void rule_say_sampling(const struct inquiry *inquiry, struct finding *finding)
{
    rule_say_profiling(inquiry, finding, "-ebs", "likwid-report --findings .");
}

void rule_say_counting(const struct inquiry *inquiry, struct finding *finding, const char *group)
{
    if (inquiry->survey->mpi_ranks)
        SAY(finding->command, "likwid-mpirun -np %d -g %s --sample %s", inquiry->survey->ranks,
            group, inquiry->program);
    else
        SAY(finding->command, "likwid-perfctr -g %s --sample %s", group, inquiry->program);
}
