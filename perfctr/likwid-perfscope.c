#include "base/command.h"
#include "base/escape.h"
#include "perfctr/perfscope/choice.h"
#include "perfctr/perfscope/watch.h"
#include "perfctr/tool/console.h"
#include "topology/expression.h"
#include "topology/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Set on the far side of --host, which is given the same command line. */
#define REMOTE_VARIABLE "LIKWID_PERFSCOPE_REMOTE"

struct options {
    const char *measured_cpus, *pinned_cpus, *host;
    struct strlist groups;
    long range;
    bool list;
    struct watch_options watch;
    struct measure_request request;
};

static void parse_options(struct options *o, int argc, char **argv)
{
    const struct option_spec specs[] = {
        {"-g, --group", OPTION_LIST, "GROUP", &o->groups,
         "a group or list of events; one plot for each"},
        {"-C", OPTION_TEXT, "CPUS", &o->pinned_cpus,
         "pin the command to these CPUs, and measure it"},
        {"-c", OPTION_TEXT, "CPUS", &o->measured_cpus, "measure these CPUs, without pinning"},
        {"-t, --time", OPTION_DURATION, "TIME", &o->request.interval,
         "between samples; default 1s"},
        {"-r, --range", OPTION_INDEX, "SECONDS", &o->range, "show only the latest seconds"},
        {"--metric", OPTION_LIST, "TEXT", &o->watch.metrics,
         "plot the metrics with TEXT in their name; may be repeated"},
        {"-o, --output", OPTION_TEXT, "FILE", &o->watch.file, "save the plot as .png or .svg"},
        {"-a, --all", OPTION_FLAG, NULL, &o->list, "list what the usual plots show"},
        {"-d, --dump", OPTION_FLAG, NULL, &o->watch.dump_values,
         "also print group, time and values"},
        {"-p, --plotdump", OPTION_FLAG, NULL, &o->watch.dump_commands,
         "print gnuplot's input, and plot nothing"},
        {"--host", OPTION_TEXT, "HOST", &o->host, "do all this on that host, through ssh"},
        {"-f, --force", OPTION_FLAG, NULL, NULL, "accepted, without effect"},
        {"-V, --verbose", OPTION_INDEX, "LEVEL", NULL, "accepted, without effect"},
        {0},
    };
    const struct command command = {
        .name = "likwid-perfscope",
        .usage = "[OPTION]... -g GROUP [--] [COMMAND [ARGUMENT]...]",
        .summary = "Plot a performance group's metrics while they are measured.\n"
                   "\n"
                   "gnuplot draws them in a window where there is a display, and else in the\n"
                   "terminal. Without a command, the CPUs are watched until you interrupt.",
        .options = specs,
        .examples = "likwid-perfscope -C 0-3 -g FLOPS_DP -t 200ms ./app\n"
                    "  Watch the FLOP/s of four threads.\n"
                    "likwid-perfscope -g OS -o os.png ./app\n"
                    "  Save a plot of CPU utilisation and page faults; this needs no PMU.",
        .needs_arguments = true,
    };
    char **operands = command_start(&command, argc, argv);
    o->request.command = *operands ? operands : NULL;
}

/* ssh hands its command to a shell, so every word is quoted. */
static int run_remotely(const char *host, char **arguments, struct error *err)
{
    char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        return error_no_memory(err);
    fputs("env " REMOTE_VARIABLE "=1 likwid-perfscope", out);
    for (; *arguments; arguments++) {
        putc(' ', out);
        escape_shell(out, *arguments);
    }
    if (fclose(out) == 0)
        execlp("ssh", "ssh", isatty(STDIN_FILENO) ? "-t" : "-T", "--", host, line, (char *)NULL);
    error_format(err, errno, "cannot start ssh");
    free(line);
    return -1;
}

static int run(struct options *options)
{
    struct measure_request request = options->request;
    struct cpulist cpus = {0};
    struct error err;
    struct result *result = result_new();
    struct topology *topology = topology_load(
        expression_extras(options->pinned_cpus) | expression_extras(options->measured_cpus), &err);
    request.topology = topology;
    request.cpus = &cpus;
    request.groups = &options->groups;
    request.scope = options->measured_cpus ? MEASURE_CPUS : MEASURE_COMMAND;
    request.placement = options->pinned_cpus ? &(struct placement){.quiet = true} : NULL;
    options->watch.range = (double)options->range;
    console_survive_failed_writes();
    if (!result)
        (void)error_no_memory(&err);
    bool ready = result && topology &&
                 console_select_cpus(topology, options->measured_cpus, options->pinned_cpus, &cpus,
                                     &err) == 0;
    int status = ready ? watch_measure(request, &options->watch, result) : command_fail(&err);
    cpulist_clear(&cpus);
    topology_free(topology);
    result_free(result);
    return status;
}

int main(int argc, char **argv)
{
    struct options options = {.request.interval = 1,
                              .watch.screen = {getenv("DISPLAY"), getenv("NO_COLOR")}};
    struct error err;
    int status = EXIT_FAILURE;
    parse_options(&options, argc, argv);
    if (options.list) {
        choice_write_presets(stdout);
        status = EXIT_SUCCESS;
    } else if (options.groups.count == 0) {
        command_note("say what to plot with -g, as in -g OS; -a lists the usual plots");
    } else if (strlist_find(&options.groups, "TEMP") >= 0) {
        command_note("perf_event has no temperature to plot; likwid-powermeter -t shows it");
    } else if (options.host && !getenv(REMOTE_VARIABLE)) {
        run_remotely(options.host, argv + 1, &err);
        command_fail(&err);
    } else {
        status = run(&options);
    }
    strlist_clear(&options.groups);
    strlist_clear(&options.watch.metrics);
    return command_finish(status);
}
