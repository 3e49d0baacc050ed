#include "mpirun/gather/merge.h"

#include "mpirun/gather/folder.h"
#include "result/units.h"
#include "topology/cpulist.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_NOTES = 20 };

/* Names the ranks, as "rank 3" or "ranks 0-2,7", before `text`. Returns whether there are any. */
static bool name_ranks(struct cpulist *ranks, const char *text, struct strlist *notes)
{
    bool any = ranks->count;
    char *list = any ? cpulist_ranges(ranks) : NULL;
    if (list)
        strlist_addf(notes, "rank%s %s: %s", ranks->count > 1 ? "s" : "", list, text);
    free(list);
    cpulist_clear(ranks);
    return any;
}

static enum merge_verdict judge(const struct result *result, struct strlist *notes)
{
    struct cpulist missing = {0}, killed = {0};
    struct error ignored;
    int next = 0;
    for (size_t i = 0; i <= result->rank_count; i++) {
        const struct result_rank *rank = i < result->rank_count ? &result->ranks[i] : NULL;
        for (; next < (rank ? rank->rank : result->expected_ranks); next++)
            cpulist_add(&missing, next, &ignored);
        next++;
        if (rank && rank->exit_status > 128)
            cpulist_add(&killed, rank->rank, &ignored);
    }
    bool cut_short =
        name_ranks(&killed, "died of a signal; the counts after it are missing", notes);
    if (name_ranks(&missing, "missing from the results", notes))
        return MERGE_FAILED;
    return cut_short ? MERGE_CUT_SHORT : MERGE_COMPLETE;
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

enum merge_verdict merge_and_deliver(const char *folder, const struct destination *destination,
                                     struct strlist *notes)
{
    struct error err;
    struct result *result = result_new();
    enum merge_verdict verdict = MERGE_FAILED;
    size_t former_notes = notes->count;
    if (!result) {
        strlist_add(notes, "out of memory");
    } else if ((folder_merge(folder, result, notes, &err) < 0 && err.code != ENOENT) ||
               units_add_up(result, 0, &err) < 0) {
        strlist_add(notes, err.message);
    } else if (!result->rank_count) {
        verdict = notes->count > former_notes ? MERGE_FAILED : MERGE_EMPTY;
    } else {
        bool delivered = destination_deliver(destination, result, stdout, stderr, notes, &err) == 0;
        pass_notes_on(result, notes);
        verdict = judge(result, notes);
        if (!delivered) {
            strlist_add(notes, err.message);
            verdict = MERGE_FAILED;
        }
    }
    result_free(result);
    return verdict;
}
