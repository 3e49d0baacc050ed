#include "report/compare/comparison.h"

#include "base/keyed.h"
#include "report/digest/ledger.h"
#include "report/digest/presence.h"
#include "result/tau/file.h"

#include <math.h>
#include <stdlib.h>

/* A row of either side, and the number that its region has on both. */
struct matched_row {
    uint32_t subject, side, row;
};

struct comparison_part {
    const struct digest *digests[SIDE_COUNT];
    struct presence presences[SIDE_COUNT];
    struct matched_row *rows; /* in the order of their fields */
    size_t row_count;
    const char *size;
    bool run_failed;
};

/* A row whose changes are being added to a walk. */
struct row_adder {
    struct comparison_walk *walk;
    struct change model; /* of a new change */
    enum side side;
    struct ledger runs;
    long double *room;
    double share;
    size_t earlier, last_found; /* how many changes other rows have made; where to search from */
};

static struct change *find_change(struct row_adder *adder, const char *group, const char *quantity,
                                  size_t instance)
{
    struct comparison_walk *walk = adder->walk;
    /* Both sides mostly have the same quantities in the same order. */
    for (size_t i = 0; i < adder->earlier; i++) {
        size_t position = (adder->last_found + i) % adder->earlier;
        struct change *change = &walk->changes[position];
        if (change->instance == instance && strcmp(change->quantity, quantity) == 0 &&
            strcmp(change->group, group) == 0) {
            adder->last_found = position + 1;
            return change;
        }
    }
    adder->model.group = group;
    adder->model.quantity = quantity;
    adder->model.instance = instance;
    return ARRAY_PUSH(walk->changes, walk->count, adder->model) < 0
               ? NULL
               : &walk->changes[walk->count - 1];
}

/*
 * A run that switches groups measures a part of each region's time under each. Where the groups
 * were measured in runs of their own, `share` turns the sum into their mean.
 */
static void observe(struct observation *observation, struct statistics runs, double share)
{
    if (!observation->present)
        *observation = (struct observation){.present = true, .runs = runs.count};
    if (runs.count < observation->runs)
        observation->runs = runs.count;
    observation->mean += (double)runs.mean * share;
    observation->deviation = hypot(observation->deviation, (double)runs.deviation * share);
}

/* How many earlier columns have the same name. A result's equal names have one address. */
static size_t instance_of(const struct result_group *group, size_t column)
{
    const char *name = ledger_column_name(group, column);
    size_t instance = 0;
    for (size_t i = LEDGER_EVENTS; i < column; i++)
        instance += ledger_column_name(group, i) == name;
    return instance;
}

static int add_column(struct row_adder *adder, enum scope scope, size_t column)
{
    const struct result_group *group = adder->runs.group;
    size_t first_metric = ledger_first_metric(&adder->runs);
    bool of_group = column >= LEDGER_EVENTS;
    struct change *change =
        find_change(adder, of_group ? group->name : "",
                    scope == EXCLUSIVE ? "Exclusive time [s]" : ledger_column_name(group, column),
                    instance_of(group, column));
    if (!change)
        return -1;
    if (column < first_metric) {
        change->direction = column == LEDGER_TIME ? LESS_IS_BETTER : NEITHER_IS_BETTER;
    } else {
        /* A direction that either side states counts for more than one told from the name. */
        const struct result_metric *metric = &group->metrics[column - first_metric];
        if (*metric->words || !change->sides[OLD].present)
            change->direction = metric->meaning.direction;
    }
    observe(&change->sides[adder->side],
            ledger_statistics(&adder->runs, scope, column, adder->room),
            of_group ? 1 : adder->share);
    return 0;
}

static int add_columns(struct row_adder *adder, enum region_kind kind)
{
    size_t first_metric = ledger_first_metric(&adder->runs);
    int failed = add_column(adder, INCLUSIVE, LEDGER_TIME);
    if (!failed && kind >= REGION_FUNCTION)
        failed = add_column(adder, EXCLUSIVE, LEDGER_TIME);
    if (!failed && kind != REGION_PROGRAM)
        failed = add_column(adder, INCLUSIVE, LEDGER_CALLS);
    for (size_t column = first_metric; !failed && column < adder->runs.width; column++)
        failed = add_column(adder, INCLUSIVE, column);
    for (size_t column = LEDGER_EVENTS; !failed && column < first_metric; column++)
        failed = add_column(adder, INCLUSIVE, column);
    return failed;
}

/* Returns -1 if memory is short. */
static int add_row(struct comparison_walk *walk, const struct comparison_part *part,
                   const struct matched_row *matched)
{
    const struct digest *digest = part->digests[matched->side];
    const struct summary_row *row = &digest->summary.rows[matched->row];
    const struct result_region *region = &digest->result->regions[row->region];
    const struct observation unseen = {.mean = NAN, .deviation = NAN};
    SCOPED_FREE long double *room = array_new(row->run_count, sizeof *room);
    struct error unsaid;
    struct row_adder adder = {
        walk,
        {region, .sides = {unseen, unseen}, .size = part->size, .run_failed = part->run_failed},
        matched->side,
        ledger_new(digest, matched->row),
        room,
        digest_weight(digest, matched->row) * (double)row->run_count /
            (double)part->presences[matched->side].of_region[row->region],
        walk->count};
    int status = room ? ledger_fill_runs(&adder.runs, digest, matched->row, &unsaid) : -1;
    if (status == 0)
        status = add_columns(&adder, region->kind);
    ledger_clear(&adder.runs);
    return status;
}

