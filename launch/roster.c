#include "launch/roster.h"

#include "base/clock.h"
#include "base/host.h"
#include "base/keyset.h"
#include "launch/lineage.h"
#include "launch/roster_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* These ranks show that a job is going. A file server handles many locks of one file slowly. */
    RANKS_THAT_LOCK = 64,
    /* Among how many runs, and how far up, a process looks for its ancestors. */
    RECENT_RUNS = 4,
    MOST_ANCESTORS = 8,
    MOST_ATTEMPTS = 100,
    NAME_SIZE = RUN_ID_SIZE + 48,
};

/* What a process knows of itself as it looks for its run. */
struct seeker {
    struct rank rank;
    uint64_t family, loaded; /* or 0 */
};

/* The roster's latest runs, the newest first. A number of 0 stands for none. */
struct recent {
    struct {
        long number;
        struct run_id id;
    } runs[RECENT_RUNS];
};

static void note_run(long number, struct run_id id, void *context)
{
    struct recent *recent = context;
    for (int i = RECENT_RUNS - 1; i >= 0 && recent->runs[i].number < number; i--) {
        if (i + 1 < RECENT_RUNS)
            recent->runs[i + 1] = recent->runs[i];
        recent->runs[i].number = number;
        recent->runs[i].id = id;
    }
}

/* "RUN/RANK/" and then `leaf`. */
static const char *rank_entry(char name[static NAME_SIZE], const struct roster *roster,
                              const char *leaf)
{
    char run[RUN_ID_SIZE];
    snprintf(name, NAME_SIZE, "%s/%d/%.32s", run_id_format(run, roster->run), roster->rank, leaf);
    return name;
}

static const char *process_entry(char name[static NAME_SIZE], const struct roster *roster,
                                 uint64_t identity)
{
    char leaf[32];
    snprintf(leaf, sizeof leaf, "p%" PRIx64, identity);
    return rank_entry(name, roster, leaf);
}

static const char *record_entry(char name[static NAME_SIZE], const struct roster *roster)
{
    char leaf[32];
    snprintf(leaf, sizeof leaf, "r%d.%d", roster->context, roster->image);
    return rank_entry(name, roster, leaf);
}

/* Each host has its own, since their clocks differ. */
static const char *time_entry(char name[static NAME_SIZE], const struct roster *roster)
{
    char leaf[32], host[HOST_NAME_SIZE];
    host_name(host);
    snprintf(leaf, sizeof leaf, "t%" PRIx64, keyset_hash(host, strlen(host)));
    return rank_entry(name, roster, leaf);
}

