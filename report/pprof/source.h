/* Gives pprof one thread after another, from profile files, an archive, records or a run file. */
#ifndef REPORT_PPROF_SOURCE_H
#define REPORT_PPROF_SOURCE_H

#include "result/tau/export.h"
#include "result/tau/run.h"

/* One set of tables. */
struct pprof_metric {
    char *title;   /* what is being read */
    long folder;   /* of the run, or RESULT_NONE */
    int32_t group; /* of the result, or RESULT_NONE */
    struct tau_metric value;
};

struct pprof_source {
    char *directory;
    struct tau_run run;
    struct result *result;   /* what does not come from profile files */
    const char *large_input; /* if set, the result has no ranks: each pass reads them from here */
    struct pprof_metric *metrics;
    size_t metric_count;
    struct error damage; /* of a record that could be read only in part; else the message is "" */
};

/* `path` is a prefix of profile files, a folder, an archive or a run file. It is borrowed. */
int pprof_source_open(struct pprof_source *source, const char *path, struct error *err);

typedef int pprof_rank_visitor(const struct result_rank *rank, void *context, struct error *err);

/* Visits the ranks that do not come from profile files. */
int pprof_source_read_ranks(struct pprof_source *source, pprof_rank_visitor *visit, void *context,
                            struct error *err);

typedef int pprof_visitor(const struct tau_file *file, struct tau_id id, void *context,
                          struct error *err);

/* Visits the threads of the `nodes`, or with none given, of all. */
int pprof_source_read(struct pprof_source *source, const struct pprof_metric *metric,
                      const struct keyset *nodes, pprof_visitor *visit, void *context,
                      struct error *err);

void pprof_source_close(struct pprof_source *source);

#endif
