#include "analyze/delivery.h"

#include "analyze/workspace.h"
#include "base/array.h"
#include "base/output.h"
#include "base/text.h"
#include "perfctr/regions/regions.h"
#include "report/command/request.h"
#include "report/view/verdict.h"
#include "result/input.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_page(const char *path)
{
    return strcasecmp(output_suffix(path), "html") == 0 ||
           strcasecmp(output_suffix(path), "htm") == 0;
}

static int check_output(const struct analysis_request *request, const char *path, bool tries,
                        struct error *err)
{
    const char *suffix = output_suffix(path);
    if (!is_page(path) && strcasecmp(suffix, "txt") != 0 && strcasecmp(suffix, "json") != 0)
        return error_set(err, "%s must end in .txt, .html or .json", path);
    if (request->save && strcmp(path, request->save) == 0)
        return error_set(err, "-o and --save both name %s", path);
    return tries ? output_check(path, err) : 0;
}

static int refuse_replacing(const char *path, char *const *command, struct error *err)
{
    struct stat own, other;
    for (bool exists = stat(path, &own) == 0 && S_ISREG(own.st_mode); exists && *command; command++)
        if (stat(*command, &other) == 0 && own.st_dev == other.st_dev && own.st_ino == other.st_ino)
            return error_set(err, "%s is part of the command, and would be replaced", path);
    return 0;
}

/* Only the ceilings are kept. */
static int load_ceilings(struct result *result, const char *path, struct error *err)
{
    struct result *other = result_new();
    int status = other ? input_load(other, path, NULL, NULL, err) : error_no_memory(err);
    if (status == 0 && !other->ceiling_count)
        status = error_set(err, "%s holds no ceilings; likwid-bench --roofline --save writes them",
                           path);
    for (size_t i = 0; status == 0 && result && i < other->ceiling_count; i++) {
        struct result_ceiling ceiling = other->ceilings[i];
        ceiling.name = result_text(result, result_string(other, ceiling.name), err);
        ceiling.kernel = result_text(result, result_string(other, ceiling.kernel), err);
        if (ceiling.name < 0 || ceiling.kernel < 0 ||
            ARRAY_PUSH(result->ceilings, result->ceiling_count, ceiling) < 0)
            status = error_no_memory(err);
    }
    result_free(other);
    return status;
}

int delivery_check(const struct analysis_request *request, char *const *command, bool tries_files,
                   struct error *err)
{
    bool has_page = false;
    for (size_t i = 0; i < request->outputs.count; i++) {
        has_page |= is_page(request->outputs.items[i]);
        if (check_output(request, request->outputs.items[i], tries_files, err) < 0 ||
            refuse_replacing(request->outputs.items[i], command, err) < 0)
            return -1;
    }
    if (request->with_source && !has_page)
        return error_set(err, "source can be embedded only in a page: add -o FILE.html");
    if (tries_files && request->save &&
        (refuse_replacing(request->save, command, err) < 0 || output_check(request->save, err) < 0))
        return -1;
    return tries_files && request->ceilings ? load_ceilings(NULL, request->ceilings, err) : 0;
}

/* It holds one rank at a time. */
struct merger {
    struct result *result;
    struct findings findings;
    struct waits waits;
    struct output file;
    struct runfile_writer writer;
    size_t rank_count;
};

static void merger_clear(struct merger *merger)
{
    output_discard(&merger->file);
    waits_clear(&merger->waits);
    findings_clear(&merger->findings);
    result_free(merger->result);
}

/* A rank whose likwid-analyze was killed has left only its records. */
static void load_rank(struct result *result, const char *folder)
{
    SCOPED_FREE char *path = text_format("%s/" WORKSPACE_RANK_FILE, folder);
    struct error err;
    int status = path && access(path, F_OK) == 0 ? runfile_load(result, path, NULL, NULL, &err)
                 : input_holds_profiles(folder)  ? input_load(result, folder, NULL, NULL, &err)
                                                 : regions_recover(result, folder, &err);
    if (status < 0 && result->rank_count)
        strlist_add_once(&result->notes, "%s", err.message);
}

static int take_rank(struct merger *merger, const struct result_rank *rank, struct error *err)
{
    if (findings_add_rank(&merger->findings, merger->result, rank, err) < 0 ||
        waits_add_rank(&merger->waits, rank, err) < 0)
        return -1;
    if (merger->file.stream && !merger->rank_count)
        runfile_begin(&merger->writer, merger->result, merger->file.stream);
    if (merger->file.stream)
        runfile_write_rank(&merger->writer, rank);
    merger->rank_count++;
    return 0;
}

static int merge(struct merger *merger, const char *workspace, struct error *err)
{
    SCOPED(strlist_clear) struct strlist folders = {0};
    struct result *result = merger->result;
    if (workspace_list_ranks(workspace, &folders, err) < 0)
        return -1;
    for (size_t i = 0; i < folders.count; i++) {
        load_rank(result, folders.items[i]);
        for (size_t n = 0; n < result->rank_count; n++)
            if (take_rank(merger, &result->ranks[n], err) < 0)
                return -1;
        result_drop_ranks(result);
    }
    return waits_finish(&merger->waits, err);
}

static int write_output(const struct analysis_request *request, char *run_file, const char *path,
                        struct strlist *notes, struct error *err)
{
    struct report_request report = {.paths = (char *[]){run_file, NULL},
                                    .destination.output = path,
                                    .findings_only = !is_page(path),
                                    .with_source = request->with_source && is_page(path)};
    /* The verdict has had the run's notes, and a page shows its own. Missing source is news. */
    SCOPED(strlist_clear) struct strlist known = {0};
    int status = request_report(&report, report.with_source ? notes : &known, err);
    destination_clear(&report.destination);
    return status;
}

/* The reports are made from the run file, so a stored run gives the same. */
static int write_files(const struct analysis_request *request, struct merger *merger,
                       char *run_file, struct strlist *notes, struct error *err)
{
    struct error later;
    int status = 0;
    runfile_end(&merger->writer);
    if (output_commit(&merger->file, err) < 0)
        return -1;
    for (size_t i = 0; i < request->outputs.count; i++)
        if (write_output(request, run_file, request->outputs.items[i], notes,
                         status < 0 ? &later : err) < 0)
            status = -1;
    return status;
}

int delivery_make(const struct analysis_request *request, const char *workspace, FILE *out,
                  struct strlist *notes, struct error *err)
{
    SCOPED(merger_clear) struct merger merger = {result_new()};
    SCOPED_FREE char *run_file =
        request->save ? text_format("%s", request->save) : text_format("%s/job.run", workspace);
    bool has_files = request->save || request->outputs.count;
    struct verdict verdict;
    struct error cause;
    if (!merger.result || !run_file)
        return error_no_memory(err);
    if (request->ceilings && load_ceilings(merger.result, request->ceilings, &cause) < 0)
        strlist_add(notes, cause.message);
    int opened = has_files ? output_open(&merger.file, run_file, &cause) : 0;
    if (merge(&merger, workspace, err) < 0)
        return -1;
    if (!merger.rank_count)
        return 0;
    verdict_reach(&verdict, &merger.findings, merger.result, &merger.waits);
    fputc('\n', out);
    verdict_write_text(&verdict, true, out);
    fflush(out);
    for (size_t i = 0; i < merger.result->notes.count; i++)
        if (result_note_at(merger.result, i).code == NOTE_FREE_TEXT)
            strlist_add_once(notes, "%s", merger.result->notes.items[i]);
    if (opened < 0)
        return error_set(err, "%s", cause.message);
    return has_files ? write_files(request, &merger, run_file, notes, err) : 0;
}
