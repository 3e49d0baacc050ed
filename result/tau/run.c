#include "result/tau/run.h"

#include "base/array.h"
#include "base/clock.h"
#include "launch/shelf.h"
#include "result/outcome.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct found_record {
    struct live_owner owner; /* its rank is RESULT_NONE if the record is damaged */
    char *path;
};

/* A run that has files or records in the folder. One without an identity has only a time. */
struct candidate {
    struct run_id id;
    uint64_t microseconds;
    int32_t job_size;
};

static struct candidate candidate_of(const struct live_process *process, uint64_t nanoseconds)
{
    return (struct candidate){process->run,
                              process->run.started ? process->run.started : nanoseconds / 1000,
                              outcome_job_size(process)};
}

/* Returns as tau_archive_read() does. The run's `path` is then that of the file. */
static int read_file(struct tau_run *run, size_t number, struct tau_id id, struct tau_file *file,
                     struct error *err)
{
    const struct tau_folder *folder = &run->folders.items[number];
    if (run->archive)
        return tau_archive_read(run->archive, folder, id, file, err);
    if (tau_path(run->path, folder->path, run->prefix, id, err) < 0)
        return -1;
    return tau_file_read(file, run->path, err) < 0 ? -1 : 1;
}

/* All files of a folder are of one run, or the user has put them together. */
static struct candidate run_of_files(struct tau_run *run)
{
    const struct tau_folder *folder = run->folders.items;
    struct live_process process = {0};
    struct tau_file file = {0};
    struct stat status = {0};
    struct error ignored;
    if (run->folders.count && read_file(run, 0, *folder->ids, &file, &ignored) >= 0)
        outcome_from_file(&file, &process);
    if (run->folders.count)
        stat(run->path, &status);
    tau_file_clear(&file);
    return candidate_of(&process, (uint64_t)status.st_mtim.tv_sec * NANOSECONDS_PER_SECOND +
                                      status.st_mtim.tv_nsec);
}

bool tau_may_be_one_run(struct run_id a, struct run_id b)
{
    return run_id_equal(a, b) ||
           (a.size > 1 && a.size == b.size && a.job == b.job && a.origin != b.origin);
}

bool tau_has_other_files(const char *directory, struct run_id id)
{
    struct tau_run run = {.prefix = "profile"};
    struct error ignored;
    bool found = tau_folders_scan(&run.folders, directory, run.prefix, &ignored) == 0 &&
                 run.folders.count && !tau_may_be_one_run(run_of_files(&run).id, id);
    tau_run_close(&run);
    return found;
}

