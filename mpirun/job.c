#include "mpirun/job.h"

#include "base/command.h"
#include "base/escape.h"
#include "launch/child.h"
#include "launch/witness.h"
#include "mpirun/gather/folder.h"
#include "mpirun/gather/merge.h"
#include "mpirun/gather/receiver.h"
#include "mpirun/job_map.h"
#include "mpirun/rank/merger.h"

#include <stdlib.h>
#include <string.h>

struct job {
    struct mpirun_request *request;
    struct job_map map;
    char folder_path[PATH_MAX];
    const char *folder; /* NULL if nothing is measured */
    const struct destination *destination;
    int repeat;
    struct strlist stores; /* of that repeat */
    struct launcher_call call;
    struct launch launch;
    struct child launcher;
    struct receiver receiver;
    struct witness witness;
};

/* Returns 0, or the exit status of a refusal. */
static int prepare(struct job *job, bool on_paper)
{
    struct strlist notes = {0};
    struct error err;
    int status = job_map_make(&job->map, job->request, on_paper, &notes, &err);
    const char *temporary = job->request->environment.temporary_folder;
    if (!status && job->request->groups.count && on_paper) {
        job->folder = "FOLDER";
    } else if (!status && job->request->groups.count) {
        if (folder_make(job->folder_path, job->request->record_dir, temporary, &notes, &err) < 0)
            status = EXIT_FAILURE;
        job->folder = job->folder_path;
    }
    command_notes(&notes);
    if (status)
        command_fail(&err);
    return status;
}

static void clear_repeat(struct job *job)
{
    receiver_close(&job->receiver);
    launch_clear(&job->launch);
    call_clear(&job->call);
    strlist_clear(&job->stores);
}

static void clear(struct job *job)
{
    clear_repeat(job);
    job_map_clear(&job->map);
}

int job_dry_run(struct mpirun_request *request, bool csv)
{
    struct job job = {request};
    struct error err;
    int status = prepare(&job, true);
    if (!status && job_map_compose(&job.map, request, job.folder, &job.call, &err) < 0)
        status = command_fail(&err);
    if (!status)
        job_map_write(&job.map, csv, stdout);
    if (!status && !csv) {
        fputs("\nCommand: ", stdout);
        call_write(&job.call, stdout);
    }
    clear(&job);
    return status;
}

static void show_map(const struct job *job)
{
    size_t first = 0;
    for (size_t i = 0; i < job->map.hosts.count; i++) {
        const struct job_host *host = &job->map.hosts.items[i];
        if (host->ranks)
            command_note("%s: ranks %zu-%zu", host->name, first, first + host->ranks - 1);
        first += host->ranks;
    }
    fputs("likwid-mpirun: command: ", stderr);
    call_write(&job->call, stderr);
}

static void name_folder(const char *why, const char *folder)
{
    fprintf(stderr, "likwid-mpirun: %s: likwid-mpirun --recover ", why);
    escape_shell(stderr, folder);
    putc('\n', stderr);
}

static void say_killed(const char *folder)
{
    name_folder("killed; to read what the ranks have counted", folder);
}

static int start(struct job *job, struct error *err)
{
    char folder[PATH_MAX];
    if (job->repeat && folder_make_for_repeat(job->folder, job->repeat, err) < 0)
        return -1;
    if (job->folder)
        folder_list_stores(&job->stores, folder_of_repeat(folder, job->folder, job->repeat),
                           job->request->environment.temporary_folder);
    if (receiver_open(&job->receiver, &job->stores, job->request->total_ranks,
                      job_map_is_remote(&job->map), err) < 0 ||
        job_map_compose(&job->map, job->request, job->folder ? folder : NULL, &job->call, err) <
            0 ||
        call_prepare(&job->call, &job->launch, err) < 0)
        return -1;
    if (job->request->debug)
        show_map(job);
    if (child_start(&job->launcher, &job->launch, err) < 0 ||
        receiver_start(&job->receiver, err) < 0)
        return -1;
    return child_release(&job->launcher, err);
}

/* Where a rank has failed, or a user has ended the job, the launcher's end says nothing new. */
static void note_early_end(const struct job *job)
{
    const struct child *launcher = &job->launcher;
    const struct receiver *receiver = &job->receiver;
    const char *path = job->map.launcher.path;
    if (launcher->killed_by)
        command_note("the launcher %s died of a signal (%s)", path, strsignal(launcher->killed_by));
    else if (launcher->status && !receiver->first_failure)
        command_note("the launcher %s ended with status %d, and no rank has reported a failure",
                     path, launcher->status);
}

