#include "runtime/plugin/delivery.h"

#include "base/output.h"
#include "perfctr/regions/brief.h"
#include "report/view.h"
#include "result/live/record.h"
#include "runtime/plugin/marker_totals.h"
#include "runtime/plugin/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define RECORDS_SUFFIX ".records"

/* ---- The start ---- */

/* The program may change its folder before it closes. A link stays a link. */
static int find_result_file(struct delivery *delivery, const char *path, struct error *err)
{
    char folder[PATH_MAX] = "";
    if (!output_is_stream(path) && realpath(path, delivery->result_file))
        return 0;
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return error_system(err, errno, "cannot write %s", path);
    if (snprintf(delivery->result_file, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) >=
        PATH_MAX)
        return error_system(err, ENAMETOOLONG, "cannot write %s", path);
    return 0;
}

/* Each result file of a folder has runs of its own. */
static void join_run(struct delivery *delivery, uint64_t loaded)
{
    char results[PATH_MAX], kind[32];
    const char *file = delivery->result_file, *name = strrchr(file, '/') + 1;
    struct error err;
    snprintf(results, sizeof results, "%.*s", (int)(name - file), file);
    snprintf(kind, sizeof kind, "markers-%" PRIx64, keyset_hash(name, strlen(name)));
    if (roster_join_late(&delivery->roster, results, kind, rank_read(), loaded, &err) < 0)
        delivery->warn("%s; programs that share %s overwrite one another", err.message, file);
    else if (strlen(name) + strlen(RECORDS_SUFFIX) > NAME_MAX ||
             snprintf(delivery->records, PATH_MAX, "%s" RECORDS_SUFFIX, file) >= PATH_MAX)
        *delivery->records = '\0';
}

int delivery_begin(struct delivery *delivery, const char *result_file, const char *cpus,
                   uint64_t loaded, unsigned round, plugin_warner *warn, struct error *err)
{
    uint64_t process[] = {loaded, (uint64_t)getpid()};
    delivery->author = keyset_hash(process, sizeof process) | 1;
    delivery->round = round;
    delivery->warn = warn;
    if (output_check(result_file, err) < 0 || find_result_file(delivery, result_file, err) < 0 ||
        cpulist_parse(&delivery->cpus, cpus, err) < 0)
        return -1;
    if (output_is_stream(result_file))
        delivery->roster.run = run_id_new(1);
    else
        join_run(delivery, loaded);
    return 0;
}

/* Only its locks matter here, so an empty file serves if the program has removed it. */
static int open_brief(const char *folder)
{
    char path[PATH_MAX + sizeof BRIEF_FILE];
    snprintf(path, sizeof path, "%s/" BRIEF_FILE, folder);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
}

void delivery_sign(struct delivery *delivery, const char *folder, const char *record)
{
    delivery->folder = folder;
    int brief = open_brief(folder);
    if (brief >= 0) {
        pool_lock(brief, BRIEF_OWNED);
        void *hold = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, brief, 0);
        if (hold != MAP_FAILED)
            madvise(delivery->presence = hold, 1, MADV_DONTFORK);
        close(brief);
    }
    if (!*delivery->records && !output_is_stream(delivery->result_file))
        delivery->warn("should this program not exit normally, read its regions with: "
                       "likwid-perfctr --recover %s",
                       folder);
    if (record)
        roster_sign(&delivery->roster, record);
}

/* ---- One folder ---- */

struct haul {
    const char *folder;
    bool is_own;
    struct strlist records;
};

static bool has_owner(int brief)
{
    struct flock holder = {.l_type = F_WRLCK, .l_start = BRIEF_OWNED, .l_len = 1};
    return fcntl(brief, F_OFD_GETLK, &holder) < 0 || holder.l_type != F_UNLCK;
}

/* The owner's record stays in use for as long as a child has inherited its mapping. */
static bool has_live_children(const struct strlist *records)
{
    for (size_t i = 0; i < records->count; i++) {
        struct live_owner owner = {0};
        live_peek(records->items[i], &owner, &(struct error){0});
        if (owner.process.is_descendant && owner.process.ending != LIVE_EXITED &&
            live_is_in_use(records->items[i]))
            return true;
    }
    return false;
}

static void tell_notes(struct delivery *delivery, struct result *result)
{
    size_t known = delivery->told.count;
    view_region_notes(result, &result->notes, &(struct error){0});
    for (size_t i = 0; i < result->notes.count; i++)
        strlist_add_once(&delivery->told, "%s", result->notes.items[i]);
    while (known < delivery->told.count)
        delivery->warn("%s", delivery->told.items[known++]);
}

static uint64_t count_calls(const struct marker_file *totals)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < totals->region_count; i++)
        for (size_t k = 0; k < totals->regions[i].thread_count; k++)
            calls += totals->regions[i].threads[k].calls;
    return calls;
}

