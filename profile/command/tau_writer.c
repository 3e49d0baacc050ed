/* Writes the profile of the process that started it. See runtime/profiler/writer.h. */
#include "launch/roster.h"
#include "profile/output/publish.h"
#include "result/live/keys.h"
#include "result/tau/file.h"
#include "result/tau/run.h"
#include "runtime/profiler/writer.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct task {
    const char *name, *record;
    struct profile_folder folder;
    struct live_owner owner;
    struct strlist notes;
};

static bool is_task(const struct task *task, const char *name)
{
    return strcmp(task->name, name) == 0;
}

/* Between exec() and the next program's start, a process has no record that is in use. */
static bool is_gone(const struct live_owner *owner, const char *record)
{
    return !live_is_in_use(record) && (owner->process.ending != LIVE_REPLACED ||
                                       (kill((pid_t)owner->pid, 0) < 0 && errno == ESRCH));
}

/* Only its parent learns which signal has ended a child, so the user is told which child it was. */
static void note_cut_short_child(struct task *task, const struct profile *profile)
{
    const char *program = tau_metadata_value(&profile->rank->metadata, KEY_EXECUTABLE);
    strlist_add_once(&task->notes,
                     "the child process %s (node %d, context %d) did not exit normally, so its "
                     "times are cut short",
                     program ? basename(program) : "?", profile->rank->rank,
                     profile->process.context);
}

static void take_notes(struct task *task, const struct profile *profile)
{
    const struct result *result = profile->result;
    for (size_t i = 0; i < result->notes.count; i++)
        if (profile->process.is_descendant && result_note_at(result, i).code == NOTE_CUT_SHORT)
            note_cut_short_child(task, profile);
        else
            strlist_add_once(&task->notes, "%s", result->notes.items[i]);
}

/* A record stays if its profile cannot be written. */
static int write_process(struct task *task, const struct strlist *records, bool has_ended)
{
    struct profile profile;
    struct error err;
    bool is_final = !is_task(task, WRITER_SO_FAR);
    int status = profile_load(&profile, records, WRITER_PROGRAM, &err);
    /* A child that has measured nothing and runs another program now leaves nothing. */
    bool is_due = status == 0 && (has_ended || !profile.rank->place_count);
    if (is_due)
        status = is_final ? publish_final(&profile, &task->folder, &err)
                          : publish_files(&profile, &task->folder, "profile", &err);
    if (is_due && is_task(task, WRITER_CONCLUDE))
        take_notes(task, &profile);
    if (status < 0)
        strlist_add_once(&task->notes, "%s", err.message);
    for (size_t i = 0; is_due && !status && is_task(task, WRITER_CONCLUDE) && i < records->count;
         i++)
        live_remove(records->items[i]);
    profile_clear(&profile);
    return status;
}

static int write_rank(struct task *task, const struct tau_run *run)
{
    bool takes_others = is_task(task, WRITER_CONCLUDE) && !task->owner.process.is_descendant;
    int status = 0;
    for (size_t first = 0, count; first < run->records.count; first += count) {
        count = tau_run_process_length(run, first);
        struct strlist records = {run->records.items + first, count};
        const struct live_owner *last = &run->owners[first + count - 1];
        const char *record = records.items[count - 1];
        if (strcmp(basename(record), basename(task->record)) == 0)
            status = write_process(task, &records, true);
        /* What a program that was killed has left is for its user to recover. */
        else if (takes_others && last->process.is_descendant && is_gone(last, record))
            write_process(task, &records, true);
        else if (takes_others && last->process.is_descendant &&
                 last->process.ending == LIVE_REPLACED)
            write_process(task, &records, false);
    }
    return status;
}

static int perform(struct task *task, int rank, struct error *err)
{
    SCOPED(strlist_clear) struct strlist records = {0};
    struct tau_run run = {0};
    char own[PATH_MAX];
    if (live_peek(task->record, &task->owner, err) < 0)
        return -1;
    struct roster roster = {.run = task->folder.run = task->owner.process.run, .rank = rank};
    snprintf(roster.folder, sizeof roster.folder, "%s", task->folder.roster);
    /* Without the records from before an exec(), the files would lack what those hold. */
    if (roster_list(&roster, &records) < 0)
        return error_system(err, errno, "cannot list the records in %s", roster.folder);
    strlist_add_once(&records, "%s", realpath(task->record, own) ? own : task->record);
    int status = tau_run_of_records(&run, &records, err);
    if (status == 0 && write_rank(task, &run) < 0)
        status = 1;
    tau_run_close(&run);
    return status;
}

int main(int argc, char **argv)
{
    struct error err;
    if (argc != 6) {
        fputs(WRITER_FILE ": a profiled program starts this; it is not a command\n", stderr);
        return EXIT_FAILURE;
    }
    struct task task = {argv[1], argv[2], {argv[3], argv[4]}};
    int status = perform(&task, (int)strtol(argv[5], NULL, 10), &err);
    if (status < 0)
        strlist_add(&task.notes, err.message);
    for (size_t i = 0; i < task.notes.count; i++)
        fprintf(stderr, "TAU: %s\n", task.notes.items[i]);
    strlist_clear(&task.notes);
    return status ? WRITER_HAS_TOLD : EXIT_SUCCESS;
}
