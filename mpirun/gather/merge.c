#include "mpirun/gather/merge.h"

#include "base/output.h"
#include "mpirun/gather/arena.h"
#include "mpirun/gather/folder.h"
#include "mpirun/gather/sink.h"
#include "mpirun/gather/tree.h"

enum { MOST_NOTES = 20 };

struct merge {
    const struct merge_request *request;
    const struct destination *destination;
    struct result *result;
    struct sink sink;
    struct strlist *notes;
    struct strlist remarks; /* on damage and ranks; they are to follow those on the tables */
};

static int list_hosts(struct raw_hosts *hosts, const struct merge_request *request, int repeat,
                      struct error *err)
{
    char folder[PATH_MAX];
    SCOPED(strlist_clear) struct strlist stores = {0};
    folder_list_stores(&stores, folder_of_repeat(folder, request->folder, repeat),
                       request->temporary);
    return stores.failed ? error_no_memory(err) : raw_list_hosts(hosts, &stores, err);
}

/* One pass over the ranks of a repeat. Without a sink it only calls the roll. */
struct pass {
    struct result *result;
    struct sink *sink;
    int repeat;
    bool is_unfinished;
    struct roll roll;
    struct strlist damage;
};

static void pass_clear(struct pass *pass)
{
    roll_clear(&pass->roll);
    strlist_clear(&pass->damage);
}

static int read_hosts(struct pass *pass, const struct raw_hosts *hosts, struct error *err)
{
    struct result *result = pass->result;
    for (size_t host = 0; host < hosts->count; host++) {
        if (raw_read_host(result, &hosts->folders[host], &pass->damage, err) < 0)
            return -1;
        for (size_t i = 0; i < result->rank_count; i++) {
            struct result_rank *rank = &result->ranks[i];
            if (roll_add_rank(&pass->roll, rank) < 0)
                return error_no_memory(err);
            rank->repeat = pass->repeat;
            rank->is_unfinished |= pass->is_unfinished;
            if (pass->sink && sink_add_rank(pass->sink, rank, err) < 0)
                return -1;
        }
        result_drop_ranks(result);
    }
    return 0;
}

static int read_repeat(struct pass *pass, const struct merge_request *request, struct error *err)
{
    SCOPED(raw_hosts_clear) struct raw_hosts hosts = {0};
    return list_hosts(&hosts, request, pass->repeat, err) < 0 ? -1 : read_hosts(pass, &hosts, err);
}

static enum roll_verdict judge(struct merge *merge, const struct roll *roll,
                               const struct strlist *damage, const char *prefix)
{
    strlist_extend(&merge->remarks, damage);
    if (!roll->sets[ROLL_PRESENT].count)
        return damage->count ? ROLL_FAILED : ROLL_EMPTY;
    return roll_call(roll, merge->result->expected_ranks, prefix, &merge->remarks);
}

/* A part of a run would make the mean of the repeats wrong. */
static enum roll_verdict judge_last_repeat(struct merge *merge, int repeat)
{
    char folder[PATH_MAX];
    SCOPED(strlist_clear) struct strlist unsaid = {0};
    SCOPED(pass_clear) struct pass pass = {result_new(), .repeat = repeat};
    enum roll_verdict verdict =
        pass.result && read_repeat(&pass, merge->request, &(struct error){0}) == 0
            ? roll_call(&pass.roll, pass.result->expected_ranks, "", &unsaid)
            : ROLL_FAILED;
    result_free(pass.result);
    if (verdict != ROLL_COMPLETE && verdict != ROLL_EMPTY)
        strlist_addf(&merge->remarks,
                     "run %d was cut short, and is left out of the mean; read it with --recover %s",
                     repeat + 1, folder_of_repeat(folder, merge->request->folder, repeat));
    return verdict;
}

/* These two return a verdict, or -1. */
static int deliver_ranks(struct merge *merge, int repeats, struct error *err)
{
    enum roll_verdict last = repeats > 1 && !merge->request->has_ended_well
                                 ? judge_last_repeat(merge, repeats - 1)
                                 : ROLL_COMPLETE;
    enum roll_verdict worst =
        last == ROLL_COMPLETE || last == ROLL_EMPTY ? ROLL_COMPLETE : ROLL_CUT_SHORT;
    int shown = repeats - (last != ROLL_COMPLETE);
    for (int repeat = 0; repeat < shown; repeat++) {
        char prefix[32] = "";
        bool is_unfinished =
            repeat == shown - 1 && (shown < repeats || merge->request->lacks_repeats);
        SCOPED(pass_clear) struct pass pass = {merge->result, &merge->sink, repeat, is_unfinished};
        if (read_repeat(&pass, merge->request, err) < 0)
            return -1;
        if (repeats > 1)
            snprintf(prefix, sizeof prefix, "run %d, ", repeat + 1);
        enum roll_verdict verdict = judge(merge, &pass.roll, &pass.damage, prefix);
        verdict = verdict == ROLL_EMPTY && repeats > 1 ? ROLL_FAILED : verdict;
        worst = verdict > worst ? verdict : worst;
    }
    return sink_finish(&merge->sink, merge->notes, err) < 0 ? -1 : (int)worst;
}