const struct change *comparison_next(struct comparison_walk *walk)
{
    const struct comparison *comparison = walk->comparison;
    while (walk->next == walk->count && walk->part < comparison->part_count && !walk->failed) {
        const struct comparison_part *part = &comparison->parts[walk->part];
        walk->next = walk->count = 0;
        for (size_t first = walk->row; walk->row < part->row_count && !walk->failed &&
                                       part->rows[walk->row].subject == part->rows[first].subject;
             walk->row++)
            walk->failed = add_row(walk, part, &part->rows[walk->row]) < 0;
        if (walk->row == part->row_count) {
            walk->part++;
            walk->row = 0;
        }
    }
    return walk->failed || walk->next == walk->count ? NULL : &walk->changes[walk->next++];
}

void comparison_walk_clear(struct comparison_walk *walk)
{
    free(walk->changes);
    *walk = (struct comparison_walk){0};
}

/* The number of a region on both sides; -1 if memory is short. `key` is room to work in. */
static long find_subject(struct keyset *subjects, struct packed *key,
                         const struct result_region *region)
{
    const char *file = basename(region->file);
    key->size = 0;
    pack_bytes(key, region->name, strlen(region->name) + 1);
    pack_bytes(key, file, strlen(file) + 1);
    pack_count(key, region->kind == REGION_SAMPLE ? (uint32_t)region->line + 1ULL : 0);
    return key->failed ? -1 : keyset_add(subjects, key->bytes, key->size);
}

static int compare_rows(const void *left, const void *right)
{
    const struct matched_row *a = left, *b = right;
    if (a->subject != b->subject)
        return a->subject < b->subject ? -1 : 1;
    if (a->side != b->side)
        return a->side < b->side ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static int match_rows(struct comparison_part *part, struct error *err)
{
    SCOPED(keyset_clear) struct keyset subjects = {0};
    SCOPED(packed_clear) struct packed key = {0};
    for (uint32_t side = OLD; side < SIDE_COUNT; side++) {
        const struct digest *digest = part->digests[side];
        if (presence_count(&part->presences[side], digest, err) < 0)
            return -1;
        for (size_t row = 0; row < digest->summary.row_count; row++) {
            long subject = find_subject(&subjects, &key,
                                        &digest->result->regions[digest->summary.rows[row].region]);
            if (subject < 0 || ARRAY_PUSH(part->rows, part->row_count, {subject, side, row}) < 0)
                return error_no_memory(err);
        }
    }
    ARRAY_SORT(part->rows, part->row_count, compare_rows);
    return 0;
}

/*
 * A rank may have left only the profile of the script around its program, or of another job. The
 * shares of whole jobs add up to their number, and no rank has more processes than that.
 */
static bool lacks_mpi_process(const struct lineup *lineup)
{
    static const double ROUNDING = 1e-8;
    double jobs = round(lineup->mpi_jobs);
    return fabs(lineup->mpi_jobs - jobs) > ROUNDING || jobs < lineup->most_mpi_processes;
}

/* Returns whether a run has failed. If none has, the text stays. */
static bool describe_failure(char text[static FAILURE_SIZE], const struct digest *digest)
{
    const struct lineup *lineup = &digest->lineup;
    const struct result *result = digest->result;
    int ranks =
        result->expected_ranks > result->run.size ? result->expected_ranks : result->run.size;
    if (lineup->bad_status > 0)
        snprintf(text, FAILURE_SIZE, "exit status %d", lineup->bad_status);
    else if (lineup->has_bad_rank && !lineup->bad_is_unfinished)
        snprintf(text, FAILURE_SIZE, "its end after exec is unknown");
    /* Files without an identity tell no more than this. */
    else if (lineup->has_bad_rank || (!result->run.started && lineup->first_status == RESULT_NONE &&
                                      tau_metadata_value(&digest->metadata, TAU_CUT_SHORT_KEY)))
        snprintf(text, FAILURE_SIZE, "it did not exit normally");
    else if (lineup->rank_count < (size_t)ranks * lineup->repeats.count ||
             lacks_mpi_process(lineup))
        snprintf(text, FAILURE_SIZE, "ranks are missing");
    else
        return false;
    return true;
}

int comparison_add(struct comparison *comparison, const struct digest *old,
                   const struct digest *new, const char *size, struct error *err)
{
    struct comparison_part *part = ARRAY_APPEND(comparison->parts, comparison->part_count);
    if (!part || (size && strlist_add(&comparison->sizes, size) < 0))
        return error_no_memory(err);
    *part = (struct comparison_part){
        {old, new}, .size = size ? comparison->sizes.items[comparison->sizes.count - 1] : NULL};
    for (int side = OLD; side < SIDE_COUNT; side++)
        part->run_failed |= describe_failure(comparison->failures[side], part->digests[side]);
    comparison->has_repeats |= old->lineup.repeats.count > 1 || new->lineup.repeats.count > 1;
    return match_rows(part, err);
}

void comparison_clear(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->part_count; i++) {
        for (int side = OLD; side < SIDE_COUNT; side++)
            presence_clear(&comparison->parts[i].presences[side]);
        free(comparison->parts[i].rows);
    }
    free(comparison->parts);
    strlist_clear(&comparison->sizes);
    *comparison = (struct comparison){0};
}
