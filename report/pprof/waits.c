#include "report/pprof/waits.h"

#include "report/waits.h"

static int add_file(const struct tau_file *file, struct tau_id id, void *waits, struct error *err)
{
    struct result_rank rank = {.rank = id.node};
    int status = tau_file_metadata(file, &rank.metadata, err);
    if (status == 0)
        status = waits_add_rank(waits, &rank, err);
    strlist_clear(&rank.metadata);
    return status;
}

static int add_rank(const struct result_rank *rank, void *waits, struct error *err)
{
    return waits_add_rank(waits, rank, err);
}

int pprof_write_waits(struct pprof_source *source, const struct pprof_request *request, FILE *out,
                      struct error *err)
{
    struct waits waits = {0};
    if (request->nodes.count)
        return error_set(err, "-w shows all nodes");
    int status = source->metric_count ? pprof_source_read(source, source->metrics, &request->nodes,
                                                          add_file, &waits, err)
                                      : 0;
    if (status == 0)
        status = pprof_source_read_ranks(source, add_rank, &waits, err);
    if (status == 0 && !waits.rank_count && !waits.damaged_count)
        status = error_set(err, "these profiles tell of no MPI waits");
    if (status == 0 && (status = waits_finish(&waits, err)) == 0)
        status = waits_write_tables(&waits, (size_t)request->style.most_rows, out, err);
    waits_clear(&waits);
    return status;
}