/* Each level but the last is left to other hosts, as long as that works. */
static void grow_levels(struct tree *tree, const struct merge_request *request)
{
    if (!request->delegate || tree->hosts.count < 2 || tree_plant(tree, &(struct error){0}) < 0)
        return;
    for (size_t level = 0; tree_width(tree, level) > 1; level++)
        if (!request->delegate(request->context, level, tree_width(tree, level)))
            break;
}

static bool has_profile(const struct result *result)
{
    for (size_t i = 0; i < result->region_count; i++)
        if (result->regions[i].kind == REGION_FUNCTION || result->regions[i].kind == REGION_SAMPLE)
            return true;
    return false;
}

static int save_hosts(const struct tree *tree, const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    if (tree_write_run_files(tree, output.stream, err) == 0)
        return output_commit(&output, err);
    output_discard(&output);
    return -1;
}

static int show_harvest(struct merge *merge, const struct tree *tree, const struct harvest *harvest,
                        struct error *err)
{
    /* A profile's findings and waits need each rank. */
    SCOPED(pass_clear) struct pass pass = {merge->result, &merge->sink};
    const char *path = merge->destination->save_path;
    if (sink_add_summary(&merge->sink, &harvest->summary, err) < 0 ||
        (has_profile(merge->result) && read_hosts(&pass, &tree->hosts, err) < 0))
        return -1;
    struct error later;
    int saved = path ? save_hosts(tree, path, err) : 0;
    if (sink_finish(&merge->sink, merge->notes, saved < 0 ? &later : err) == 0)
        return saved;
    if (saved < 0)
        strlist_add(merge->notes, later.message);
    return -1;
}

static int deliver_summary(struct merge *merge, struct error *err)
{
    const struct destination *destination = merge->destination;
    SCOPED(tree_clear)
    struct tree tree = {merge->request->folder, TREE_FAN_IN, destination->view.tree,
                        destination->save_path};
    SCOPED(harvest_clear) struct harvest harvest = {{merge->result}};
    if (list_hosts(&tree.hosts, merge->request, 0, err) < 0)
        return -1;
    grow_levels(&tree, merge->request);
    int verdict = tree_harvest(&tree, &harvest, err) < 0
                      ? -1
                      : (int)judge(merge, &harvest.roll, &harvest.damage, "");
    if (verdict >= 0 && harvest.roll.sets[ROLL_PRESENT].count &&
        show_harvest(merge, &tree, &harvest, err) < 0)
        verdict = -1;
    tree_uproot(&tree);
    return verdict;
}

/* 0 if no rank tells. */
static int count_expected_ranks(const struct merge_request *request)
{
    SCOPED(raw_hosts_clear) struct raw_hosts hosts = {0};
    SCOPED(strlist_clear) struct strlist unsaid = {0};
    struct error ignored;
    struct result *result = result_new();
    list_hosts(&hosts, request, 0, &ignored);
    for (size_t i = 0; result && !result->expected_ranks && i < hosts.count; i++)
        raw_read_host(result, &hosts.folders[i], &unsaid, &ignored);
    int count = result ? result->expected_ranks : 0;
    result_free(result);
    return count;
}

/* A column's mean over the repeats needs all of its values, so a summary is of one run. */
static bool wants_summary(const struct merge_request *request, int repeats)
{
    const struct view_options *view = &request->destination->view;
    if (repeats > 1 || request->lacks_repeats)
        return false;
    return view->summary || (view->format == VIEW_TEXT && view->widest &&
                             count_expected_ranks(request) > FOLDER_MANY_RANKS);
}

/* Ranks mostly say the same, but a note that names a process or a path differs in each. */
static void pass_notes_on(const struct result *result, struct strlist *notes)
{
    for (size_t i = 0; i < result->notes.count && i < MOST_NOTES; i++)
        strlist_add(notes, result->notes.items[i]);
    if (result->notes.count > MOST_NOTES)
        strlist_addf(notes, "the ranks have %zu more notes, which --save keeps",
                     result->notes.count - MOST_NOTES);
}

enum roll_verdict merge_and_deliver(const struct merge_request *request, struct strlist *notes)
{
    struct merge merge = {request, request->destination, result_new(), .notes = notes};
    struct error err;
    if (!merge.result) {
        strlist_add(notes, "out of memory");
        return ROLL_FAILED;
    }
    merge.sink = sink_new(merge.destination, merge.result);
    int repeats = folder_count_repeats(request->folder);
    arena_lend_to_json();
    int verdict = wants_summary(request, repeats) ? deliver_summary(&merge, &err)
                                                  : deliver_ranks(&merge, repeats, &err);
    pass_notes_on(merge.result, notes);
    strlist_extend(notes, &merge.remarks);
    if (verdict < 0)
        strlist_add(notes, err.message);
    strlist_clear(&merge.remarks);
    sink_clear(&merge.sink);
    arena_take_back();
    result_free(merge.result);
    return verdict < 0 ? ROLL_FAILED : (enum roll_verdict)verdict;
}
