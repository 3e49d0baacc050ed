#include "launch/shelf.h"

#include "base/output.h"
#include "launch/roster_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 30000, LONGEST_PAUSE = 500, OPEN_FOLDERS = 8 };

struct sweep {
    const char *results, *roster;
    int folder, lock; /* the roster's */
    struct run_id run, shown;
    shelf_sorter *sort;
    bool has_moved, shown_is_whole;
    int waited; /* milliseconds */
};

/* Waits a little longer each time. False once it has waited long enough. */
static bool pause_once(struct sweep *sweep)
{
    int pause = sweep->waited / 2 < LONGEST_PAUSE ? sweep->waited / 2 + 1 : LONGEST_PAUSE;
    usleep((useconds_t)pause * 1000);
    return (sweep->waited += pause) < PATIENCE_MILLISECONDS;
}

/* Where there are no locks, it does without. */
static bool wait_for_lock(struct sweep *sweep, short type)
{
    while (roster_lock(sweep->lock, ROSTER_WRITING, type) == EAGAIN)
        if (!pause_once(sweep))
            return false;
    return true;
}

static char *path_of(char path[static PATH_MAX], const struct sweep *sweep, struct run_id run,
                     const char *leaf)
{
    char name[RUN_ID_SIZE];
    snprintf(path, PATH_MAX, "%s/%s/%s", sweep->roster, run_id_format(name, run), leaf);
    return path;
}

/* Whether this made the mark. */
static bool mark(const struct sweep *sweep, struct run_id run, const char *leaf)
{
    char path[PATH_MAX];
    mkdir(path_of(path, sweep, run, ""), 0777);
    return symlink(".", path_of(path, sweep, run, leaf)) == 0;
}

/* Returns 0 or an errno value. The folder `to` is made when it is first needed. */
static int move_result(const char *source, const char *target, const char *to)
{
    struct error err;
    if (rename(source, target) == 0)
        return 0;
    if (output_make_folder(to, &err) < 0)
        return err.code ? err.code : EIO;
    return rename(source, target) == 0 || errno == ENOENT ? 0 : errno;
}

/* Returns 0 or an errno value: a file that stays behind would pass for one of the new run. */
static int move_results(struct sweep *sweep, const char *from, const char *to, bool is_top)
{
    DIR *listing = opendir(from);
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR ? 0 : errno;
    int failure = 0;
    for (const struct dirent *entry; !failure && (entry = readdir(listing));) {
        char source[PATH_MAX], target[PATH_MAX];
        enum shelf_item item = sweep->sort(entry->d_name);
        if (item == SHELF_OTHER || (item == SHELF_HOLDER && !is_top))
            continue;
        snprintf(source, sizeof source, "%s/%s", from, entry->d_name);
        snprintf(target, sizeof target, "%s/%s%s", to, item == SHELF_RESULT ? SHELF_EARLIER : "",
                 entry->d_name);
        if (item == SHELF_HOLDER) {
            failure = move_results(sweep, source, target, false);
            rmdir(source);
        } else {
            failure = move_result(source, target, to);
            sweep->has_moved = true;
        }
    }
    closedir(listing);
    return failure;
}

