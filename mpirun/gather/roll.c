#include "mpirun/gather/roll.h"

#include "launch/launch.h"

int roll_add_rank(struct roll *roll, const struct result_rank *rank)
{
    const bool is[ROLL_KINDS] = {
        [ROLL_PRESENT] = true,
        [ROLL_SILENT] = !rank->place_count,
        [ROLL_SIGNALLED] = rank->exit_status > LAUNCH_SIGNAL_BASE,
        [ROLL_RECOVERED] = rank->is_unfinished && rank->exit_status == RESULT_NONE,
    };
    for (int kind = 0; kind < ROLL_KINDS; kind++)
        if (is[kind] &&
            rank_set_add(&roll->sets[kind], (struct rank_range){rank->rank, rank->rank}) < 0)
            return -1;
    return 0;
}

/* Returns whether there are any. */
static bool name(const struct rank_set *ranks, const char *prefix, const char *fate,
                 struct strlist *notes)
{
    char text[RANK_SET_TEXT_SIZE];
    if (ranks->count)
        strlist_addf(notes, "%s%s: %s", prefix, rank_set_text(text, ranks), fate);
    return ranks->count;
}

enum roll_verdict roll_call(const struct roll *roll, int expected_ranks, const char *prefix,
                            struct strlist *notes)
{
    SCOPED(rank_set_clear) struct rank_set missing = {0};
    bool has_gaps = rank_set_add_missing(&missing, &roll->sets[ROLL_PRESENT], expected_ranks) < 0;
    name(&roll->sets[ROLL_SILENT], prefix, "ran no region", notes);
    bool is_cut_short = name(&roll->sets[ROLL_SIGNALLED], prefix,
                             "died of a signal; the counts after it are missing", notes);
    is_cut_short |= name(&roll->sets[ROLL_RECOVERED], prefix,
                         "killed or still running; the records give what was finished", notes);
    has_gaps |= name(&missing, prefix, "missing from the results", notes);
    if (!roll->sets[ROLL_PRESENT].count)
        return ROLL_EMPTY;
    return has_gaps ? ROLL_FAILED : is_cut_short ? ROLL_CUT_SHORT : ROLL_COMPLETE;
}

void roll_clear(struct roll *roll)
{
    for (int kind = 0; kind < ROLL_KINDS; kind++)
        rank_set_clear(&roll->sets[kind]);
}
