#include "report/pprof/source.h"

#include "base/array.h"
#include "base/text.h"
#include "result/input.h"
#include "result/live/record.h"
#include "result/tau/archive/find.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct tau_metric TIME = {"TIME", ROW_TIME, 1e6};

static struct pprof_metric *add_metric(struct pprof_source *source)
{
    struct pprof_metric *metric = ARRAY_APPEND(source->metrics, source->metric_count);
    if (metric)
        *metric = (struct pprof_metric){.folder = RESULT_NONE, .group = RESULT_NONE};
    return metric;
}

static struct tau_metric value_of(const struct result_group *group, size_t value)
{
    return value == ROW_TIME
               ? TIME
               : (struct tau_metric){group->events[value - ROW_EVENTS].name, value, 1};
}

static int list_result_metrics(struct pprof_source *source, const char *path)
{
    const struct result *result = source->result;
    for (size_t group = 0; group < result->group_count; group++)
        for (size_t value = 0; value < result_value_count(result, (int32_t)group); value++) {
            struct pprof_metric *metric = add_metric(source);
            if (!metric)
                return -1;
            metric->group = (int32_t)group;
            metric->value = value_of(&result->groups[group], value);
            if (asprintf(&metric->title, "%s (%s: %s)", path, result->groups[group].name,
                         metric->value.name) < 0)
                return source->metric_count--, -1;
        }
    return 0;
}

/* Ranks that were killed join the files of those that were not, where they have that metric. */
static void match_records(const struct result *result, struct pprof_metric *metric,
                          const char *name)
{
    for (size_t value = 0; result->group_count && value < result_value_count(result, 0); value++)
        if (name ? strcmp(name, value_of(result->groups, value).name) == 0 : value == ROW_TIME) {
            metric->group = 0;
            metric->value = value_of(result->groups, value);
        }
}

static char *title_of(const struct tau_run *run, const char *metric, const char *prefix)
{
    int leading = (int)(basename(prefix) - prefix);
    if (run->archive && run->folders.count == 1)
        return text_format("%s", tau_archive_title(run->archive));
    if (run->archive)
        return text_format("%s (%s)", tau_archive_title(run->archive), metric);
    if (metric)
        return text_format("%.*s" TAU_METRIC_FOLDER "%s/%s.*", leading, prefix, metric,
                           run->prefix);
    return text_format("%.*s%s.*", leading, prefix, run->prefix);
}

static int list_folder_metrics(struct pprof_source *source, const char *prefix)
{
    for (size_t i = 0; i < source->run.folders.count; i++) {
        const struct tau_folder *folder = &source->run.folders.items[i];
        struct pprof_metric *metric = add_metric(source);
        if (!metric)
            return -1;
        metric->folder = (long)i;
        match_records(source->result, metric, folder->metric);
        if (!(metric->title = title_of(&source->run, folder->metric, prefix)))
            return -1;
    }
    return 0;
}

static int read_records(struct pprof_source *source, const char *prefix, struct error *err)
{
    for (;;) {
        if (archive_open_run(&source->run, source->directory, prefix, err) < 0)
            return -1;
        if (live_read_all(source->result, &source->run.records, &source->damage) == 0)
            source->damage.message[0] = '\0';
        if (!tau_any_record_is_gone(&source->run.records))
            return 0;
        tau_run_close(&source->run);
        result_free(source->result);
        if (!(source->result = result_new()))
            return error_no_memory(err);
    }
}

/* Returns 1 if there are files or records. */
static int open_run(struct pprof_source *source, const char *prefix, struct error *err)
{
    const char *slash = strrchr(prefix, '/');
    /* The run keeps the prefix, so it lives behind the folder's name. */
    if (asprintf(&source->directory, "%.*s%c%s",
                 slash ? (int)(slash - prefix + (slash == prefix)) : 1, slash ? prefix : ".", '\0',
                 slash ? slash + 1 : prefix) < 0)
        return source->directory = NULL, error_no_memory(err);
    if (read_records(source, source->directory + strlen(source->directory) + 1, err) < 0)
        return -1;
    if ((source->run.folders.count
             ? list_folder_metrics(source, prefix)
             : list_result_metrics(source, "the records of a killed run")) < 0)
        return error_no_memory(err);
    return source->run.folders.count || source->run.records.count;
}

struct first_pass {
    struct pprof_source *source;
    const char *path;
    size_t rows;
};

/* Beyond a limit, reading the input once for each metric is better than holding it. */
static int keep_while_small(struct result *result, void *context, struct error *err)
{
    enum { MOST_HELD_ROWS = 50000 };
    struct first_pass *pass = context;
    const struct result_rank *rank = &result->ranks[result->rank_count - 1];
    (void)err;
    for (size_t i = 0; i < rank->place_count; i++)
        pass->rows += rank->places[i].row_count;
    if (pass->rows > MOST_HELD_ROWS && result->rank_count > 1)
        pass->source->large_input = pass->path;
    if (pass->source->large_input)
        result_drop_ranks(result);
    return 0;
}

