#include "result/input.h"

#include "result/live/format.h"
#include "result/live/mapped.h"
#include "result/live/record.h"
#include "result/tau/import.h"
#include "result/tau/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct loading {
    struct result *result;
    runfile_visitor *visit;
    void *context;
    struct error *err;
};

static int rank_done(const struct loading *loading)
{
    return loading->visit ? loading->visit(loading->result, loading->context, loading->err) : 0;
}

/* Returns 1 if it added the thread, and 0 if its files are outdated. */
static int load_thread(const struct loading *loading, struct tau_run *run,
                       struct tau_import *import, struct tau_id id, bool starts_rank)
{
    struct tau_file *files = calloc(run->folders.count, sizeof *files);
    if (!files)
        return error_no_memory(loading->err);
    int status = 1;
    for (size_t i = 0; i < run->folders.count && status > 0; i++)
        status = tau_run_read(run, i, id, &files[i], loading->err);
    if (status > 0 &&
        tau_import_thread(import, id, starts_rank, files, run->folders.count, loading->err) < 0)
        status = -1;
    for (size_t i = 0; i < run->folders.count; i++)
        tau_file_clear(&files[i]);
    free(files);
    return status;
}

/* Adds the records of the ranks up to `last`, from `*next` on. */
static int load_records(const struct loading *loading, const struct tau_run *run, size_t *next,
                        int last)
{
    struct strlist records = {run->records.items + *next};
    while (*next < run->records.count && run->owners[*next].rank <= last)
        ++*next, records.count++;
    return records.count ? live_read_all(loading->result, &records, loading->err) : 0;
}

/* A visitor gets one rank at a time, with all its files and records. */
static int load_profiles(const struct loading *loading, struct tau_run *run)
{
    const struct tau_id *id = run->folders.count ? run->folders.items->ids : NULL;
    size_t files_left = id ? run->folders.items->count : 0, record = 0;
    struct tau_import import = {loading->result};
    int status = 0;
    while (status >= 0 && (files_left || record < run->records.count)) {
        size_t known = loading->result->rank_count;
        int rank =
            record < run->records.count && (!files_left || run->owners[record].rank < id->node)
                ? run->owners[record].rank
                : id->node;
        for (; status >= 0 && files_left && id->node == rank; id++, files_left--)
            status = load_thread(loading, run, &import, *id, loading->result->rank_count == known);
        if (status >= 0)
            status = load_records(loading, run, &record, rank);
        if (status >= 0 && loading->result->rank_count > known)
            status = rank_done(loading);
    }
    tau_import_clear(&import);
    for (size_t i = 0; i < run->notes.count; i++)
        result_add_note(loading->result, (struct result_note){NOTE_RUN}, "%s", run->notes.items[i]);
    return status < 0 ? -1 : 0;
}

static bool starts_with(const char *path, const char *start)
{
    char found[32] = "";
    struct stat status;
    /* Looking into a pipe would take its bytes. */
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    mapped_copy_start(fd, found, strlen(start));
    close(fd);
    return strcmp(found, start) == 0;
}

static int load_run_files(const struct loading *loading, const char *directory)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, NULL, versionsort), status = 0, found = 0;
    if (count < 0)
        return error_system(loading->err, errno, "cannot read %s", directory);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (status == 0 &&
            snprintf(path, sizeof path, "%s/%s", directory, entries[i]->d_name) < PATH_MAX &&
            starts_with(path, "{\"record\":\"header\"") && ++found)
            status =
                runfile_load(loading->result, path, loading->visit, loading->context, loading->err);
        free(entries[i]);
    }
    free(entries);
    return found ? status
                 : error_set(loading->err, "%s holds no profile.N.C.T files, records or run files",
                             directory);
}

static int load_folder(const struct loading *loading, const char *directory)
{
    struct tau_run run;
    if (tau_run_open(&run, directory, "profile", loading->err) < 0)
        return -1;
    int status = 0;
    if (!run.folders.count && !run.records.count)
        status = load_run_files(loading, directory);
    else
        status = load_profiles(loading, &run);
    tau_run_close(&run);
    return status;
}

bool input_holds_profiles(const char *path)
{
    struct tau_run run;
    struct error ignored;
    if (tau_run_open(&run, path, "profile", &ignored) < 0)
        return false;
    bool holds = run.folders.count || run.records.count;
    tau_run_close(&run);
    return holds;
}

int input_load(struct result *result, const char *path, runfile_visitor *visit, void *context,
               struct error *err)
{
    struct loading loading = {result, visit, context, err};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return load_folder(&loading, path);
    if (starts_with(path, LIVE_MAGIC))
        return live_read(result, path, err) < 0 ? -1 : rank_done(&loading);
    return runfile_load(result, path, visit, context, err);
}