static int wait_for_end(struct job *job)
{
    const struct child *launcher = &job->launcher;
    child_wait(&job->launcher, CHILD_NO_DEADLINE);
    receiver_stop(&job->receiver, launcher->status || launcher->interrupted_by);
    /* A rank that is later still is turned away, and so stores its result itself. */
    receiver_close(&job->receiver);
    if (*job->receiver.first_cause.message)
        command_fail(&job->receiver.first_cause);
    if (launcher->interrupted_by)
        return LAUNCH_SIGNAL_BASE + launcher->interrupted_by;
    note_early_end(job);
    return job->receiver.first_failure ? job->receiver.first_failure : launcher->status;
}

/* Returns the exit status. It stops after a repeat that fails. Signals stay held for the report. */
static int run_repeats(struct job *job)
{
    struct error err;
    for (;; job->repeat++) {
        int status = start(job, &err) < 0 ? command_fail(&err) : wait_for_end(job);
        if (job->repeat + 1 >= job->request->repeats)
            return status;
        /* That reports a signal which came late. */
        if (!status)
            child_finish(&job->launcher);
        if (!status && job->launcher.interrupted_by)
            status = LAUNCH_SIGNAL_BASE + job->launcher.interrupted_by;
        if (status) {
            command_note("run %d of %ld %s, so it is the last", job->repeat + 1,
                         job->request->repeats,
                         job->launcher.interrupted_by ? "was interrupted" : "failed");
            return status;
        }
        clear_repeat(job);
    }
}

static bool delegate(void *context, size_t level, size_t width)
{
    struct job *job = context;
    const struct role role = {ROLE_MERGER, .folder = job->folder, .level = (long)level,
                              .by_path = job->destination->view.tree,
                              .saves = job->destination->save_path};
    child_finish(&job->launcher);
    if (job->request->debug)
        command_note("merging level %zu of the tree on %zu hosts", level, width);
    return mergers_run(&job->map.launcher, job->request, &role, &job->map.hosts, width);
}

/* After a failure a host may be down, or the time up. Outside an allocation, srun would queue. */
static bool can_delegate(const struct job *job, int status)
{
    return !status &&
           (job->map.launcher.adapter != &SLURM_ADAPTER || job->request->environment.in_slurm);
}

/* Returns whether every rank has been reported. */
static bool report(struct job *job, int status)
{
    struct strlist notes = {0};
    const char *temporary = job->request->environment.temporary_folder;
    const struct merge_request merging = {job->folder,
                                          temporary,
                                          job->destination,
                                          .has_ended_well = !status,
                                          .lacks_repeats = job->repeat + 1 < job->request->repeats,
                                          can_delegate(job, status) ? delegate : NULL,
                                          job};
    enum roll_verdict verdict = merge_and_deliver(&merging, &notes);
    if (fflush(stdout) != 0 || ferror(stdout))
        verdict = ROLL_FAILED;
    command_notes(&notes);
    if (verdict == ROLL_EMPTY && job->launcher.ended)
        command_note("the launcher has ended, but no rank has delivered a result");
    if (verdict == ROLL_EMPTY || verdict == ROLL_COMPLETE)
        folder_remove(job->folder, temporary, verdict == ROLL_COMPLETE);
    else
        name_folder("the raw files are kept; to merge them again", job->folder);
    return verdict <= ROLL_CUT_SHORT;
}

int job_recover(const char *given, const struct destination *destination)
{
    struct strlist notes = {0};
    char folder[PATH_MAX];
    folder_find(folder, given, &notes);
    enum roll_verdict verdict = merge_and_deliver(
        &(struct merge_request){folder, request_read_environment().temporary_folder, destination},
        &notes);
    command_notes(&notes);
    if (verdict == ROLL_EMPTY)
        command_note("there are no raw files in %s, and no records", given);
    return verdict <= ROLL_CUT_SHORT ? EXIT_SUCCESS : EXIT_FAILURE;
}

int job_run(struct mpirun_request *request, const struct destination *destination)
{
    struct job job = {request, .destination = destination};
    int status = prepare(&job, false);
    if (!status) {
        request->run = run_id_new((int32_t)request->total_ranks);
        if (job.folder)
            witness_start(&job.witness, say_killed, job.folder);
        status = run_repeats(&job);
        receiver_close(&job.receiver);
        if (job.folder && !report(&job, status) && !status)
            status = EXIT_FAILURE;
        witness_dismiss(&job.witness);
        child_finish(&job.launcher);
    }
    clear(&job);
    return status;
}
