#include "report/compare/comparison.h"

#include "base/keyed.h"
#include "report/digest/ledger.h"
#include "report/digest/presence.h"
#include "result/tau/file.h"

#include <math.h>
#include <stdlib.h>

struct comparison_builder {
    struct comparison *comparison;
    struct keyset texts, regions, changes;
};

static long text_number(struct comparison_builder *builder, const char *text)
{
    return keyset_add(&builder->texts, text, strlen(text));
}

static struct change *find_change(struct comparison_builder *builder,
                                  const struct result_region *region, const char *group,
                                  const char *quantity, size_t instance)
{
    long region_key[] = {text_number(builder, region->name),
                         text_number(builder, basename(region->file)),
                         region->kind == REGION_SAMPLE ? region->line + 1L : 0};
    long key[] = {keyset_add(&builder->regions, region_key, sizeof region_key),
                  text_number(builder, group), text_number(builder, quantity), (long)instance};
    if (region_key[0] < 0 || region_key[1] < 0 || key[0] < 0 || key[1] < 0 || key[2] < 0)
        return NULL;
    struct comparison *comparison = builder->comparison;
    struct change *change =
        KEYED_ELEMENT(&builder->changes, key, comparison->changes, comparison->count);
    if (change && !change->region)
        *change = (struct change){
            region,
            key[0],
            comparison->count,
            group,
            quantity,
            .sides = {{.mean = NAN, .deviation = NAN}, {.mean = NAN, .deviation = NAN}}};
    return change;
}

/*
 * A run that switches groups measures a part of each region's time under each. Where the groups
 * were measured in runs of their own, `share` turns the sum into their mean.
 */
static void observe(struct observation *observation, struct column_summary summary, double share)
{
    if (!observation->present)
        *observation = (struct observation){.present = true, .runs = summary.count};
    if (summary.count < observation->runs)
        observation->runs = summary.count;
    observation->mean += summary.mean * share;
    observation->deviation = hypot(observation->deviation, summary.deviation * share);
}

/* How many earlier columns have the same name: memory channels all count the same event. */
static size_t instance_of(const struct result_group *group, size_t column)
{
    size_t instance = 0;
    for (size_t i = LEDGER_EVENTS; i < column; i++)
        instance += strcmp(ledger_column_name(group, i), ledger_column_name(group, column)) == 0;
    return instance;
}

static int add_column(struct comparison_builder *builder, enum side side,
                      const struct result_region *region, const struct ledger *ledger,
                      enum scope scope, size_t column, double share)
{
    bool of_group = column >= LEDGER_EVENTS;
    struct change *change = find_change(
        builder, region, of_group ? ledger->group->name : "",
        scope == EXCLUSIVE ? "Exclusive time [s]" : ledger_column_name(ledger->group, column),
        instance_of(ledger->group, column));
    if (!change)
        return -1;
    if (column < ledger->first_metric) {
        change->direction = column == LEDGER_TIME ? LESS_IS_BETTER : NEITHER_IS_BETTER;
    } else {
        /* A direction that either side states counts for more than one told from the name. */
        const struct result_metric *metric = &ledger->group->metrics[column - ledger->first_metric];
        if (*metric->words || !change->sides[OLD].present)
            change->direction = metric->meaning.direction;
    }
    observe(&change->sides[side], ledger_summarize(&ledger->runs, scope, column),
            of_group ? 1 : share);
    return 0;
}

static int add_ledger(struct comparison_builder *builder, enum side side,
                      const struct result_region *region, const struct ledger *ledger, double share)
{
    int failed = add_column(builder, side, region, ledger, INCLUSIVE, LEDGER_TIME, share);
    if (!failed && region->kind >= REGION_FUNCTION)
        failed = add_column(builder, side, region, ledger, EXCLUSIVE, LEDGER_TIME, share);
    if (!failed && region->kind != REGION_PROGRAM)
        failed = add_column(builder, side, region, ledger, INCLUSIVE, LEDGER_CALLS, share);
    for (size_t column = ledger->first_metric; !failed && column < ledger->runs.width; column++)
        failed = add_column(builder, side, region, ledger, INCLUSIVE, column, share);
    for (size_t column = LEDGER_EVENTS; !failed && column < ledger->first_metric; column++)
        failed = add_column(builder, side, region, ledger, INCLUSIVE, column, share);
    return failed;
}