/* A folder that is made again, by a child that starts late, has another oldest record. */
static struct part_name name_part(const struct delivery *delivery, const struct haul *haul,
                                  const struct result *result)
{
    const char *oldest = haul->records.count ? *haul->records.items : haul->folder;
    const char *name = strrchr(oldest, '/');
    struct part_name part = {keyset_hash(name, strlen(name))};
    if (haul->is_own) {
        part.author = delivery->author;
        part.round = delivery->round;
    }
    for (size_t i = 0; i < result->group_count; i++) {
        const struct result_group *group = &result->groups[i];
        for (size_t k = 0; k < group->event_count && strcmp(group->name, LIVE_DECLARED_GROUP) != 0;
             k++)
            part.setting = part.setting * 31 + i +
                           keyset_hash(group->events[k].name, strlen(group->events[k].name));
    }
    return part;
}

/* A program may remove the file after CLOSE, so the same regions are not delivered again. */
static int add_to_file(struct delivery *delivery, const struct haul *haul,
                       const struct result *result, bool is_ending, struct error *err)
{
    struct marker_file totals = {0};
    int status = marker_totals(&totals, result, &delivery->cpus, err);
    uint64_t calls = count_calls(&totals);
    if (status == 0 &&
        !(is_ending && haul->is_own && delivery->is_delivered && delivery->calls == calls))
        status = pool_add(&delivery->roster, delivery->result_file,
                          name_part(delivery, haul, result), &totals, err);
    if (status == 0 && haul->is_own) {
        delivery->is_delivered = true;
        delivery->calls = calls;
    }
    marker_file_clear(&totals);
    return status;
}

/* Returns whether the result file has all that the records hold. */
static bool deliver_records(struct delivery *delivery, const struct haul *haul, bool is_ending)
{
    struct error err = {.message = "out of memory"};
    struct result *result = result_new();
    if (result && live_read_all(result, &haul->records, &err) < 0)
        delivery->warn("%s", err.message);
    if (result && !(is_ending && delivery->is_delivered))
        tell_notes(delivery, result);
    bool is_added = result && add_to_file(delivery, haul, result, is_ending, &err) == 0;
    if (!is_added)
        delivery->warn("%s; the regions are kept for: likwid-perfctr --recover %s", err.message,
                       haul->folder);
    result_free(result);
    return is_added;
}

/* A child may make its record just now, so only those that were read are removed. */
static void remove_records(const struct delivery *delivery, const struct haul *haul)
{
    char brief[PATH_MAX + sizeof BRIEF_FILE];
    snprintf(brief, sizeof brief, "%s/" BRIEF_FILE, haul->folder);
    for (size_t i = 0; i < haul->records.count; i++)
        live_remove(haul->records.items[i]);
    unlink(brief);
    if (rmdir(haul->folder) == 0)
        rmdir(delivery->records);
}

/* `is_owner`: of this folder. The others wait until the owner is gone. */
static void settle(struct delivery *delivery, const char *folder, bool is_owner, bool is_ending)
{
    struct haul haul = {folder, folder == delivery->folder};
    struct error err;
    int brief = open_brief(folder);
    if (brief < 0 && errno != ENOENT)
        delivery->warn("cannot read the records in %s: %s", folder, strerror(errno));
    if (brief < 0)
        return;
    bool is_owned = is_owner ? !is_ending : has_owner(brief);
    if (!is_owner && is_owned) {
        close(brief);
        return;
    }
    if (!pool_lock(brief, BRIEF_SETTLING) || live_list(&haul.records, folder, &err) < 0) {
        if (access(folder, F_OK) == 0)
            delivery->warn("the regions are kept for: likwid-perfctr --recover %s", folder);
    } else {
        bool is_over = !is_owned && !has_live_children(&haul.records);
        /* Even a program that could make no record must not leave an earlier run's file. */
        bool is_due = haul.records.count || (is_owner && !delivery->is_delivered);
        if ((!is_due || deliver_records(delivery, &haul, is_ending)) && is_over)
            remove_records(delivery, &haul);
    }
    strlist_clear(&haul.records);
    close(brief);
}

/* ---- The end ---- */

static void adopt_orphans(struct delivery *delivery, bool is_ending)
{
    struct strlist records = {0};
    roster_list(&delivery->roster, &records);
    for (size_t i = 0; i < records.count; i++) {
        *strrchr(records.items[i], '/') = '\0';
        if (strcmp(records.items[i], delivery->folder) != 0)
            settle(delivery, records.items[i], false, is_ending);
    }
    strlist_clear(&records);
}

void delivery_make(struct delivery *delivery, bool is_owner, bool is_ending)
{
    if (is_owner)
        adopt_orphans(delivery, is_ending);
    if (is_owner && is_ending && delivery->presence)
        munmap(delivery->presence, 1);
    settle(delivery, delivery->folder, is_owner, is_ending);
    if (is_owner && is_ending)
        roster_leave(&delivery->roster);
}

void delivery_clear(struct delivery *delivery)
{
    if (*delivery->records)
        rmdir(delivery->records);
    cpulist_clear(&delivery->cpus);
    strlist_clear(&delivery->told);
}
