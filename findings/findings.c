#include "findings/findings.h"

static int add_to_survey(struct findings *findings, const struct result *result,
                         const struct result_rank *rank, struct error *err)
{
    struct survey *survey = &findings->survey;
    double threads = survey->threads;
    if (survey_add_rank(survey, result, rank, err) < 0)
        return -1;
    if (rank->repeat != survey->repeat)
        return 0;
    findings->unfinished_ranks += rank->is_unfinished;
    if (usage_add_rank(&findings->usage, result, rank, survey->threads - threads, err) < 0)
        return -1;
    return counted_add_rank(&findings->counted, result, rank, err);
}

int findings_add_rank(struct findings *findings, const struct result *result,
                      const struct result_rank *rank, struct error *err)
{
    if (sampled_findings_add_rank(&findings->sampled, rank, err) < 0 ||
        hot_loops_add_rank(&findings->loops, rank, err) < 0 ||
        efficiency_add_rank(&findings->efficiency, result, rank, err) < 0 ||
        cost_add_rank(&findings->cost, result, rank, err) < 0)
        return -1;
    return add_to_survey(findings, result, rank, err);
}

void findings_clear(struct findings *findings)
{
    sampled_findings_clear(&findings->sampled);
    efficiency_clear(&findings->efficiency);
    cost_clear(&findings->cost);
    hot_loops_clear(&findings->loops);
    survey_clear(&findings->survey);
    usage_clear(&findings->usage);
    counted_clear(&findings->counted);
}
