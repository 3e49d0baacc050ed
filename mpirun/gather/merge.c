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
    int begun_repeats;
    struct tree tree;          /* its hosts have the repeats that are shown */
    enum roll_verdict verdict; /* the worst so far */
};

/* Lists as many repeats as `hosts` has room for, from `first` on. */
static int list_hosts(struct raw_hosts *hosts, const struct merge_request *request, int first,
                      struct error *err)
{
    for (int i = 0; i < hosts->repeats; i++) {
        char folder[PATH_MAX];
        SCOPED(strlist_clear) struct strlist stores = {0};
        folder_list_stores(&stores, folder_of_repeat(folder, request->folder, first + i),
                           request->temporary);
        if ((stores.failed ? error_no_memory(err) : raw_list_hosts(hosts, i, &stores, err)) < 0)
            return -1;
    }
    return 0;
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
        if (raw_read_host(result, raw_folders(hosts, host, pass->repeat), &pass->damage, err) < 0)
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

static void judge(struct merge *merge, const struct roll *roll, const struct strlist *damage,
                  int repeat)
{
    char prefix[32] = "";
    bool is_repeated = merge->begun_repeats > 1;
    if (is_repeated)
        snprintf(prefix, sizeof prefix, "run %d, ", repeat + 1);
    strlist_extend(&merge->remarks, damage);
    enum roll_verdict verdict = damage->count || is_repeated ? ROLL_FAILED : ROLL_EMPTY;
    if (roll->sets[ROLL_PRESENT].count)
        verdict = roll_call(roll, merge->result->expected_ranks, prefix, &merge->remarks);
    merge->verdict = verdict > merge->verdict ? verdict : merge->verdict;
}

/* A part of a run would make the mean of the repeats wrong. */
static enum roll_verdict judge_last_repeat(struct merge *merge, int repeat)
{
    char folder[PATH_MAX];
    SCOPED(strlist_clear) struct strlist unsaid = {0};
    SCOPED(raw_hosts_clear) struct raw_hosts hosts = {1};
    SCOPED(pass_clear) struct pass pass = {result_new()};
    struct error ignored;
    enum roll_verdict verdict =
        pass.result && list_hosts(&hosts, merge->request, repeat, &ignored) == 0 &&
                read_hosts(&pass, &hosts, &ignored) == 0
            ? roll_call(&pass.roll, pass.result->expected_ranks, "", &unsaid)
            : ROLL_FAILED;
    result_free(pass.result);
    if (verdict != ROLL_COMPLETE && verdict != ROLL_EMPTY)
        strlist_addf(&merge->remarks,
                     "run %d was cut short, and is left out of the mean; read it with --recover %s",
                     repeat + 1, folder_of_repeat(folder, merge->request->folder, repeat));
    return verdict;
}

static int choose_repeats(struct merge *merge, struct error *err)
{
    const struct merge_request *request = merge->request;
    int begun = merge->begun_repeats = folder_count_repeats(request->folder);
    enum roll_verdict last =
        begun > 1 && !request->has_ended_well ? judge_last_repeat(merge, begun - 1) : ROLL_COMPLETE;
    merge->verdict = last == ROLL_COMPLETE || last == ROLL_EMPTY ? ROLL_COMPLETE : ROLL_CUT_SHORT;
    merge->tree.hosts.repeats = begun - (last != ROLL_COMPLETE);
    merge->tree.lacks_repeats = last != ROLL_COMPLETE || request->lacks_repeats;
    return list_hosts(&merge->tree.hosts, request, 0, err);
}

static int send_ranks(struct merge *merge, bool judges, struct error *err)
{
    const struct raw_hosts *hosts = &merge->tree.hosts;
    for (int repeat = 0; repeat < hosts->repeats; repeat++) {
        bool is_unfinished = merge->tree.lacks_repeats && repeat == hosts->repeats - 1;
        SCOPED(pass_clear) struct pass pass = {merge->result, &merge->sink, repeat, is_unfinished};
        if (read_hosts(&pass, hosts, err) < 0)
            return -1;
        if (judges)
            judge(merge, &pass.roll, &pass.damage, repeat);
    }
    return 0;
}

static int deliver_ranks(struct merge *merge, struct error *err)
{
    return send_ranks(merge, true, err) < 0 ? -1 : sink_finish(&merge->sink, merge->notes, err);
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

static int show_harvest(struct merge *merge, const struct harvest *harvest, struct error *err)
{
    const char *path = merge->destination->save_path;
    /* A profile's findings and waits need each rank. */
    if (sink_add_summary(&merge->sink, &harvest->summary, err) < 0 ||
        (has_profile(merge->result) && send_ranks(merge, false, err) < 0))
        return -1;
    struct error later;
    int saved = path ? save_hosts(&merge->tree, path, err) : 0;
    if (sink_finish(&merge->sink, merge->notes, saved < 0 ? &later : err) == 0)
        return saved;
    if (saved < 0)
        strlist_add(merge->notes, later.message);
    return -1;
}

static int deliver_summary(struct merge *merge, struct error *err)
{
    struct tree *tree = &merge->tree;
    SCOPED(harvest_clear) struct harvest harvest = {{merge->result}};
    grow_levels(tree, merge->request);
    int status = tree_harvest(tree, &harvest, err);
    for (int repeat = 0; status == 0 && repeat < tree->hosts.repeats; repeat++)
        judge(merge,
              (size_t)repeat < harvest.roll_count ? &harvest.rolls[repeat] : &(struct roll){0},
              repeat ? &(struct strlist){0} : &harvest.damage, repeat);
    if (status == 0 && harvest.roll_count)
        status = show_harvest(merge, &harvest, err);
    tree_uproot(tree);
    return status;
}

/* 0 if no rank tells. */
static int count_expected_ranks(const struct raw_hosts *hosts)
{
    SCOPED(strlist_clear) struct strlist unsaid = {0};
    struct result *result = result_new();
    for (size_t i = 0; result && !result->expected_ranks && i < hosts->count; i++)
        raw_read_host(result, raw_folders(hosts, i, 0), &unsaid, &(struct error){0});
    int count = result ? result->expected_ranks : 0;
    result_free(result);
    return count;
}

static bool wants_summary(const struct merge *merge)
{
    const struct view_options *view = &merge->destination->view;
    return view->summary || (view->format == VIEW_TEXT && view->widest &&
                             count_expected_ranks(&merge->tree.hosts) > VIEW_MANY_RANKS);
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
    merge.tree = (struct tree){request->folder, TREE_FAN_IN, merge.destination->view.tree,
                               merge.destination->save_path};
    arena_lend_to_json();
    int status = choose_repeats(&merge, &err);
    if (status == 0)
        status =
            wants_summary(&merge) ? deliver_summary(&merge, &err) : deliver_ranks(&merge, &err);
    pass_notes_on(merge.result, notes);
    strlist_extend(notes, &merge.remarks);
    if (status < 0)
        strlist_add(notes, err.message);
    strlist_clear(&merge.remarks);
    sink_clear(&merge.sink);
    tree_clear(&merge.tree);
    arena_take_back();
    result_free(merge.result);
    return status < 0 ? ROLL_FAILED : merge.verdict;
}
