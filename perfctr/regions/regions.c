#include "perfctr/regions/regions.h"

#include "base/array.h"
#include "base/descriptors.h"
#include "base/output.h"
#include "perfctr/regions/briefing.h"
#include "perfctr/units/keeper.h"
#include "result/live/format.h"
#include "result/live/record.h"
#include "topology/cpulist.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Less room than this in a temporary folder sends the search on to the next. */
enum { ENOUGH_ROOM = 32 << 20 };

struct regions {
    struct result *result;
    int32_t machine;
    bool functions;
    struct brief *brief;
    struct unit_keeper *keeper;
    size_t group_count;    /* of the result, without any that the program adds */
    char folder[PATH_MAX]; /* empty until it exists */
    struct strlist environment;
};

static bool has_room(const char *folder)
{
    struct statvfs status;
    return folder && access(folder, W_OK | X_OK) == 0 && statvfs(folder, &status) == 0 &&
           (uint64_t)status.f_bavail * status.f_frsize >= ENOUGH_ROOM;
}

/* Memory comes first: on a disk, each write-back makes the program's next store a page fault. */
static const char *local_folder(void)
{
    const char *candidates[] = {"/dev/shm", getenv("TMPDIR")};
    for (size_t i = 0; i < ARRAY_LENGTH(candidates); i++)
        if (has_room(candidates[i]))
            return candidates[i];
    return "/tmp";
}

static int make_folder(struct regions *regions, const char *parent, struct error *err)
{
    char absolute[PATH_MAX], folder[PATH_MAX];
    if (parent && output_make_folder(parent, err) < 0)
        return -1;
    parent = parent ? parent : local_folder();
    errno = ENAMETOOLONG;
    if (!realpath(parent, absolute) ||
        snprintf(folder, sizeof folder, "%s/" LIVE_PREFIX "XXXXXX", absolute) >=
            PATH_MAX - NAME_MAX ||
        !mkdtemp(folder))
        return error_system(err, errno, "cannot make a folder for the records in %s", parent);
    memcpy(regions->folder, folder, sizeof folder);
    return 0;
}

static FILE *open_brief(const struct regions *regions, const char *mode)
{
    char path[PATH_MAX + sizeof BRIEF_FILE];
    snprintf(path, sizeof path, "%s/" BRIEF_FILE, regions->folder);
    return fopen(path, mode);
}

static int write_brief(const struct regions *regions, struct error *err)
{
    FILE *out = open_brief(regions, "wxe");
    bool written = out && fchmod(fileno(out), S_IRUSR | S_IWUSR) == 0 &&
                   fwrite(regions->brief, regions->brief->size, 1, out) == 1;
    if ((out && fclose(out) != 0) || !written)
        return error_system(err, errno, "cannot write in %s", regions->folder);
    return 0;
}

static int set_environment(struct regions *regions, const struct regions_request *request,
                           struct error *err)
{
    struct strlist *environment = &regions->environment;
    char *events = strlist_join(request->arguments, "|");
    char *cpus = cpulist_join(&(struct cpulist){(int *)request->cpus, request->cpu_count}, ",");
    if (events && cpus) {
        strlist_addf(environment, BRIEF_FOLDER_VARIABLE "=%s", regions->folder);
        strlist_addf(environment, BRIEF_FUNCTIONS_VARIABLE "=%d", request->functions);
        strlist_addf(environment, "LIKWID_EVENTS=%s", events);
        strlist_addf(environment, "LIKWID_THREADS=%s", cpus);
        strlist_addf(environment, "LIKWID_FILEPATH=%s/markers.txt", regions->folder);
        strlist_add(environment, "LIKWID_MODE=-1");
    }
    free(events);
    free(cpus);
    return !events || !cpus || environment->failed ? error_no_memory(err) : 0;
}

struct regions *regions_prepare(const struct regions_request *request, struct error *err)
{
    struct regions *regions = calloc(1, sizeof *regions);
    if (!regions) {
        error_format(err, 0, "out of memory");
        return NULL;
    }
    *regions = (struct regions){request->result, request->machine, request->functions,
                                briefing_make(request, err)};
    regions->group_count = request->result->group_count;
    if (regions->brief && make_folder(regions, request->record_folder, err) == 0 &&
        write_brief(regions, err) == 0 && set_environment(regions, request, err) == 0)
        return regions;
    regions_free(regions);
    return NULL;
}

