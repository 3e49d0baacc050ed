#include "perfctr/regions/regions.h"

#include "base/descriptors.h"
#include "perfctr/regions/briefing.h"
#include "perfctr/regions/folder.h"
#include "perfctr/units/keeper.h"
#include "result/live/format.h"
#include "result/live/record.h"
#include "topology/cpulist.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct regions {
    struct result *result;
    int32_t machine;
    bool functions;
    struct brief *brief;
    struct unit_keeper *keeper;
    size_t group_count;    /* of the result, without any that the program adds */
    char folder[PATH_MAX]; /* empty until it exists */
    FILE *brief_file;
    bool is_kept;
    struct strlist environment;
};

/* A launcher keeps the file open. A program that stands in for one must keep no descriptor. */
static int write_brief(struct regions *regions, struct error *err)
{
    char path[PATH_MAX + sizeof BRIEF_FILE];
    snprintf(path, sizeof path, "%s/" BRIEF_FILE, regions->folder);
    FILE *file = fopen(path, "w+xe");
    bool written = file && fchmod(fileno(file), S_IRUSR | S_IWUSR) == 0 &&
                   fwrite(regions->brief, regions->brief->size, 1, file) == 1 && fflush(file) == 0;
    if (written && regions->brief->job)
        regions->brief_file = file;
    else if ((file && fclose(file) != 0) || !written)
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
        if (request->functions)
            strlist_addf(environment, "TAU_EBS_GROUP=%s", events);
        strlist_addf(environment, "LIKWID_THREADS=%s", cpus);
        strlist_addf(environment, "LIKWID_FILEPATH=%s/markers.txt", regions->folder);
        strlist_add(environment, "LIKWID_MODE=-1");
    }
    if (regions->brief_file)
        strlist_addf(environment, BRIEF_SPARE_VARIABLE "=/proc/%d/fd/%d", (int)getpid(),
                     fileno(regions->brief_file));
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
    if (regions->brief &&
        records_folder_make(regions->folder, request->record_folder, request->run, request->repeat,
                            err) == 0 &&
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

bool regions_is_in_use(const struct regions *regions)
{
    struct flock holder = {.l_type = F_WRLCK, .l_start = BRIEF_IN_USE, .l_len = 1};
    return fcntl(fileno(regions->brief_file), F_OFD_GETLK, &holder) == 0 &&
           holder.l_type != F_UNLCK;
}

/*
 * Turns away the processes that start from now on, so that they say that they are not measured.
 * False if one has come in time, and is still there.
 */
static bool close_brief(const struct regions *regions)
{
    char path[PATH_MAX + sizeof BRIEF_FILE];
    struct flock lock = {.l_type = F_WRLCK, .l_start = BRIEF_IN_USE, .l_len = 1};
    if (fcntl(fileno(regions->brief_file), F_OFD_SETLK, &lock) < 0 &&
        (errno == EAGAIN || errno == EACCES))
        return false;
    snprintf(path, sizeof path, "%s/" BRIEF_FILE, regions->folder);
    unlink(path);
    return true;
}

void regions_keep(struct regions *regions)
{
    regions->is_kept = true;
}

bool regions_is_kept(const struct regions *regions)
{
    return regions->is_kept;
}

/* Fails if the program's processes have told of more than the records that were found. */
static int check_records(const struct regions *regions, size_t found, struct error *err)
{
    struct brief told;
    if (pread(fileno(regions->brief_file), &told, sizeof told, 0) != sizeof told)
        told = (struct brief){.lost = EIO};
    if (told.lost)
        return error_system(err, told.lost,
                            "regions are missing, because a process could not make "
                            "its record in %s",
                            regions->folder);
    if (found < told.record_count && !regions->is_kept)
        return error_set(err, "regions are missing, because records were removed from %s",
                         regions->folder);
    return 0;
}

/* In a job, other ranks may have run regions. */
static void note_why_empty(const struct regions *regions, bool has_records)
{
    struct strlist *notes = &regions->result->notes;
    bool in_job = regions->result->expected_ranks;
    const char *who = in_job ? "a rank" : "the program";
    if (regions->functions)
        strlist_add_once(notes,
                         "%sno instrumented function ran, and no parallel region was seen; build "
                         "the program with tau_cc.sh, tau_cxx.sh or tau_f90.sh",
                         in_job ? "in a rank, " : "");
    else if (has_records)
        strlist_add_once(notes, "%s set the markers up, but ran no region", who);
    else
        strlist_add_once(notes,
                         "%s called no marker; compile %s with -DLIKWID_PERFMON and link it with "
                         "-llikwid",
                         who, in_job ? "the program" : "it");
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
    struct run_id run = result->run;
    regions->is_kept = !close_brief(regions);
    int status = live_list(&paths, regions->folder, err) < 0 && err->code != ENOENT
                     ? -1
                     : live_read_all(result, &paths, err);
    if (status == 0)
        status = check_records(regions, paths.count, err);
    /* The launcher, not a record, knows how many ranks it is to have and how they have ended. */
    struct result_rank *rank = &result->ranks[result->rank_count - 1];
    result->run = run;
    rank->is_unfinished = regions->is_kept;
    if (regions->is_kept)
        strlist_addf(&result->notes,
                     "the command has left a process running on %s; read all its regions later "
                     "with: likwid-perfctr --recover %s",
                     regions->brief->host, regions->folder);
    if (status == 0 && rank->place_count == 0)
        note_why_empty(regions, paths.count > 0);
    else if (status == 0)
        note_unused_groups(result, regions->group_count, rank);
    strlist_clear(&paths);
    return status;
}

void regions_free(struct regions *regions)
{
    if (!regions)
        return;
    if (regions->brief_file)
        fclose(regions->brief_file);
    if (regions->folder[0] && !regions->is_kept)
        records_folder_remove(regions->folder);
    strlist_clear(&regions->environment);
    unit_keeper_free(regions->keeper);
    free(regions->brief);
    free(regions);
}
