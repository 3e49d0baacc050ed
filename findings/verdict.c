#include "findings/verdict.h"

#include "base/array.h"
#include "findings/gaps.h"
#include "findings/rules/rules.h"

#include <string.h>

/* A cause comes before those that its loss could be taken for. */
static rule *const RULES[] = {
    rule_shared_cpu,      rule_migration,     rule_rank_imbalance,   rule_late_sender,
    rule_small_messages,  rule_small_io,      rule_page_faults,      rule_allocations,
    rule_lock_contention, rule_small_regions, rule_thread_imbalance, rule_serial,
    rule_unoptimised,     rule_remote_memory, rule_memory,           rule_branch_misses,
    rule_loops,           rule_idle_cpus};

static int costlier_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->lost != b->lost ? (a->lost < b->lost) - (a->lost > b->lost)
                              : (int)a->kind - (int)b->kind;
}

/* The user may paste it into a shell, so a name that would need quoting is not shown. */
static void name_program(char *text, size_t size, const struct strlist *command)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./";
    const char *name = command->count ? *command->items : "";
    bool is_plain = *name && !name[strspn(name, PLAIN)] && strlen(name) < size - sizeof " ARGS";
    snprintf(text, size, "%s%s", is_plain ? name : "PROGRAM", command->count > 1 ? " ARGS" : "");
}

void verdict_reach(struct verdict *verdict, const struct findings *findings,
                   const struct result *result, const struct waits *waits)
{
    char program[200];
    struct inquiry inquiry = {verdict, findings, &findings->survey,
                              waits,   program,  survey_total(&findings->survey)};
    *verdict = (struct verdict){findings, result};
    /* The command of a job that a script has started is not that of its ranks. */
    name_program(program, sizeof program,
                 result->expected_ranks > result->run.size ? &(struct strlist){0}
                                                           : &result->command);
    verdict->is_judged = verdict_list_gaps(verdict);
    for (size_t i = 0; verdict->is_judged && i < ARRAY_LENGTH(RULES); i++)
        RULES[i](&inquiry);
    qsort(verdict->items, verdict->count, sizeof *verdict->items, costlier_first);
}