int regions_open_units(struct regions *regions, struct error *err)
{
    const struct brief *brief = regions->brief;
    if (!(regions->keeper = unit_keeper_new(brief->job)))
        return error_no_memory(err);
    descriptors_raise_limit(0);
    for (size_t i = 0; i < brief_plan_count(brief); i++) {
        for (uint32_t n = 0; n < plan_count(brief_plan(brief, i), PLAN_UNITS); n++) {
            struct unit *unit;
            char reason[COUNTER_FAILURE_SIZE];
            int failure = unit_keeper_open(regions->keeper, brief_plan(brief, i), n,
                                           BRIEF_MOST_SHARED_REGIONS, &unit);
            if (!failure)
                continue;
            counter_failure_text(reason, failure, COUNTER_ACCESS_CPUS);
            strlist_add_once(&regions->result->notes, "socket-wide counters are missing: %s",
                             reason);
        }
    }
    return 0;
}

const struct strlist *regions_environment(const struct regions *regions)
{
    return &regions->environment;
}

const char *regions_folder(const struct regions *regions)
{
    return regions->folder;
}

/* Why some process could not make its record, or 0. */
static int lost_record(const struct regions *regions)
{
    struct brief brief;
    FILE *in = open_brief(regions, "re");
    if (!in)
        return errno;
    int lost = fread(&brief, sizeof brief, 1, in) == 1 ? brief.lost : EIO;
    fclose(in);
    return lost;
}

static const char *why_empty(const struct regions *regions, bool has_records)
{
    if (regions->functions)
        return "no instrumented function ran; build the program with tau_cc.sh, tau_cxx.sh or "
               "tau_f90.sh";
    if (has_records)
        return "the program set the markers up, but ran no region";
    return "the program called no marker; compile it with -DLIKWID_PERFMON and link it with "
           "-llikwid";
}

static bool has_rows_of(const struct result_rank *rank, int32_t group)
{
    for (size_t place = 0; place < rank->place_count; place++)
        for (size_t row = 0; row < rank->places[place].row_count; row++)
            if (rank->places[place].rows[row].group == group)
                return true;
    return false;
}

static void note_unused_groups(struct result *result, size_t group_count,
                               const struct result_rank *rank)
{
    for (size_t group = 0; group < group_count; group++)
        if (!has_rows_of(rank, (int32_t)group))
            strlist_add_once(&result->notes,
                             "group %zu (%s) measured nothing%s: a program that has "
                             "LIKWID_MARKER_SWITCH changes the group itself",
                             group + 1, result->groups[group].name,
                             result->expected_ranks ? " in some ranks" : "");
}

int regions_gather(struct regions *regions, struct error *err)
{
    struct result *result = regions->result;
    struct strlist paths = {0};
    if (!result_add_rank(result, regions->brief->rank, regions->brief->host, regions->machine, err))
        return -1;
    int status =
        live_list(&paths, regions->folder, err) < 0 ? -1 : live_read_all(result, &paths, err);
    int lost = lost_record(regions);
    if (status == 0 && lost)
        status = error_system(err, lost,
                              "regions are missing, because a process could not make "
                              "its record in %s",
                              regions->folder);
    const struct result_rank *rank = &result->ranks[result->rank_count - 1];
    if (status == 0 && rank->place_count == 0)
        strlist_add_once(&result->notes, "%s", why_empty(regions, paths.count > 0));
    else if (status == 0)
        note_unused_groups(result, regions->group_count, rank);
    strlist_clear(&paths);
    return status;
}

void regions_free(struct regions *regions)
{
    if (!regions)
        return;
    DIR *directory = regions->folder[0] ? opendir(regions->folder) : NULL;
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));)
            unlinkat(dirfd(directory), entry->d_name, 0);
        closedir(directory);
        rmdir(regions->folder);
    }
    strlist_clear(&regions->environment);
    unit_keeper_free(regions->keeper);
    free(regions->brief);
    free(regions);
}