static int open_roster(const struct roster *roster)
{
    return open(roster->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Whether this made the rank's folder. */
static bool take_rank(int folder, const struct roster *roster)
{
    char name[NAME_SIZE];
    mkdirat(folder, run_id_format(name, roster->run), 0777);
    return mkdirat(folder, rank_entry(name, roster, ""), 0777) == 0;
}

/* ---- Finding the run ---- */

/* In a folder that all may write to, such as /tmp, another user could lay a trap. */
static bool is_usable(const char *hidden, const char *results)
{
    struct stat inner, outer;
    mkdir(hidden, 0777);
    return lstat(hidden, &inner) == 0 && S_ISDIR(inner.st_mode) && stat(results, &outer) == 0 &&
           (inner.st_uid == geteuid() || !(outer.st_mode & S_ISVTX)) &&
           access(hidden, W_OK | X_OK) == 0;
}

static int make_roster(struct roster *roster, const char *results, const char *kind)
{
    char *path = roster->folder;
    int length = snprintf(path, PATH_MAX, "%s/" ROSTER_FOLDER, results);
    errno = ENAMETOOLONG;
    if (length > PATH_MAX - 2 * NAME_SIZE)
        return -1;
    if (!is_usable(path, results)) {
        length += snprintf(path + length, NAME_SIZE, "-%u", geteuid());
        if (!is_usable(path, results))
            return -1;
    }
    snprintf(path + length, NAME_SIZE, "/%s", kind);
    mkdir(path, 0777);
    return open_roster(roster);
}

/* Takes over the entry that this identity has in one of the runs, if it has one. */
static bool find_entry(int folder, struct roster *roster, const struct recent *recent,
                       uint64_t identity)
{
    for (int i = 0; i < RECENT_RUNS && recent->runs[i].number; i++) {
        char name[NAME_SIZE], text[NAME_SIZE] = "", *rest;
        roster->run = recent->runs[i].id;
        if (readlinkat(folder, process_entry(name, roster, identity), text, sizeof text - 1) < 0)
            continue;
        roster->is_descendant = true;
        if (identity == roster->identity) {
            roster->context = (int)strtol(text, &rest, 10);
            roster->image = (int)strtol(rest, &rest, 10);
            roster->is_descendant = strtol(rest, NULL, 10);
            /* Without the record of the program before, there is nothing to go on with. */
            bool goes_on = faccessat(folder, record_entry(name, roster), F_OK, 0) == 0;
            roster->image = goes_on ? roster->image + 1 : 0;
            unlinkat(folder, process_entry(name, roster, identity), 0);
        }
        return true;
    }
    return false;
}

static bool find_relatives(int folder, struct roster *roster, const struct recent *recent,
                           uint64_t family)
{
    struct lineage lineage = {0};
    for (int i = 0; recent->runs->number && i < MOST_ANCESTORS && lineage_next(&lineage); i++)
        if (find_entry(folder, roster, recent, lineage.identity))
            return true;
    return family && find_entry(folder, roster, recent, family);
}

static struct run_id new_run(struct rank rank, struct run_id earlier)
{
    uint64_t now = clock_nanoseconds(CLOCK_REALTIME), unique[] = {now, (uint64_t)getpid()};
    /* The hosts' clocks may differ. */
    return (struct run_id){
        now / 1000 > earlier.started ? now / 1000 : earlier.started + 1, rank.job,
        earlier.origin ? earlier.origin : (uint32_t)keyset_hash(unique, sizeof unique) | 1,
        rank.job_size};
}

static bool is_sealed(int folder, struct run_id run)
{
    char name[NAME_SIZE], text[RUN_ID_SIZE];
    snprintf(name, sizeof name, "%s/sealed", run_id_format(text, run));
    return faccessat(folder, name, F_OK, 0) == 0;
}

/* Whether this took the rank in a further job of the run. Only a run that is going gets new ones.
 */
static bool take_guest_rank(int folder, struct run_id run, struct rank rank, bool is_going)
{
    char name[NAME_SIZE], text[RUN_ID_SIZE];
    int length = snprintf(name, sizeof name, "%s/j%" PRIx64 "-%d", run_id_format(text, run),
                          rank.job, rank.job_size);
    if (is_going) {
        mkdirat(folder, text, 0777);
        mkdirat(folder, name, 0777);
    }
    snprintf(name + length, sizeof name - (size_t)length, "/%d", rank.number);
    return symlinkat(".", folder, name) == 0;
}

static void note_time(int folder, const struct roster *roster)
{
    char name[NAME_SIZE], text[32];
    snprintf(text, sizeof text, "%" PRIu64, clock_nanoseconds(CLOCK_REALTIME));
    take_rank(folder, roster);
    unlinkat(folder, time_entry(name, roster), 0);
    (void)!symlinkat(text, folder, name);
}

/* A time that is yet to come is from before the clock was set back. */
static bool was_joined_since(int folder, const struct roster *roster, uint64_t moment)
{
    char name[NAME_SIZE], text[32] = "";
    (void)!readlinkat(folder, time_entry(name, roster), text, sizeof text - 1);
    uint64_t joined = strtoull(text, NULL, 10);
    return joined > moment && joined <= clock_nanoseconds(CLOCK_REALTIME);
}

static bool join_latest(int folder, int lock, struct roster *roster, const struct seeker *seeker)
{
    struct rank rank = seeker->rank;
    bool is_own_job = roster->run.job == rank.job && roster->run.size == rank.job_size;
    bool is_going = roster_is_going(lock, roster->run) ||
                    (seeker->loaded && was_joined_since(folder, roster, seeker->loaded));
    if (!is_going && is_sealed(folder, roster->run))
        return false;
    if (is_own_job && take_rank(folder, roster)) {
        roster->context = 0;
        return true;
    }
    /* A job stays in one run, even if that ends while the job's ranks are starting. */
    return (rank.job_size > 1 && take_guest_rank(folder, roster->run, rank, is_going)) || is_going;
}

/* The lock comes before the link, so that whoever finds the link also finds the run going. */
static int found_run(int folder, int lock, struct roster *roster, struct rank rank, long number)
{
    char name[NAME_SIZE], text[RUN_ID_SIZE];
    struct run_id shown;
    struct recent after = {0};
    roster_read_link(folder, "shown", &shown);
    roster->run = new_run(rank, shown.started > roster->run.started ? shown : roster->run);
    roster_lock(lock, (off_t)roster->run.started, F_RDLCK);
    snprintf(name, sizeof name, "%ld", number);
    int failure = symlinkat(run_id_format(text, roster->run), folder, name) < 0 ? errno : 0;
    if (!failure && take_rank(folder, roster))
        roster->context = 0;
    /* The number may have been free again, because its run is long gone. */
    if (!failure && roster_visit_runs(folder, note_run, &after) == 0 &&
        after.runs->number > number && after.runs->id.started < roster->run.started)
        failure = EEXIST;
    if (failure)
        roster_lock(lock, (off_t)roster->run.started, F_UNLCK);
    return failure;
}

/* Returns 0 or an errno value. */
static int find_run(int folder, int lock, struct roster *roster, const struct seeker *seeker)
{
    int failure = EEXIST;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && failure == EEXIST; attempt++) {
        struct recent recent = {0};
        roster->context = getpid();
        if (roster_visit_runs(folder, note_run, &recent) < 0)
            return errno;
        if (attempt == 0 && find_relatives(folder, roster, &recent, seeker->family))
            return 0;
        roster->run = recent.runs->id;
        if (roster->run.started && join_latest(folder, lock, roster, seeker))
            return 0;
        failure = found_run(folder, lock, roster, seeker->rank, recent.runs->number + 1);
    }
    return failure;
}

/* A mapping holds the lock once the descriptor is closed, until the process ends or execs. */
static void stay_present(int lock, const struct roster *roster)
{
    roster_lock(lock, (off_t)roster->run.started, F_RDLCK);
    void *hold = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, lock, 0);
    /* A child that lingers must not make the next run pass for a part of this one. */
    if (hold != MAP_FAILED)
        madvise(hold, 1, MADV_DONTFORK);
}

