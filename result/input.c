#include "result/input.h"

#include "result/live/format.h"
#include "result/live/mapped.h"
#include "result/live/record.h"
#include "result/tau/archive/find.h"
#include "result/tau/import.h"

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

/* A thread whose files are outdated is left out. */
static int load_thread(const struct loading *loading, struct tau_run *run,
                       struct tau_import *import, struct tau_id id, bool starts_rank)
{
    struct tau_file *files = calloc(run->folders.count, sizeof *files);
    if (!files)
        return error_no_memory(loading->err);
    int status = 0;
    size_t count = 0;
    for (size_t i = 0; i < run->folders.count && status >= 0; i++)
        count += (status = tau_run_read(run, i, id, &files[count], loading->err)) > 0;
    if (status >= 0 && count)
        status = tau_import_thread(import, id, starts_rank, files, count, loading->err);
    for (size_t i = 0; i < count; i++)
        tau_file_clear(&files[i]);
    free(files);
    return status;
}

/* How far a run has been read. */
struct position {
    size_t file, record;
};

static const struct tau_id *file_at(const struct tau_run *run, size_t file)
{
    const struct tau_folder *folder = run->folders.items;
    return run->folders.count && file < folder->count ? &folder->ids[file] : NULL;
}

/* Moves to the first rank from `*rank` on. False if there is none. */
static bool find_rank(const struct tau_run *run, struct position *at, long *rank)
{
    const struct tau_id *id;
    while ((id = file_at(run, at->file)) && id->node < *rank)
        at->file++;
    while (at->record < run->records.count && run->owners[at->record].rank < *rank)
        at->record++;
    bool has_record = at->record < run->records.count;
    if (has_record && (!id || run->owners[at->record].rank < id->node))
        *rank = run->owners[at->record].rank;
    else if (id)
        *rank = id->node;
    return has_record || id;
}

/* Returns 1, and adds nothing, if one of its processes has ended meanwhile. */
static int load_rank(const struct loading *loading, struct tau_run *run, struct tau_import *import,
                     struct position at, long rank)
{
    struct result *result = loading->result;
    size_t known = result->rank_count;
    for (const struct tau_id *id; (id = file_at(run, at.file)) && id->node == rank; at.file++)
        if (load_thread(loading, run, import, *id, result->rank_count == known) < 0)
            return -1;
    struct strlist records = {run->records.items + at.record};
    for (; at.record < run->records.count && run->owners[at.record].rank == rank; at.record++)
        records.count++;
    size_t notes = result->notes.count;
    int status = records.count ? live_read_all(result, &records, loading->err) : 0;
    if (!tau_any_record_is_gone(&records))
        return status < 0 ? -1 : result->rank_count > known ? rank_done(loading) : 0;
    while (result->rank_count > known)
        result_drop_last_rank(result);
    result_drop_notes(result, notes);
    return 1;
}

/* A visitor gets one rank at a time, with all its files and records. */
static int load_profiles(const struct loading *loading, struct tau_run *run, const char *directory)
{
    SCOPED(tau_import_clear) struct tau_import import = {loading->result};
    struct position at = {0};
    int status = 0;
    for (long rank = INT_MIN; status >= 0 && find_rank(run, &at, &rank);) {
        status = load_rank(loading, run, &import, at, rank);
        if (status > 0) {
            tau_run_close(run);
            status = archive_open_run(run, directory, "profile", loading->err);
            at = (struct position){0};
        } else {
            rank++;
        }
    }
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

int input_list_run_files(struct strlist *paths, const char *directory, struct error *err)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, NULL, versionsort);
    if (count < 0)
        return error_system(err, errno, "cannot read %s", directory);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", directory, entries[i]->d_name) < PATH_MAX &&
            starts_with(path, "{\"record\":\"header\""))
            strlist_add(paths, path);
        free(entries[i]);
    }
    free(entries);
    return paths->failed ? error_no_memory(err) : 0;
}

static int load_run_files(const struct loading *loading, const char *directory)
{
    SCOPED(strlist_clear) struct strlist paths = {0};
    int status = input_list_run_files(&paths, directory, loading->err);
    if (status == 0 && !paths.count)
        return error_set(loading->err, "%s holds no profile.N.C.T files, records or run files",
                         directory);
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        status = runfile_load(loading->result, paths.items[i], loading->visit, loading->context,
                              loading->err);
    return status;
}

static int load_folder_or_archive(const struct loading *loading, const char *path)
{
    struct tau_run run;
    if (archive_open_run(&run, path, "profile", loading->err) < 0)
        return -1;
    int status = 0;
    if (!run.folders.count && !run.records.count)
        status = load_run_files(loading, path);
    else
        status = load_profiles(loading, &run, path);
    tau_run_close(&run);
    return status;
}

bool input_holds_profiles(const char *path)
{
    struct tau_run run;
    struct error ignored;
    if (archive_recognize(path))
        return true;
    if (tau_run_open(&run, path, "profile", &ignored) < 0)
        return false;
    bool holds = run.folders.count || run.records.count;
    tau_run_close(&run);
    return holds || archive_is_in(path);
}

int input_load(struct result *result, const char *path, runfile_visitor *visit, void *context,
               struct error *err)
{
    struct loading loading = {result, visit, context, err};
    struct stat status;
    if ((stat(path, &status) == 0 && S_ISDIR(status.st_mode)) || archive_recognize(path))
        return load_folder_or_archive(&loading, path);
    if (starts_with(path, LIVE_MAGIC))
        return live_read(result, path, err) < 0 ? -1 : rank_done(&loading);
    return runfile_load(result, path, visit, context, err);
}