/* Also true if that cannot be told. */
static bool has_records(const struct sweep *sweep, struct run_id run)
{
    char path[PATH_MAX];
    struct strlist records = {0};
    DIR *listing = opendir(path_of(path, sweep, run, ""));
    if (!listing)
        return errno != ENOENT;
    for (const struct dirent *entry; !records.count && (entry = readdir(listing));)
        if (entry->d_name[strspn(entry->d_name, "0123456789")] == '\0')
            roster_list_rank(path_of(path, sweep, run, entry->d_name), &records);
    closedir(listing);
    bool found = records.count || records.failed;
    strlist_clear(&records);
    return found;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_if_replaced(long number, struct run_id run, void *context)
{
    const struct sweep *sweep = context;
    char path[PATH_MAX];
    if (run.started >= sweep->shown.started || roster_is_going(sweep->lock, run) ||
        access(path_of(path, sweep, run, "keep"), F_OK) == 0 || has_records(sweep, run))
        return;
    nftw(path_of(path, sweep, run, ""), remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    snprintf(path, sizeof path, "%ld", number);
    unlinkat(sweep->folder, path, 0);
}

static int relink(const struct sweep *sweep, const char *name, struct run_id run)
{
    char text[RUN_ID_SIZE];
    unlinkat(sweep->folder, "new", 0);
    return symlinkat(run_id_format(text, run), sweep->folder, "new") < 0
               ? -1
               : renameat(sweep->folder, "new", sweep->folder, name);
}

/* A sweep that is cut short leaves the same run shown, and the next one goes on with it. */
static int sweep_folder(struct sweep *sweep)
{
    char path[PATH_MAX];
    /* Results of unknown origin get a folder that has no number, and so is never removed. */
    struct run_id earlier =
        sweep->shown.started ? sweep->shown : (struct run_id){sweep->run.started - 1};
    int failure = move_results(sweep, sweep->results, path_of(path, sweep, earlier, ""), true);
    if (failure)
        return failure;
    if ((sweep->has_moved && relink(sweep, "previous", earlier) < 0) ||
        relink(sweep, "shown", sweep->run) < 0)
        return errno;
    sweep->shown_is_whole = sweep->has_moved && !has_records(sweep, earlier);
    return 0;
}

static bool is_due(struct sweep *sweep)
{
    roster_read_link(sweep->folder, "shown", &sweep->shown);
    return sweep->shown.started < sweep->run.started;
}

/* Returns 0 once this run or a later one is shown, or else an errno value. */
static int make_way(struct sweep *sweep)
{
    while (is_due(sweep)) {
        int refusal = roster_lock(sweep->lock, ROSTER_SWEEPING, F_WRLCK);
        if (refusal == EAGAIN || (refusal && !mark(sweep, sweep->run, "sweeping"))) {
            if (!pause_once(sweep))
                return ETIMEDOUT;
            continue;
        }
        int failure = !is_due(sweep)                  ? 0
                      : wait_for_lock(sweep, F_WRLCK) ? sweep_folder(sweep)
                                                      : ETIMEDOUT;
        roster_lock(sweep->lock, ROSTER_WRITING, F_UNLCK);
        if (sweep->shown_is_whole)
            roster_visit_runs(sweep->folder, remove_if_replaced, sweep);
        roster_lock(sweep->lock, ROSTER_SWEEPING, F_UNLCK);
        return failure;
    }
    return 0;
}

int shelf_open(struct shelf *shelf, const char *results, const char *roster, struct run_id run,
               shelf_sorter *sort, struct error *err)
{
    *shelf = (struct shelf){.prefix = "", .lock = -1};
    snprintf(shelf->folder, sizeof shelf->folder, "%s", results);
    /* The program may have removed the folder. */
    if (output_make_folder(*roster ? roster : results, err) < 0)
        return -1;
    if (!*roster)
        return 0;
    struct sweep sweep = {results,
                          roster,
                          open(roster, O_PATH | O_DIRECTORY | O_CLOEXEC),
                          roster_open_lock(roster),
                          run,
                          .sort = sort};
    shelf->lock = sweep.lock;
    int failure = sweep.folder < 0 || sweep.lock < 0 ? errno : make_way(&sweep);
    if (!failure && !wait_for_lock(&sweep, F_RDLCK))
        failure = ETIMEDOUT;
    if (!failure && !is_due(&sweep) && !run_id_equal(sweep.shown, run)) {
        mark(&sweep, run, "keep");
        *strrchr(path_of(shelf->folder, &sweep, run, ""), '/') = '\0';
        shelf->prefix = SHELF_EARLIER;
    }
    if (sweep.folder >= 0)
        close(sweep.folder);
    if (!failure)
        return 0;
    shelf_close(shelf);
    return error_system(err, failure, "cannot set an earlier run's files aside in %s", results);
}

void shelf_close(struct shelf *shelf)
{
    if (shelf->lock >= 0)
        close(shelf->lock);
    shelf->lock = -1;
}

bool shelf_shows(const char *roster, struct run_id run)
{
    char path[PATH_MAX + sizeof "/shown"];
    struct run_id shown;
    snprintf(path, sizeof path, "%s/shown", roster);
    return roster_read_link(AT_FDCWD, path, &shown) && run_id_equal(shown, run);
}

bool shelf_trace_back(const char *folder, struct run_id *run, char results[static PATH_MAX])
{
    if (!realpath(folder, results) || !run_id_parse(basename(results), run))
        return false;
    /* It is RESULTS/.corescope/KIND/RUN. */
    char *slash = NULL;
    for (int level = 0; level < 3 && (slash = strrchr(results, '/')); level++)
        *slash = '\0';
    bool found = slash && strncmp(slash + 1, ROSTER_FOLDER, strlen(ROSTER_FOLDER)) == 0;
    if (!*results)
        memcpy(results, "/", sizeof "/");
    return found;
}

bool shelf_find(char folder[static PATH_MAX], const char *results, const char *kind,
                struct run_id run)
{
    char name[RUN_ID_SIZE];
    snprintf(folder, PATH_MAX, "%s/" ROSTER_FOLDER "/%s/%s", results, kind,
             run_id_format(name, run));
    if (access(folder, F_OK) < 0)
        snprintf(folder, PATH_MAX, "%s/" ROSTER_FOLDER "-%u/%s/%s", results, geteuid(), kind, name);
    return access(folder, F_OK) == 0;
}