static int join(struct roster *roster, const char *results, const char *kind,
                const struct seeker *seeker, struct error *err)
{
    char name[NAME_SIZE];
    struct lineage lineage = {0};
    struct rank rank = seeker->rank;
    *roster = (struct roster){.rank = rank.number};
    roster->identity = lineage_next(&lineage) ? lineage.identity : 0;
    int folder = make_roster(roster, results, kind);
    int lock = folder < 0 ? -1 : roster_open_lock(roster->folder);
    int failure = lock < 0 ? errno : find_run(folder, lock, roster, seeker);
    if (!failure && !roster->is_descendant &&
        (rank.number < RANKS_THAT_LOCK || roster->run.job != rank.job))
        stay_present(lock, roster);
    if (!failure && seeker->family && !roster->is_descendant) {
        take_rank(folder, roster);
        (void)!symlinkat("family", folder, process_entry(name, roster, seeker->family));
    }
    if (!failure && seeker->loaded)
        note_time(folder, roster);
    if (lock >= 0)
        close(lock);
    if (folder >= 0)
        close(folder);
    if (!failure)
        return 0;
    *roster = (struct roster){.run = new_run(rank, (struct run_id){0}), .rank = rank.number};
    return error_system(err, failure, "cannot keep runs apart in %s", results);
}

