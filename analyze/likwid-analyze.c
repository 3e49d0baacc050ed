#include "analyze/delivery.h"
#include "analyze/launcher.h"
#include "analyze/rank.h"
#include "analyze/workspace.h"
#include "base/command.h"
#include "base/number.h"
#include "launch/keeper.h"
#include "launch/witness.h"
#include "perfctr/tool/console.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* For ranks that a launcher has just told to end, or has yet to start. */
static const double PATIENCE_SECONDS = 2;

/* The witness has no other way to it. */
static struct analysis_request request;

struct choices {
    const char *skip;
    const char *workspace; /* of the likwid-analyze that has started the launcher */
    bool recovers;
};

static char **read_command_line(struct choices *choices, int argc, char **argv)
{
    const struct option_spec options[] = {
        {"-o, --output", OPTION_LIST, "FILE", &request.outputs,
         "also write the whole verdict: .txt, .json, or .html with the profile; may be repeated"},
        {"--save", OPTION_TEXT, "FILE", &request.save, "keep the run, for likwid-report"},
        {"--source", OPTION_FLAG, NULL, &request.with_source, "embed the source in the page"},
        {"--skip", OPTION_TEXT, "TIME", &choices->skip,
         "leave out this much start-up, such as 5s; by default, what precedes MPI_Pcontrol(1)"},
        {"--ceilings", OPTION_TEXT, "FILE", &request.ceilings,
         "judge the bandwidth against this file of likwid-bench --roofline"},
        {"--record-dir", OPTION_TEXT, "DIR", &request.record_dir,
         "where the ranks keep their records; all hosts must share it (default: the current "
         "folder)"},
        {"--recover", OPTION_FLAG, NULL, &choices->recovers,
         "give the verdict on the latest job that was killed there, and run nothing"},
        {"--part-of", OPTION_TEXT, "DIR", &choices->workspace},
        {0},
    };
    const struct command command = {
        .name = "likwid-analyze",
        .usage = "[OPTION]... PROGRAM [ARGUMENT]...\n[OPTION]... mpirun [ITS OPTIONS] PROGRAM...\n"
                 "--recover [OPTION]...",
        .summary = "Say why a program is slow.\n\n"
                   "It runs the program once, unchanged, and measures all that it can here. The\n"
                   "verdict goes to stderr: where the time went, and the causes in the order of\n"
                   "their cost. Compile with -g to get source lines.",
        .options = options,
        .examples = "likwid-analyze ./app input\n"
                    "    A verdict on the terminal.\n"
                    "mpirun -np 64 likwid-analyze ./app\n"
                    "    One verdict for a whole job; likewise with srun.\n"
                    "likwid-analyze -o verdict.html --save app.run mpirun -np 64 ./app\n"
                    "    The same, with a page and the run for later.",
        .needs_arguments = true,
    };
    return command_start(&command, argc, argv);
}

static int check(struct choices *choices, char **command, struct rank rank, struct error *err)
{
    if (choices->recovers == (*command != NULL))
        return error_set(err,
                         choices->recovers ? "--recover runs no program" : "name a program to run");
    if (choices->skip &&
        (number_parse_real(choices->skip, &request.skip, err) < 0 || request.skip < 0) &&
        number_parse_duration(choices->skip, &request.skip, err) < 0)
        return error_context(err, "--skip");
    return delivery_check(&request, command, rank.number == 0, err);
}

/* ---- Delivering ---- */

/* The records stay unless the verdict has surely reached the user. */
static int deliver(const char *workspace, bool is_seen)
{
    struct strlist notes = {0};
    struct error err;
    int status = delivery_make(&request, workspace, stderr, &notes, &err);
    command_notes(&notes);
    if (status < 0)
        command_fail(&err);
    if (status == 0 && (is_seen || request.save || request.outputs.count)) {
        workspace_remove(workspace);
        return 0;
    }
    workspace_mark_done(workspace);
    command_note("the records are kept in %s; likwid-analyze --recover reads and removes them",
                 workspace);
    return status;
}

static int deliver_once(const char *workspace, bool is_seen)
{
    int claim = workspace_claim(workspace);
    if (claim < 0)
        return 0;
    int status = deliver(workspace, is_seen && workspace_await(workspace, 0));
    close(claim);
    return status;
}

/* It runs in the witness, when the process that started that has gone without delivering. */
static void deliver_for_others(const char *workspace)
{
    enum { HEAD_START_STEPS = 50, STEP_MICROSECONDS = 10000 };
    workspace_await(workspace, INFINITY);
    /* The last rank, if it lives, comes first. */
    for (int i = 0; i < HEAD_START_STEPS && access(workspace, F_OK) == 0; i++)
        usleep(STEP_MICROSECONDS);
    deliver_once(workspace, false);
}

/* A job that has gone well still fails if its files could not be written. */
static int finish(struct child *child, bool has_failed)
{
    child_finish(child);
    if (child->killed_by)
        keeper_die_of(child->killed_by);
    return child->status ? child->status : has_failed;
}