static int compare_records(const void *left, const void *right)
{
    const struct live_owner *a = left, *b = right;
    int64_t keys[][2] = {{a->rank, b->rank},
                         {(int64_t)a->process.run.started, (int64_t)b->process.run.started},
                         {a->process.context, b->process.context},
                         {a->process.image, b->process.image},
                         {(int64_t)a->started, (int64_t)b->started}};
    for (size_t i = 0; i < ARRAY_LENGTH(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/*
 * NULL if memory is short. A damaged record is reported when it is read. That of a process which
 * was killed before it had a context is left out: it is empty, and must not stand for another
 * process.
 */
static struct found_record *peek_all(struct tau_run *run, const struct strlist *paths,
                                     size_t *count)
{
    struct found_record *found = calloc(paths->count + 1, sizeof *found);
    struct error ignored;
    if (!found || !(run->owners = calloc(paths->count + 1, sizeof *run->owners)))
        return free(found), NULL;
    for (size_t i = *count = 0; i < paths->count; i++) {
        struct found_record record = {.path = paths->items[i]};
        if (live_peek(record.path, &record.owner, &ignored) < 0)
            record.owner.rank = RESULT_NONE;
        if (record.owner.process.context != LIVE_UNSIGNED)
            found[(*count)++] = record;
    }
    qsort(found, *count, sizeof *found, compare_records);
    return found;
}

static void keep(struct tau_run *run, const struct found_record *record)
{
    int key[] = {record->owner.rank, record->owner.process.context};
    run->owners[run->records.count] = record->owner;
    strlist_add(&run->records, record->path);
    if (record->owner.process.run.started && keyset_add(&run->recorded, key, sizeof key) < 0)
        run->records.failed = true;
}

int tau_run_of_records(struct tau_run *run, const struct strlist *records, struct error *err)
{
    *run = (struct tau_run){0};
    size_t count;
    struct found_record *found = peek_all(run, records, &count);
    for (size_t i = 0; found && i < count; i++)
        keep(run, &found[i]);
    free(found);
    return run->owners && !run->records.failed ? 0 : error_no_memory(err);
}

size_t tau_run_process_length(const struct tau_run *run, size_t first)
{
    const struct live_owner *start = &run->owners[first], *next = start + 1;
    while (next < run->owners + run->records.count && next->process.image &&
           next->rank == start->rank && next->process.context == start->process.context &&
           run_id_equal(next->process.run, start->process.run))
        next++;
    return (size_t)(next - start);
}

/* ---- Choosing the run ---- */

struct choice {
    struct tau_run *run;
    const char *results;
    struct candidate latest;
    struct keyset ranks, filed; /* of the chosen run: all ranks; ranks and contexts with files */
};

static void list_own(struct choice *choice, const struct found_record *found, size_t count)
{
    const struct tau_folder *folder = choice->run->folders.items;
    for (size_t i = 0; choice->run->folders.count && i < folder->count; i++) {
        int key[] = {folder->ids[i].node, folder->ids[i].context};
        keyset_add(&choice->ranks, key, sizeof *key);
        keyset_add(&choice->filed, key, sizeof key);
    }
    for (size_t i = 0; i < count; i++)
        if (found[i].owner.rank != RESULT_NONE &&
            run_id_equal(found[i].owner.process.run, choice->latest.id))
            keyset_add(&choice->ranks, &found[i].owner.rank, sizeof(int));
}

static bool belongs(const struct choice *choice, const struct live_owner *owner)
{
    return owner->rank == RESULT_NONE || run_id_equal(owner->process.run, choice->latest.id) ||
           (tau_may_be_one_run(owner->process.run, choice->latest.id) &&
            keyset_find(&choice->ranks, &owner->rank, sizeof owner->rank) < 0);
}

/* A process's first record is removed first, once its files are whole. */
static bool is_remnant(const struct choice *choice, const struct live_owner *owner)
{
    int key[] = {owner->rank, owner->process.context};
    return owner->process.image && keyset_find(&choice->run->recorded, key, sizeof key) < 0 &&
           keyset_find(&choice->filed, key, sizeof key) >= 0;
}

static void note_other_run(const struct choice *choice, const struct found_record *record)
{
    char folder[PATH_MAX];
    bool has_folder = shelf_find(folder, choice->results, TAU_ROSTER, record->owner.process.run);
    if (has_folder)
        strlist_add_once(&choice->run->notes,
                         "an earlier run that did not finish is left out; to read it, name %s",
                         folder);
    else
        strlist_add_once(&choice->run->notes,
                         "the records of an earlier run are left out; to read them, name them");
}

static void note_missing_ranks(const struct choice *choice)
{
    size_t found = choice->ranks.count;
    if (found && found < (size_t)choice->latest.job_size)
        strlist_addf(&choice->run->notes, "only %zu of the job's %d ranks have left a profile",
                     found, choice->latest.job_size);
}

/* `wanted` is NULL for the latest run. */
static void choose(struct choice *choice, const struct run_id *wanted,
                   const struct found_record *found, size_t count)
{
    struct tau_run *run = choice->run;
    struct candidate files = choice->latest = run_of_files(run);
    if (wanted)
        choice->latest.id = *wanted;
    for (size_t i = 0; i < count && !wanted; i++) {
        struct candidate other = candidate_of(&found[i].owner.process, found[i].owner.started);
        if (other.microseconds > choice->latest.microseconds)
            choice->latest = other;
    }
    if (run->folders.count && !wanted && !tau_may_be_one_run(files.id, choice->latest.id)) {
        strlist_add(&run->notes, "the profile files are of an earlier run, and are left out");
        tau_run_drop_files(run);
    }
    list_own(choice, found, count);
    for (size_t i = 0; i < count; i++) {
        if (belongs(choice, &found[i].owner) && !is_remnant(choice, &found[i].owner))
            keep(run, &found[i]);
        else if (!belongs(choice, &found[i].owner) && !wanted)
            note_other_run(choice, &found[i]);
    }
    for (size_t i = 0; i < run->records.count; i++)
        if (run->owners[i].rank != RESULT_NONE)
            keyset_add(&choice->ranks, &run->owners[i].rank, sizeof(int));
    note_missing_ranks(choice);
}

void tau_run_note_missing_ranks(struct tau_run *run)
{
    struct choice choice = {run, .latest = run_of_files(run)};
    list_own(&choice, NULL, 0);
    note_missing_ranks(&choice);
    keyset_clear(&choice.ranks);
    keyset_clear(&choice.filed);
}

static int scan(struct tau_run *run, const char *directory, tau_archive_finder *find_archive,
                struct error *err)
{
    if (tau_folders_scan(&run->folders, directory, run->prefix, err) < 0)
        return -1;
    return find_archive ? find_archive(run, directory, err) : 0;
}

/* `wanted` is the run that was moved from `results` to `directory`, or NULL. */
static int find_files(struct tau_run *run, const char *directory, const char *results,
                      const struct run_id *wanted, tau_archive_finder *find_archive,
                      struct error *err)
{
    run->prefix = wanted ? SHELF_EARLIER "profile" : "profile";
    if (scan(run, directory, find_archive, err) < 0)
        return -1;
    if (!wanted || run->folders.count)
        return 0;
    /* Until the next run writes, a run's files are still where it wrote them. */
    run->prefix = "profile";
    if (scan(run, results, find_archive, err) < 0)
        return -1;
    if (!run_id_equal(run_of_files(run).id, *wanted))
        tau_run_drop_files(run);
    return 0;
}

static bool is_removed(const char *record)
{
    struct stat status;
    return lstat(record, &status) < 0 && errno == ENOENT;
}

/* A process's files come before its record goes, so the records are looked for first. */
static int find_run(struct tau_run *run, const char *directory, tau_archive_finder *find_archive,
                    struct error *err)
{
    char moved_from[PATH_MAX];
    struct run_id moved;
    const struct run_id *wanted = shelf_trace_back(directory, &moved, moved_from) ? &moved : NULL;
    struct choice choice = {run, wanted ? moved_from : directory};
    SCOPED(strlist_clear) struct strlist paths = {0};
    if (live_list(&paths, choice.results, err) < 0)
        return -1;
    size_t count, present = 0;
    SCOPED_FREE struct found_record *found = peek_all(run, &paths, &count);
    if (!found)
        return error_no_memory(err);
    for (size_t i = 0; i < count; i++)
        if (found[i].owner.rank != RESULT_NONE || !is_removed(found[i].path))
            found[present++] = found[i];
    if (find_files(run, directory, choice.results, wanted, find_archive, err) < 0)
        return -1;
    choose(&choice, wanted, found, present);
    keyset_clear(&choice.ranks);
    keyset_clear(&choice.filed);
    return run->records.failed ? error_no_memory(err) : 0;
}

int tau_run_open_with(struct tau_run *run, const char *directory, const char *prefix,
                      tau_archive_finder *find_archive, struct error *err)
{
    /* Dumps and snapshots are of their own moment. */
    *run = (struct tau_run){prefix, .shows_run = strcmp(prefix, "profile") == 0};
    int status = (run->shows_run ? find_run : scan)(run, directory, find_archive, err);
    if (status < 0)
        tau_run_close(run);
    return status;
}

int tau_run_open(struct tau_run *run, const char *directory, const char *prefix, struct error *err)
{
    return tau_run_open_with(run, directory, prefix, NULL, err);
}

bool tau_any_record_is_gone(const struct strlist *records)
{
    for (size_t i = 0; i < records->count; i++)
        if (is_removed(records->items[i]))
            return true;
    return false;
}

/* ---- Reading ---- */

/* Where neither has an identity, the file may be of an earlier run, or a dump of this process. */
static bool outdates(const struct live_owner *owner, const struct tau_file *file, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 &&
        (uint64_t)status.st_mtim.tv_sec * NANOSECONDS_PER_SECOND + status.st_mtim.tv_nsec <
            owner->started)
        return true;
    struct strlist pairs = {0};
    struct error err;
    const char *pid =
        tau_file_metadata(file, &pairs, &err) ? NULL : tau_metadata_value(&pairs, "pid");
    bool own = pid && strtol(pid, NULL, 10) == owner->pid;
    strlist_clear(&pairs);
    return own;
}

bool tau_run_has_record(const struct tau_run *run, struct tau_id id)
{
    return keyset_find(&run->recorded, (int[]){id.node, id.context}, 2 * sizeof(int)) >= 0;
}

int tau_run_read(struct tau_run *run, size_t folder, struct tau_id id, struct tau_file *file,
                 struct error *err)
{
    struct live_process process;
    *file = (struct tau_file){0};
    if (tau_run_has_record(run, id))
        return 0;
    int status = read_file(run, folder, id, file, err);
    if (status <= 0) {
        tau_file_clear(file);
        return status;
    }
    for (size_t i = 0; !run->recorded.count && i < run->records.count; i++)
        if (run->owners[i].rank == id.node && outdates(&run->owners[i], file, run->path)) {
            tau_file_clear(file);
            return 0;
        }
    /* Only a job's first rank can tell whether a process of the run has started the job. */
    if (id.context && outcome_from_file(file, &process) && !process.is_descendant &&
        (id.node == 0 || outcome_job_size(&process) <= 1))
        strlist_add_once(&run->notes, "several programs ran in this folder at the same time; each "
                                      "has a context of its own, and totals cover them all");
    return 1;
}

void tau_run_drop_files(struct tau_run *run)
{
    tau_folders_clear(&run->folders);
    tau_archive_free(run->archive);
    run->archive = NULL;
}

void tau_run_close(struct tau_run *run)
{
    tau_run_drop_files(run);
    strlist_clear(&run->records);
    strlist_clear(&run->notes);
    keyset_clear(&run->recorded);
    free(run->owners);
    run->owners = NULL;
}