int roster_join(struct roster *roster, const char *results, const char *kind, struct rank rank,
                const char *family, struct error *err)
{
    uint64_t token = family ? keyset_hash(family, strlen(family)) : 0;
    return join(roster, results, kind, &(struct seeker){rank, token}, err);
}

int roster_join_late(struct roster *roster, const char *results, const char *kind, struct rank rank,
                     uint64_t loaded, struct error *err)
{
    return join(roster, results, kind, &(struct seeker){rank, .loaded = loaded}, err);
}

/* ---- A process's entry ---- */

void roster_inherit(struct roster *roster, int context)
{
    struct lineage lineage = {0};
    roster->identity = lineage_next(&lineage) ? lineage.identity : 0;
    roster->context = context;
    roster->image = 0;
    roster->is_descendant = true;
}

/* Returns 0 or an errno value. A link into the same folder is relative, so that may be moved. */
static int link_record(int folder, const struct roster *roster, const char *record)
{
    char name[NAME_SIZE], near[NAME_MAX + sizeof ROSTER_UP_FROM_RANK];
    size_t length = (size_t)(basename(record) - record);
    snprintf(near, sizeof near, ROSTER_UP_FROM_RANK "%s", basename(record));
    bool is_near = strncmp(roster->folder, record, length) == 0 &&
                   strncmp(roster->folder + length, ROSTER_FOLDER, strlen(ROSTER_FOLDER)) == 0;
    return symlinkat(is_near ? near : record, folder, record_entry(name, roster)) < 0 ? errno : 0;
}

static void link_process(int folder, const struct roster *roster)
{
    char name[NAME_SIZE], text[NAME_SIZE];
    if (!roster->identity)
        return;
    snprintf(text, sizeof text, "%d %d %d", roster->context, roster->image, roster->is_descendant);
    (void)!symlinkat(text, folder, process_entry(name, roster, roster->identity));
}

void roster_sign(struct roster *roster, const char *record)
{
    int folder = open_roster(roster);
    if (folder < 0)
        return;
    if (roster->context)
        take_rank(folder, roster);
    while (link_record(folder, roster, record) == EEXIST) {
        roster->context = roster->context ? roster->context + 1 : getpid();
        roster->image = 0;
    }
    link_process(folder, roster);
    close(folder);
}

void roster_move(struct roster *roster, int rank, const char *record)
{
    char name[NAME_SIZE];
    if (rank == roster->rank && (!roster->context || roster->is_descendant))
        return;
    int folder = open_roster(roster);
    if (folder >= 0) {
        unlinkat(folder, record_entry(name, roster), 0);
        unlinkat(folder, process_entry(name, roster, roster->identity), 0);
    }
    roster->rank = rank;
    roster->context = 0;
    if (folder >= 0) {
        take_rank(folder, roster);
        close(folder);
    }
    roster_sign(roster, record);
}

void roster_seal(const struct roster *roster)
{
    char name[NAME_SIZE], text[RUN_ID_SIZE];
    int folder = open_roster(roster);
    if (folder < 0)
        return;
    snprintf(name, sizeof name, "%s/sealed", run_id_format(text, roster->run));
    (void)!symlinkat(".", folder, name);
    close(folder);
}

void roster_leave(const struct roster *roster)
{
    char name[NAME_SIZE];
    int folder = open_roster(roster);
    if (folder < 0)
        return;
    unlinkat(folder, process_entry(name, roster, roster->identity), 0);
    close(folder);
}

int roster_list(const struct roster *roster, struct strlist *records)
{
    char name[NAME_SIZE], path[PATH_MAX + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", roster->folder, rank_entry(name, roster, ""));
    return *roster->folder ? roster_list_rank(path, records) : 0;
}
