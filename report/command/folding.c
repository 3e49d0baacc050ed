#include "report/command/folding.h"

#include "report/view/summarize.h"

int folding_finish(struct folding *folding, struct error *err)
{
    for (size_t i = 0; i < folding->of_host.count; i++)
        if (rank_set_add(&folding->of_others, folding->of_host.ranges[i]) < 0)
            return error_no_memory(err);
    rank_set_clear(&folding->of_host);
    return summarize_sections(&folding->summary, &folding->host, err);
}

int folding_add_rank(struct folding *folding, const struct result_rank *rank, struct error *err)
{
    if (rank->host != folding->host_name && folding_finish(folding, err) < 0)
        return -1;
    folding->host_name = rank->host;
    folding->is_refused = rank_set_has(&folding->of_others, rank->rank);
    if (folding->is_refused)
        return error_set(err, "rank %d comes again after other hosts", rank->rank);
    if (rank_set_add(&folding->of_host, (struct rank_range){rank->rank, rank->rank}) < 0)
        return error_no_memory(err);
    return sections_add_rank(&folding->host, rank, err);
}

void folding_clear(struct folding *folding)
{
    summary_clear(&folding->summary);
    sections_clear(&folding->host);
    rank_set_clear(&folding->of_host);
    rank_set_clear(&folding->of_others);
}
