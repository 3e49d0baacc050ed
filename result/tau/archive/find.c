#include "result/tau/archive/find.h"

#include "base/array.h"
#include "result/tau/archive/formats.h"

#include <string.h>
#include <sys/stat.h>

#define USUAL_PREFIX "profile"

bool archive_recognize(const char *path)
{
    SCOPED(archive_stream_close) struct archive_stream stream = {0};
    struct stat status;
    struct error ignored;
    /* Looking into a pipe would take its bytes. */
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return false;
    /* Of a damaged gzip stream, the archive's reader can tell more than any other. */
    if (archive_stream_open(&stream, path, &ignored) < 0)
        return stream.file;
    return archive_is_ppk(&stream) || archive_is_xml(&stream);
}

static int add_file(struct tau_archive *archive, const char *path, struct error *err)
{
    SCOPED(archive_stream_close) struct archive_stream stream = {0};
    if (archive_stream_open(&stream, path, err) < 0)
        return -1;
    if (archive_is_ppk(&stream))
        return archive_read_ppk(archive, &stream, err);
    if (archive_is_xml(&stream))
        return archive_read_xml(archive, &stream, err);
    return error_set(err, "%s:1: not TAU's XML in UTF-8 (expected '<profile_xml>')", path);
}

/* The archive takes the place of the run's files. */
static int begin_archive(struct tau_run *run, const char *title, struct error *err)
{
    tau_run_drop_files(run);
    return (run->archive = tau_archive_new(title)) ? 0 : error_no_memory(err);
}

static int load_file(struct tau_run *run, const char *path, struct error *err)
{
    snprintf(run->path, sizeof run->path, "%s", path);
    if (begin_archive(run, path, err) < 0 || add_file(run->archive, path, err) < 0)
        return -1;
    return tau_archive_finish(run->archive, &run->folders, &run->notes, err);
}

static bool join(char path[static PATH_MAX], const char *directory, const char *start,
                 const char *end)
{
    bool here = strcmp(directory, ".") == 0;
    return snprintf(path, PATH_MAX, "%s%s%s%s", here ? "" : directory, here ? "" : "/", start,
                    end) < PATH_MAX;
}

/* Each thread has a file of its own. Finding none is no error. */
static int load_snapshots(struct tau_run *run, const char *directory, const char *prefix,
                          struct error *err)
{
    SCOPED(tau_folders_clear) struct tau_folders found = {0};
    if (tau_folders_scan(&found, directory, prefix, err) < 0)
        return -1;
    if (!found.count)
        return 0;
    join(run->path, directory, prefix, ".*");
    if (begin_archive(run, run->path, err) < 0)
        return -1;
    for (size_t i = 0; i < found.items->count; i++)
        if (tau_path(run->path, found.items->path, prefix, found.items->ids[i], err) < 0 ||
            add_file(run->archive, run->path, err) < 0)
            return -1;
    return tau_archive_finish(run->archive, &run->folders, &run->notes, err);
}

/* `start` is what the names of a run's files have before their usual ones. */
static bool find_merged(char path[static PATH_MAX], const char *directory, const char *start,
                        struct stat *status)
{
    static const char *const NAMES[] = {TAU_MERGED_FILE, TAU_MERGED_FILE ".gz"};
    for (size_t i = 0; i < ARRAY_LENGTH(NAMES); i++)
        if (join(path, directory, start, NAMES[i]) && stat(path, status) == 0 &&
            S_ISREG(status->st_mode))
            return true;
    return false;
}

static bool is_older(const char *path, const struct stat *other)
{
    struct stat own;
    return stat(path, &own) == 0 && (own.st_mtim.tv_sec != other->st_mtim.tv_sec
                                         ? own.st_mtim.tv_sec < other->st_mtim.tv_sec
                                         : own.st_mtim.tv_nsec < other->st_mtim.tv_nsec);
}

static int find_archive(struct tau_run *run, const char *directory, struct error *err)
{
    char first[PATH_MAX], merged[PATH_MAX], start[NAME_MAX], snapshots[NAME_MAX + 16];
    const struct tau_folder *folder = run->folders.count ? run->folders.items : NULL;
    struct stat status;
    if (folder && tau_path(first, folder->path, run->prefix, *folder->ids, err) < 0)
        return -1;
    if (folder && archive_recognize(first))
        return load_snapshots(run, directory, run->prefix, err);
    if (!run->shows_run)
        return 0;
    snprintf(start, sizeof start, "%.*s", (int)(strlen(run->prefix) - strlen(USUAL_PREFIX)),
             run->prefix);
    if (!find_merged(merged, directory, start, &status)) {
        snprintf(snapshots, sizeof snapshots, "%s" TAU_SNAPSHOT_PREFIX, start);
        return folder ? 0 : load_snapshots(run, directory, snapshots, err);
    }
    if (folder && !is_older(first, &status)) {
        strlist_addf(&run->notes, "%s is left out, as the profile files are newer", merged);
        return 0;
    }
    if (folder)
        strlist_addf(&run->notes, "the profile files are left out, as %s is newer", merged);
    return load_file(run, merged, err);
}

bool archive_is_in(const char *directory)
{
    SCOPED(tau_folders_clear) struct tau_folders found = {0};
    char path[PATH_MAX];
    struct stat status;
    struct error ignored;
    return find_merged(path, directory, "", &status) ||
           (tau_folders_scan(&found, directory, TAU_SNAPSHOT_PREFIX, &ignored) == 0 && found.count);
}

int archive_open_run(struct tau_run *run, const char *path, const char *prefix, struct error *err)
{
    if (!archive_recognize(path))
        return tau_run_open_with(run, path, prefix, find_archive, err);
    *run = (struct tau_run){.prefix = prefix};
    if (load_file(run, path, err) < 0) {
        tau_run_close(run);
        return -1;
    }
    tau_run_note_missing_ranks(run);
    return 0;
}
