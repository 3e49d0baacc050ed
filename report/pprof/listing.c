#include "report/pprof/listing.h"

#include <string.h>

struct listing {
    const struct pprof_request *request;
    struct pprof_style style;
    struct pprof_rows all;
    char metric[256];
    FILE *out;
};

static int add_thread(const struct tau_file *file, struct tau_id id, void *context,
                      struct error *err)
{
    struct listing *listing = context;
    if (!listing->all.files)
        snprintf(listing->metric, sizeof listing->metric, "%s", file->metric);
    else if (strncmp(listing->metric, file->metric, sizeof listing->metric - 1) != 0)
        return error_set(err, "the profile of node %d, thread %d is in %s, and the others in %s",
                         id.node, id.thread, file->metric, listing->metric);
    listing->style.is_time = strcasestr(file->metric, "TIME");
    return pprof_rows_add(&listing->all, file, err);
}

static int show_thread(const struct tau_file *file, struct tau_id id, void *context,
                       struct error *err)
{
    struct listing *listing = context;
    SCOPED(pprof_rows_clear) struct pprof_rows own = {listing->request->keep_locations};
    if (add_thread(file, id, context, err) < 0)
        return -1;
    fprintf(listing->out, "\nNODE %d;CONTEXT %d;THREAD %d:\n", id.node, id.context, id.thread);
    if (pprof_rows_add(&own, file, err) < 0 ||
        pprof_write_table(&own, 1, &listing->style, listing->out, err) < 0)
        return -1;
    return pprof_write_events(file, id, own.keep_locations, listing->out, err);
}

static int dump_thread(const struct tau_file *file, struct tau_id id, void *context,
                       struct error *err)
{
    struct listing *listing = context;
    SCOPED(pprof_rows_clear) struct pprof_rows own = {listing->request->keep_locations};
    char who[48];
    snprintf(who, sizeof who, "%d,%d,%d", id.node, id.context, id.thread);
    if (pprof_rows_add(&own, file, err) < 0)
        return -1;
    return pprof_write_dump(&own, 1, who, &listing->all, &listing->style, listing->out, err);
}

/* The dump starts with the number of timers, so the files are read a second time. */
static int write_dump(struct listing *listing, struct pprof_source *source,
                      const struct pprof_metric *metric, struct error *err)
{
    const struct pprof_rows *all = &listing->all;
    fprintf(listing->out, "default.dep\n%zu templated_functions_MULTI_%s\n", all->count,
            listing->metric);
    fputs(listing->style.is_time
              ? "%time       msec total msec    #call   #subrs  usec/call name\n"
              : "%time     counts total counts  #call   #subrs count/call name\n",
          listing->out);
    if (!listing->request->summary_only &&
        pprof_source_read(source, metric, &listing->request->nodes, dump_thread, listing, err) < 0)
        return -1;
    if (pprof_write_dump(all, 1, "t", all, &listing->style, listing->out, err) < 0)
        return -1;
    return pprof_write_dump(all, (double)all->files, "m", all, &listing->style, listing->out, err);
}

static int write_summary(const struct listing *listing, struct error *err)
{
    const struct pprof_rows *all = &listing->all;
    if (all->files < 2 && !listing->request->summary_only)
        return 0;
    fputs("\nFUNCTION SUMMARY (total):\n", listing->out);
    if (pprof_write_table(all, 1, &listing->style, listing->out, err) < 0)
        return -1;
    fputs("\nFUNCTION SUMMARY (mean):\n", listing->out);
    return pprof_write_table(all, (double)all->files, &listing->style, listing->out, err);
}

int pprof_write_listing(struct pprof_source *source, const struct pprof_metric *metric,
                        const struct pprof_request *request, FILE *out, struct error *err)
{
    struct listing listing = {request, request->style, {request->keep_locations}, .out = out};
    bool threads = !request->summary_only && !request->names_only && !request->dump;
    if (!request->dump)
        fprintf(out, "Reading Profile files in %s\n", metric->title);
    int status = pprof_source_read(source, metric, &request->nodes,
                                   threads ? show_thread : add_thread, &listing, err);
    if (status == 0 && !listing.all.files && request->nodes.count)
        status = error_set(err, "there is no profile of the nodes asked for");
    if (status == 0 && listing.all.files)
        status = request->names_only ? pprof_write_names(&listing.all, out, err)
                 : request->dump     ? write_dump(&listing, source, metric, err)
                                     : write_summary(&listing, err);
    pprof_rows_clear(&listing.all);
    return status;
}
