#include "findings/sampled.h"

#include <cJSON.h>

static int add_process(struct sampled_findings *findings, const char *text, int rank,
                       struct error *err)
{
    cJSON *process = cJSON_Parse(text);
    int status = !process ? error_set(err, "it is not JSON")
                 : group_estimates_add(&findings->estimates, process, err) < 0
                     ? -1
                     : page_placement_add(&findings->placement, process, rank, err);
    cJSON_Delete(process);
    return status;
}

int sampled_findings_add_rank(struct sampled_findings *findings, const struct result_rank *rank,
                              struct error *err)
{
    char *const *items = rank->metadata.items;
    for (size_t i = 0; rank->repeat == 0 && i + 1 < rank->metadata.count; i += 2)
        if (sampled_is_key(items[i]) && add_process(findings, items[i + 1], rank->rank, err) < 0)
            return error_context(err, "the metadata '%.60s' of rank %d", items[i], rank->rank);
    return 0;
}

void sampled_findings_clear(struct sampled_findings *findings)
{
    group_estimates_clear(&findings->estimates);
    page_placement_clear(&findings->placement);
}
