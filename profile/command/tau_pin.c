#include "base/command.h"
#include "base/escape.h"
#include "profile/pin/output.h"
#include "sampling/probes/libraries.h"

#include <stdlib.h>
#include <string.h>

static struct {
    long ranks;
    struct strlist rules;
    bool list, sample;
    const char *launcher;
} options;

static const struct option_spec OPTIONS[] = {
    {"-r", OPTION_LIST, "RULE", &options.rules,
     "measure the routines that match ROUTINE or LIBRARY!ROUTINE; may be repeated (default: all "
     "routines of the program itself)"},
    {"-n", OPTION_COUNT, "RANKS", &options.ranks, "start that many MPI ranks"},
    {"--mpirun", OPTION_TEXT, "PROGRAM", &options.launcher,
     "the launcher for -n (default: mpirun)"},
    {"--list", OPTION_FLAG, NULL, &options.list, "show what would be measured, and run nothing"},
    {"--sample", OPTION_FLAG, NULL, &options.sample,
     "sample even where probes are allowed: no cost for a call, and no call counts"},
    {0},
};

static const struct command COMMAND = {
    .name = "tau_pin",
    .usage = "[-n RANKS] [-r RULE]... [--] PROGRAM [ARGUMENT...]",
    .summary = "Profile chosen routines of an unmodified program and its libraries.\n"
               "With root's privileges it counts and times every call through the kernel's "
               "uprobes; without them it samples. In a rule, * or .* stands for any run of "
               "characters and ? for one. The profile goes to PROFILEDIR, for pprof.",
    .options = OPTIONS,
    .examples = "tau_pin ./app\n"
                "  Measure all routines of the program.\n"
                "tau_pin -r 'solve*' -r 'libfoo.so!*' ./app input\n"
                "  Measure the solvers and all of one library.\n"
                "tau_pin -n 4 -r 'MPI_*' ./app\n"
                "  Measure the MPI calls of four ranks.",
    .needs_arguments = true,
};

static int list(const struct choice *choice)
{
    for (const struct target *target = choice->targets;
         target < choice->targets + choice->target_count; target++) {
        if (target->routine->fragment)
            continue;
        escape_terminal(stdout, basename(choice->modules[target->module].path));
        putchar('!');
        escape_terminal(stdout, target->routine->name);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}

static int fail_to_start(const struct error *err)
{
    command_fail(err);
    return launch_failure_status(err);
}

/* Where both are installed, the plain mpirun would start MPICH's ranks as separate jobs. */
static const char *default_launcher(const char *program)
{
    char *mpich[] = {"mpirun.mpich", NULL};
    struct strlist libraries = {0};
    struct launch launch;
    struct error ignored;
    bool uses_mpich = false;
    libraries_list(&libraries, program, &ignored);
    for (size_t i = 0; i < libraries.count; i++)
        uses_mpich |= strstr(basename(libraries.items[i]), "libmpich") != NULL;
    strlist_clear(&libraries);
    bool found = launch_init(&launch, mpich, &ignored) == 0;
    launch_clear(&launch);
    return uses_mpich && found ? mpich[0] : "mpirun";
}

static int start_ranks(const struct launch *program)
{
    char own_path[PATH_MAX];
    struct strlist words = {0};
    struct launch launch = {0};
    struct error err;
    strlist_add(&words, options.launcher ? options.launcher : default_launcher(program->path));
    strlist_add(&words, "-n");
    strlist_addf(&words, "%ld", options.ranks);
    strlist_add(&words, realpath("/proc/self/exe", own_path) ? own_path : COMMAND.name);
    for (size_t i = 0; i < options.rules.count; i++)
        strlist_addf(&words, "-r=%s", options.rules.items[i]);
    if (options.sample)
        strlist_add(&words, "--sample");
    strlist_add(&words, "--");
    for (char *const *word = program->argv; *word; word++)
        strlist_add(&words, *word);
    if (words.failed)
        error_no_memory(&err);
    else if (launch_init(&launch, words.items, &err) == 0)
        launch_exec(&launch, &err);
    launch_clear(&launch);
    strlist_clear(&words);
    return fail_to_start(&err);
}

static int run(struct session *session, const struct launch *launch, const struct choice *choice)
{
    struct pin_output output;
    struct error err;
    if (pin_output_prepare(&output, launch->path, &session->notes, &err) < 0)
        return command_fail(&err);
    int status = session_prepare(session, launch, choice, output.node, options.sample, &err);
    /* What holds for all ranks is said once. */
    if (output.node == 0)
        command_notes(&session->notes);
    strlist_clear(&session->notes);
    if (status < 0)
        return command_fail(&err);
    if (session_run(session, &err) < 0)
        return fail_to_start(&err);
    command_notes(&session->notes);
    if (pin_output_write(&output, session, launch->argv, &err) < 0)
        status = command_fail(&err);
    return session->child.status ? session->child.status : status;
}

static int act(const struct launch *launch)
{
    struct choice choice = {0};
    struct session session = {0};
    struct error err;
    int status;
    if (choice_make(&choice, launch->path, &options.rules, &err) < 0)
        status = command_fail(&err);
    else if (options.list)
        status = list(&choice);
    else
        status = options.ranks ? start_ranks(launch) : run(&session, launch, &choice);
    session_clear(&session);
    choice_clear(&choice);
    return status;
}

int main(int argc, char **argv)
{
    char **operands = command_start(&COMMAND, argc, argv);
    struct launch launch = {0};
    struct error err;
    int status = EXIT_FAILURE;
    if (!*operands)
        command_note("name a program to run; see tau_pin --help");
    else
        status = launch_init(&launch, operands, &err) < 0 ? fail_to_start(&err) : act(&launch);
    launch_clear(&launch);
    strlist_clear(&options.rules);
    return command_finish(status);
}
