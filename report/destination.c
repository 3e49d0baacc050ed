#include "report/destination.h"

#include "base/output.h"
#include "report/filter.h"
#include "result/runfile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int prepare_path(const char *pattern, char **path, struct error *err)
{
    if (!pattern)
        return 0;
    *path = output_expand(pattern);
    return *path ? output_check(*path, err) : error_no_memory(err);
}

/* As in LIKWID, any suffix but .txt, .json and .xml means CSV. */
static enum view_format format_of(const char *path, bool csv, struct strlist *notes)
{
    const char *suffix = output_suffix(path);
    if (strcasecmp(suffix, "json") == 0)
        return VIEW_JSON;
    if (strcasecmp(suffix, "xml") == 0)
        return VIEW_XML;
    if (strcasecmp(suffix, "txt") == 0)
        return csv ? VIEW_CSV : VIEW_TEXT;
    char filter[PATH_MAX];
    if (!csv && *suffix && strcasecmp(suffix, "csv") != 0 && !filter_find(path, filter))
        strlist_add_once(notes, "%s will hold CSV; the other formats are .txt, .json and .xml",
                         path);
    return VIEW_CSV;
}

int destination_prepare(struct destination *destination, struct strlist *notes, struct error *err)
{
    if (prepare_path(destination->output, &destination->output_path, err) < 0 ||
        prepare_path(destination->save, &destination->save_path, err) < 0)
        return -1;
    const char *path = destination->output_path;
    if (path && destination->save_path && strcmp(path, destination->save_path) == 0)
        return error_set(err, "-o and --save both name %s", path);
    destination->view.format = path               ? format_of(path, destination->csv, notes)
                               : destination->csv ? VIEW_CSV
                                                  : VIEW_TEXT;
    destination->view.banners = path;
    if (path)
        destination->view.widest = 0;
    if (destination->view.summary && destination->view.format > VIEW_CSV)
        return error_set(err, "--summary is written as .txt or .csv");
    return 0;
}

static int write_file(const char *path, const struct view_options *options, const struct view *view,
                      struct strlist *notes, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    if (view_write_finished(view, options, output.stream, notes, err) == 0)
        return output_commit(&output, err);
    output_discard(&output);
    return -1;
}

static int write_tables(const struct destination *destination, const struct view *view,
                        FILE *standard, struct strlist *notes, struct error *err)
{
    if (!destination->output_path) {
        if (view_write_finished(view, &destination->view, standard, notes, err) < 0)
            return -1;
        if (fflush(standard) == 0 && !ferror(standard))
            return 0;
        clearerr(standard); /* It is reported here, once. */
        return error_system(err, errno, "cannot write the results");
    }
    const char *path = destination->output_path;
    char filter[PATH_MAX], input[PATH_MAX + sizeof FILTER_INPUT_SUFFIX];
    if (destination->view.format != VIEW_CSV || !filter_find(path, filter))
        return write_file(path, &destination->view, view, notes, err);
    snprintf(input, sizeof input, "%s" FILTER_INPUT_SUFFIX, path);
    if (write_file(input, &destination->view, view, notes, err) < 0)
        return -1;
    return filter_run(filter, input, "perfctr", err);
}

int destination_show(const struct destination *destination, const struct view *view, FILE *standard,
                     FILE *fallback, struct strlist *notes, struct error *err)
{
    if (write_tables(destination, view, standard, notes, err) == 0)
        return 0;
    /* A reader that has seen enough, such as head, wants no more. */
    if (err->code == EPIPE)
        return -1;
    struct view_options everything = destination->view;
    everything.widest = 0;
    if (view_write_finished(view, &everything, fallback, notes, &(struct error){0}) == 0)
        strlist_add(notes, "the results could not be written, and are above instead");
    return -1;
}

int destination_deliver(const struct destination *destination, const struct result *result,
                        FILE *standard, FILE *fallback, struct strlist *notes, struct error *err)
{
    SCOPED(view_clear) struct view view = view_new(result, destination->view.tree);
    struct error other;
    int saved = destination->save_path ? runfile_save(result, destination->save_path, err) : 0;
    struct error *next = saved < 0 ? &other : err;
    if (view_add_ranks(&view, next) == 0 && view_finish(&view, next) == 0 &&
        destination_show(destination, &view, standard, fallback, notes, next) == 0)
        return saved;
    if (saved < 0)
        strlist_add(notes, other.message);
    return -1;
}

void destination_clear(struct destination *destination)
{
    free(destination->output_path);
    free(destination->save_path);
    destination->output_path = destination->save_path = NULL;
}