static int add_side(struct comparison_builder *builder, enum side side, const struct digest *digest,
                    struct error *err)
{
    SCOPED(presence_clear) struct presence presence = {0};
    if (presence_count(&presence, digest, err) < 0)
        return -1;
    for (size_t i = 0; i < digest->entry_count; i++) {
        const struct entry *entry = &digest->entries[i];
        SCOPED(ledger_clear) struct ledger ledger = {0};
        if (ledger_fill(&ledger, digest, entry, err) < 0)
            return -1;
        double share = entry_weight(entry) * (double)ledger.runs.count /
                       (double)presence.of_region[entry->region];
        if (add_ledger(builder, side, &digest->result->regions[entry->region], &ledger, share) < 0)
            return error_no_memory(err);
    }
    return 0;
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    if (a->region_order != b->region_order)
        return a->region_order < b->region_order ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/*
 * A rank may have left only the profile of the script around its program, or of another job. The
 * shares of whole jobs add up to their number, and no rank has more processes than that.
 */
static bool lacks_mpi_process(const struct digest *digest)
{
    double jobs = 0, rounding = 1e-8;
    int most = 0;
    for (size_t i = 0; i < digest->rank_count; i++) {
        jobs += digest->ranks[i].mpi_jobs;
        most = digest->ranks[i].mpi_processes > most ? digest->ranks[i].mpi_processes : most;
    }
    return fabs(jobs - round(jobs)) > rounding || round(jobs) < most;
}

static void describe_failure(char text[static FAILURE_SIZE], const struct digest *digest)
{
    const struct result_rank *rank = digest->ranks, *end = rank + digest->rank_count;
    const struct result *result = digest->result;
    int ranks =
        result->expected_ranks > result->run.size ? result->expected_ranks : result->run.size;
    while (rank < end && rank->exit_status <= 0 && !rank->is_unfinished && !rank->has_vanished)
        rank++;
    if (rank < end && rank->exit_status > 0)
        snprintf(text, FAILURE_SIZE, "exit status %d", rank->exit_status);
    else if (rank < end && !rank->is_unfinished)
        snprintf(text, FAILURE_SIZE, "its end after exec is unknown");
    /* Files without an identity tell no more than this. */
    else if (rank < end || (!result->run.started && digest->ranks->exit_status == RESULT_NONE &&
                            tau_metadata_value(&digest->metadata, TAU_CUT_SHORT_KEY)))
        snprintf(text, FAILURE_SIZE, "it did not exit normally");
    else if (digest->rank_count < (size_t)ranks * digest->repeats.count ||
             lacks_mpi_process(digest))
        snprintf(text, FAILURE_SIZE, "ranks are missing");
}

int comparison_build(struct comparison *comparison, const struct digest *old,
                     const struct digest *new, struct error *err)
{
    struct comparison_builder builder = {comparison};
    bool failed = add_side(&builder, OLD, old, err) < 0 || add_side(&builder, NEW, new, err) < 0;
    describe_failure(comparison->failures[OLD], old);
    describe_failure(comparison->failures[NEW], new);
    for (size_t i = 0; i < comparison->count; i++)
        comparison->changes[i].run_failed =
            *comparison->failures[OLD] || *comparison->failures[NEW];
    ARRAY_SORT(comparison->changes, comparison->count, compare_changes);
    keyset_clear(&builder.texts);
    keyset_clear(&builder.regions);
    keyset_clear(&builder.changes);
    return failed ? -1 : 0;
}

int comparison_add_size(struct comparison *comparison, const struct digest *old,
                        const struct digest *new, const char *size, struct error *err)
{
    SCOPED(comparison_clear) struct comparison part = {0};
    if (comparison_build(&part, old, new, err) < 0)
        return -1;
    strlist_add(&comparison->sizes, size);
    if (comparison->sizes.failed)
        return error_no_memory(err);
    for (size_t i = 0; i < part.count; i++) {
        part.changes[i].size = comparison->sizes.items[comparison->sizes.count - 1];
        if (ARRAY_PUSH(comparison->changes, comparison->count, part.changes[i]) < 0)
            return error_no_memory(err);
    }
    for (int side = OLD; side < SIDE_COUNT; side++)
        if (*part.failures[side])
            memcpy(comparison->failures[side], part.failures[side], FAILURE_SIZE);
    return 0;
}

void comparison_clear(struct comparison *comparison)
{
    free(comparison->changes);
    strlist_clear(&comparison->sizes);
    *comparison = (struct comparison){0};
}
