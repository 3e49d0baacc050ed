#include "base/command.h"
#include "base/escape.h"
#include "launch/executable.h"
#include "launch/mpi.h"
#include "profile/pin/inside.h"
#include "profile/pin/output.h"

#include <stdlib.h>
#include <string.h>

struct pin_options {
    long ranks;
    struct strlist rules;
    bool list, sample;
    const char *launcher;
};

static int list(const struct choice *choice)
{
    for (const struct chosen_routine *target = choice->targets;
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
static const char *default_launcher(const struct launch *program)
{
    char path[PATH_MAX];
    struct strlist loaded = {0};
    struct error ignored;
    struct mpi_library mpi = mpi_library_of((char *[]){program->path, NULL});
    if (!mpi.flavour)
        executable_list_loaded(&loaded, program->path, &ignored);
    for (size_t i = 0; i < loaded.count && !mpi.flavour; i++)
        mpi = mpi_library_named(loaded.items[i]);
    strlist_clear(&loaded);
    return mpi.launcher && launch_find(mpi.launcher, path, &ignored) == 0 ? mpi.launcher : "mpirun";
}

static int start_ranks(const struct pin_options *options, const struct launch *program)
{
    char own_path[PATH_MAX];
    struct strlist words = {0};
    struct error err = {.message = "out of memory"};
    strlist_add(&words, options->launcher ? options->launcher : default_launcher(program));
    strlist_add(&words, "-n");
    strlist_addf(&words, "%ld", options->ranks);
    strlist_add(&words, realpath("/proc/self/exe", own_path) ? own_path : "tau_pin");
    for (size_t i = 0; i < options->rules.count; i++)
        strlist_addf(&words, "-r=%s", options->rules.items[i]);
    strlist_split(&words, options->sample ? "--sample --" : "--", " ");
    strlist_add_all(&words, program->argv);
    int status = words.failed ? EXIT_FAILURE : launch_become(words.items, NULL, NULL, &err);
    strlist_clear(&words);
    command_fail(&err);
    return status;
}

static int measure(struct probe_run *run, struct pin_output *output, struct launch *launch,
                   const struct choice *choice, const struct pin_options *options)
{
    struct error err;
    if (pin_output_prepare(output, launch, choice, &run->notes, &err) < 0)
        return command_fail(&err);
    struct record_shelter shelter = {output->directory, &output->roster, &output->metadata};
    int status = probe_run_prepare(run, launch, choice, shelter, options->sample, &err);
    bool is_closed = status < 0 && run->samples.is_refused;
    if (is_closed) {
        child_finish(&run->child);
        status = pin_inside_prepare(launch, choice, &options->rules, &run->notes, &err);
    }
    /* What holds for all ranks is said once. */
    if (output->roster.rank == 0)
        command_notes(&run->notes);
    strlist_clear(&run->notes);
    if (status < 0)
        return command_fail(&err);
    if (is_closed ? launch_exec(launch, &err) < 0 : probe_run_follow(run, &err) < 0)
        return fail_to_start(&err);
    int outcome = pin_output_write(output, run, &err);
    command_notes(&run->notes);
    if (outcome < 0)
        status = command_fail(&err);
    return run->child.status ? run->child.status : status;
}

static int act(const struct pin_options *options, struct launch *launch)
{
    struct choice choice = {0};
    struct probe_run run = {0};
    struct pin_output output = {0};
    struct error err;
    int status;
    if (choice_make(&choice, launch->path, &options->rules, &err) < 0)
        status = command_fail(&err);
    else if (options->list)
        status = list(&choice);
    else
        status = options->ranks ? start_ranks(options, launch)
                                : measure(&run, &output, launch, &choice, options);
    probe_run_clear(&run);
    strlist_clear(&output.metadata);
    choice_clear(&choice);
    return status;
}

int main(int argc, char **argv)
{
    struct pin_options options = {0};
    const struct option_spec specs[] = {
        {"-r", OPTION_LIST, "RULE", &options.rules,
         "measure the routines that match ROUTINE or LIBRARY!ROUTINE; may be repeated (default: "
         "all "
         "routines of the program itself)"},
        {"-n", OPTION_COUNT, "RANKS", &options.ranks, "start that many MPI ranks"},
        {"--mpirun", OPTION_TEXT, "PROGRAM", &options.launcher,
         "the launcher for -n (default: mpirun)"},
        {"--list", OPTION_FLAG, NULL, &options.list,
         "show what would be measured, and run nothing"},
        {"--sample", OPTION_FLAG, NULL, &options.sample,
         "sample even where probes are allowed: no cost for a call, and no call counts"},
        {0},
    };
    const struct command command = {
        .name = "tau_pin",
        .usage = "[-n RANKS] [-r RULE]... [--] PROGRAM [ARGUMENT...]",
        .summary = "Profile chosen routines of an unmodified program and its libraries.\n"
                   "With root's privileges it counts and times every call through the kernel's "
                   "uprobes; without them it samples. In a rule, * or .* stands for any run of "
                   "characters and ? for one. The profile goes to PROFILEDIR, for pprof.",
        .options = specs,
        .examples = "tau_pin ./app\n"
                    "  Measure all routines of the program.\n"
                    "tau_pin -r 'solve*' -r 'libfoo.so!*' ./app input\n"
                    "  Measure the solvers and all of one library.\n"
                    "tau_pin -n 4 -r 'MPI_*' ./app\n"
                    "  Measure the MPI calls of four ranks.",
        .needs_arguments = true,
    };
    char **operands = command_start(&command, argc, argv);
    struct launch launch = {0};
    struct error err;
    int status = EXIT_FAILURE;
    if (!*operands)
        command_note("name a program to run; see tau_pin --help");
    else
        status =
            launch_init(&launch, operands, &err) < 0 ? fail_to_start(&err) : act(&options, &launch);
    launch_clear(&launch);
    strlist_clear(&options.rules);
    return command_finish(status);
}