static int open_path(struct pprof_source *source, const char *path, struct error *err)
{
    if (archive_recognize(path))
        return archive_open_run(&source->run, path, "", err) < 0 ? -1
               : list_folder_metrics(source, path) < 0           ? error_no_memory(err)
                                                                 : 0;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    char prefix[PATH_MAX];
    snprintf(prefix, sizeof prefix, "%s%s", path,
             exists && S_ISDIR(status.st_mode) ? "/profile" : "");
    /* A program called "profile" can stand beside its files. */
    int found = open_run(source, prefix, err);
    if (found)
        return found < 0 ? -1 : 0;
    if (!exists)
        return error_set(
            err, "no profile files match %s.*; name their folder with -f or PROFILEDIR", path);
    bool can_be_reread = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    if (input_load(source->result, path, can_be_reread ? keep_while_small : NULL,
                   &(struct first_pass){source, path}, err) < 0)
        return -1;
    result_sort_ranks(source->result);
    return list_result_metrics(source, path) < 0 ? error_no_memory(err) : 0;
}

int pprof_source_open(struct pprof_source *source, const char *path, struct error *err)
{
    *source = (struct pprof_source){.result = result_new()};
    if ((source->result ? open_path(source, path, err) : error_no_memory(err)) == 0)
        return 0;
    pprof_source_close(source);
    return -1;
}

static bool is_wanted(const struct keyset *nodes, int node)
{
    return !nodes->count || keyset_find(nodes, &node, sizeof node) >= 0;
}

/* The call paths that the rank's own files would have had. */
static size_t callpath_depth(const struct result_rank *rank)
{
    const char *paths = tau_metadata_value(&rank->metadata, "TAU_CALLPATH");
    const char *depth = tau_metadata_value(&rank->metadata, "TAU_CALLPATH_DEPTH");
    size_t frames = depth ? strtoul(depth, NULL, 10) : 0;
    return !paths || strcmp(paths, "on") != 0 ? 0 : frames > 2 ? frames : 2;
}

struct later_pass {
    pprof_rank_visitor *visit;
    void *context;
};

static int visit_and_drop(struct result *result, void *context, struct error *err)
{
    const struct later_pass *pass = context;
    int status = pass->visit(&result->ranks[result->rank_count - 1], pass->context, err);
    result_drop_ranks(result);
    return status;
}

int pprof_source_read_ranks(struct pprof_source *source, pprof_rank_visitor *visit, void *context,
                            struct error *err)
{
    if (source->large_input)
        return input_load(source->result, source->large_input, visit_and_drop,
                          &(struct later_pass){visit, context}, err);
    int status = 0;
    for (size_t i = 0; i < source->result->rank_count && status == 0; i++)
        status = visit(&source->result->ranks[i], context, err);
    return status;
}

struct thread_pass {
    struct result *result;
    const struct pprof_metric *metric;
    const struct keyset *nodes;
    pprof_visitor *visit;
    void *context;
};

static int read_rank(const struct result_rank *rank, void *context, struct error *err)
{
    const struct thread_pass *pass = context;
    const struct pprof_metric *metric = pass->metric;
    struct result *result = pass->result;
    if (!is_wanted(pass->nodes, rank->rank))
        return 0;
    if (tau_coverage(result, rank, metric->group, &metric->value) < 1)
        tau_note_estimate(result, metric->value.name);
    int status = 0;
    for (size_t i = 0; i < rank->place_count && status == 0; i++) {
        const struct result_place *place = &rank->places[i];
        struct tau_id id = {rank->rank, rank->repeat,
                            place->kind == PLACE_THREAD ? place->thread : (int)i};
        struct tau_file file;
        status = tau_export(&file, result, place, metric->group, &metric->value,
                            callpath_depth(rank), err);
        if (status == 0 && (file.timer_count || file.event_count))
            status = pass->visit(&file, id, pass->context, err);
        tau_file_clear(&file);
    }
    return status;
}

int pprof_source_read(struct pprof_source *source, const struct pprof_metric *metric,
                      const struct keyset *nodes, pprof_visitor *visit, void *context,
                      struct error *err)
{
    int status = 0;
    size_t files =
        metric->folder == RESULT_NONE ? 0 : source->run.folders.items[metric->folder].count;
    for (size_t i = 0; i < files && status == 0; i++) {
        struct tau_id id = source->run.folders.items[metric->folder].ids[i];
        struct tau_file file;
        if (!is_wanted(nodes, id.node))
            continue;
        if ((status = tau_run_read(&source->run, metric->folder, id, &file, err)) > 0) {
            tau_file_add_notes(&file, source->result);
            status = visit(&file, id, context, err);
        }
        tau_file_clear(&file);
    }
    if (status < 0 || metric->group == RESULT_NONE)
        return status;
    return pprof_source_read_ranks(
        source, read_rank, &(struct thread_pass){source->result, metric, nodes, visit, context},
        err);
}

void pprof_source_close(struct pprof_source *source)
{
    for (size_t i = 0; i < source->metric_count; i++)
        free(source->metrics[i].title);
    free(source->metrics);
    tau_run_close(&source->run);
    result_free(source->result);
    free(source->directory);
    *source = (struct pprof_source){0};
}
