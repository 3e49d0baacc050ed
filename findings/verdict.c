#include "findings/verdict.h"

#include "base/array.h"
#include "findings/gaps.h"
#include "findings/rules/rules.h"

#include <string.h>

static const struct {
    const char *key, *title;
} KINDS[FINDING_KIND_COUNT] = {
    [FINDING_SHARED_CPU] = {"shared-cpu", "Threads wait for a CPU"},
    [FINDING_IDLE_CPUS] = {"idle-cpus", "Cores are left idle"},
    [FINDING_MIGRATION] = {"migration", "Threads keep changing CPUs"},
    [FINDING_REMOTE_MEMORY] = {"remote-memory", "Data lies far from its threads"},
    [FINDING_RANK_IMBALANCE] = {"rank-imbalance", "Uneven work between ranks"},
    [FINDING_LATE_SENDER] = {"late-sender", "Ranks wait for late messages"},
    [FINDING_SMALL_MESSAGES] = {"small-messages", "Many small messages"},
    [FINDING_THREAD_IMBALANCE] = {"thread-imbalance", "Uneven work between threads"},
    [FINDING_SERIAL] = {"serial", "Serial code leaves threads idle"},
    [FINDING_LOCK_CONTENTION] = {"lock-contention", "Threads queue for a lock"},
    [FINDING_SMALL_REGIONS] = {"small-regions", "Parallel regions are too short"},
    [FINDING_SMALL_IO] = {"small-io", "Many tiny reads or writes"},
    [FINDING_PAGE_FAULTS] = {"page-faults", "Memory is mapped again and again"},
    [FINDING_ALLOCATIONS] = {"allocations", "Many small allocations"},
    [FINDING_UNOPTIMISED] = {"unoptimised", "Hot code is not optimised"},
    [FINDING_SCALAR_LOOP] = {"scalar-loop", "A hot loop is not vectorised"},
    [FINDING_NARROW_VECTORS] = {"narrow-vectors", "A hot loop uses narrow vectors"},
    [FINDING_DIVIDES] = {"divides", "A hot loop divides"},
    [FINDING_MEMORY_BOUND] = {"memory-bound", "Memory bandwidth is the limit"},
    [FINDING_LATENCY_BOUND] = {"latency-bound", "Scattered accesses wait for memory"},
    [FINDING_BRANCH_MISSES] = {"branch-misses", "Branches are hard to predict"},
};

/* A cause comes before those that its loss could be taken for. */
static rule *const RULES[] = {
    rule_shared_cpu,      rule_migration,     rule_rank_imbalance,   rule_late_sender,
    rule_small_messages,  rule_small_io,      rule_page_faults,      rule_allocations,
    rule_lock_contention, rule_small_regions, rule_thread_imbalance, rule_serial,
    rule_unoptimised,     rule_remote_memory, rule_memory,           rule_branch_misses,
    rule_loops,           rule_idle_cpus};

const char *finding_key(enum finding_kind kind)
{
    return KINDS[kind].key;
}

const char *finding_title(enum finding_kind kind)
{
    return KINDS[kind].title;
}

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
    name_program(program, sizeof program, &result->command);
    verdict->is_judged = verdict_list_gaps(verdict);
    for (size_t i = 0; verdict->is_judged && i < ARRAY_LENGTH(RULES); i++)
        RULES[i](&inquiry);
    qsort(verdict->items, verdict->count, sizeof *verdict->items, costlier_first);
}