/* ---- The roles ---- */

static bool all_have_come(const char *workspace, int job_size)
{
    enum { PAUSE_MICROSECONDS = 20000 };
    for (int waited = 0; waited < PATIENCE_SECONDS * 1e6; waited += PAUSE_MICROSECONDS) {
        SCOPED(strlist_clear) struct strlist ranks = {0};
        if (workspace_list_ranks(workspace, &ranks, &(struct error){0}) < 0 ||
            ranks.count >= (size_t)job_size)
            return true;
        usleep(PAUSE_MICROSECONDS);
    }
    return false;
}

/*
 * No rank waits for another, since a launcher ends a job only once a failed rank has ended. The
 * last one delivers. Rank 0 leaves a witness behind, in case that there is no last.
 */
static int be_rank(const struct choices *choices, char **command, struct rank rank)
{
    struct workspace workspace = {0};
    struct witness witness = {.stands_apart = true};
    struct child child = {0};
    struct error err;
    snprintf(workspace.path, sizeof workspace.path, "%s",
             choices->workspace ? choices->workspace : "");
    if (!choices->workspace && rank.job_size > 1
            ? workspace_join(&workspace, request.record_dir, rank, &err) < 0
            : (!choices->workspace && workspace_create(&workspace, request.record_dir, &err) < 0) ||
                  workspace_enter(&workspace, rank.number, &err) < 0)
        return command_fail(&err);
    if (!choices->workspace && rank.number == 0)
        witness_start(&witness, deliver_for_others, workspace.path);
    bool has_failed = rank_measure(&request, command, rank, workspace.own, &child, &err) < 0;
    if (has_failed)
        command_fail(&err);
    bool is_last = workspace_leave(&workspace) == rank.job_size;
    if (!choices->workspace &&
        (is_last || (rank.number == 0 && !all_have_come(workspace.path, rank.job_size) &&
                     workspace_await(workspace.path, 0)))) {
        has_failed |= deliver_once(workspace.path, true) < 0;
        witness_dismiss(&witness);
    }
    return finish(&child, has_failed);
}

static int prepare_launcher(struct launch *launch, struct strlist *words,
                            const struct choices *choices, char **command, const char *workspace,
                            struct error *err)
{
    SCOPED(strlist_clear) struct strlist prefix = {0};
    char self[PATH_MAX];
    if (install_path(self, INSTALL_BIN, "likwid-analyze", err) < 0)
        return -1;
    strlist_add_all(&prefix, (char *[]){self, "--part-of", (char *)workspace, NULL});
    if (choices->skip)
        strlist_addf(&prefix, "--skip=%s", choices->skip);
    strlist_add(&prefix, "--");
    return launcher_insert(words, command, &prefix, err) < 0
               ? -1
               : launch_init(launch, words->items, err);
}

static int start_launcher(const struct choices *choices, char **command)
{
    SCOPED(strlist_clear) struct strlist words = {0};
    SCOPED(launch_clear) struct launch launch = {0};
    struct workspace workspace = {0};
    struct witness witness = {.stands_apart = true};
    struct child child = {0};
    struct error err;
    if (workspace_create(&workspace, request.record_dir, &err) < 0)
        return command_fail(&err);
    int status = prepare_launcher(&launch, &words, choices, command, workspace.path, &err);
    /* SIGKILL would leave the launcher's ranks running. */
    launch.orphan_signal = SIGTERM;
    witness_start(&witness, deliver_for_others, workspace.path);
    if (status < 0 || child_start(&child, &launch, &err) < 0 || child_release(&child, &err) < 0) {
        witness_dismiss(&witness);
        workspace_remove(workspace.path);
        child_finish(&child);
        command_fail(&err);
        return launch_failure_status(&err);
    }
    child_wait(&child, CHILD_NO_DEADLINE);
    workspace_await(workspace.path, PATIENCE_SECONDS);
    status = deliver_once(workspace.path, true);
    witness_dismiss(&witness);
    return finish(&child, status < 0);
}

static int recover(void)
{
    struct workspace workspace;
    struct error err;
    if (workspace_find_abandoned(&workspace, request.record_dir, &err) < 0)
        return command_fail(&err);
    return deliver(workspace.path, true) < 0;
}

int main(int argc, char **argv)
{
    struct choices choices = {0};
    struct error err;
    char **command = read_command_line(&choices, argc, argv);
    bool launches = *command && !choices.workspace && launcher_is_known(*command);
    struct rank rank = launches || choices.recovers ? (struct rank){0} : rank_read();
    console_survive_failed_writes();
    int status = check(&choices, command, rank, &err) < 0 ? command_fail(&err)
                 : choices.recovers                       ? recover()
                 : launches                               ? start_launcher(&choices, command)
                                                          : be_rank(&choices, command, rank);
    strlist_clear(&request.outputs);
    return command_finish(status);
}
