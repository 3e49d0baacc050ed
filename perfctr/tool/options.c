#include "perfctr/tool/options.h"

#include "base/command.h"

#include <stdlib.h>

static const char USAGE[] = "[OPTION]... -g GROUP [--] COMMAND [ARGUMENT]...\n"
                            "[OPTION]... -g GROUP -S TIME | -t TIME | --perfpid PID\n"
                            "-a | -e | -E TEXT | -i | --doctor\n"
                            "-g GROUP -H | --explain";

static const char SUMMARY[] =
    "Measure a program with the processor's performance counters.\n"
    "\n"
    "With -C or no CPU list, the command and its descendants are counted. With -c, or\n"
    "without a command, everything on the CPUs is. A value that was not measured is\n"
    "shown as -, and a note on stderr says why. A time needs a unit: s, ms or us.\n"
    "The exit status is the command's.";

static const char EXAMPLES[] =
    "likwid-perfctr -g CLOCK ./app\n"
    "  Runtime, CPU time, clock and cycles per instruction, for each CPU.\n"
    "likwid-perfctr -C S0:0-7 -g MEM_DP ./app\n"
    "  Pin to eight cores of socket 0, and measure FLOP/s and memory bandwidth.\n"
    "likwid-perfctr -C 0 -g FLOPS_DP -m ./app\n"
    "  Measure each region between LIKWID_MARKER_START and LIKWID_MARKER_STOP.\n"
    "likwid-perfctr -c N -g ENERGY -t 100ms -o power.csv\n"
    "  Write the node's power draw ten times a second, until interrupted.\n"
    "likwid-perfctr -g cycles,instructions -r 5 --save new.run ./app\n"
    "  Mean and spread of two events over five runs, kept for likwid-report.";

static const char NO_GPUS[] = "GPU counters are not measured; leave out -G, -W, -I and -R";

void perfctr_options_parse(struct perfctr_options *o, int argc, char **argv)
{
    struct measure_request *request = &o->request;
    const struct option_spec specs[] = {
        {"-g, --group", OPTION_LIST, "GROUP", &o->groups,
         "a group's name, a group file, or a list of events; may be repeated"},
        {"-C", OPTION_TEXT, "CPUS", &o->pinned_cpus,
         "pin the command to these CPUs, and measure it"},
        {"-c", OPTION_TEXT, "CPUS", &o->measured_cpus, "measure these CPUs, without pinning"},
        {"-s, --skip", OPTION_TEXT, "HEX", &o->placement.skip_mask,
         "with -C: a mask of the threads not to pin"},
        {"-m, --marker", OPTION_FLAG, NULL, &request->markers, "measure the marked regions"},
        {"--functions", OPTION_FLAG, NULL, &request->functions,
         "measure each instrumented function and OpenMP parallel region"},
        {"--sample", OPTION_FLAG, NULL, &request->samples,
         "also estimate the group for each function and loop, from samples; needs no rebuild"},
        {"-S", OPTION_DURATION, "TIME", &request->duration, "count for this long"},
        {"-t", OPTION_DURATION, "TIME", &request->interval, "write a timeline with this interval"},
        {"-T", OPTION_DURATION, "TIME", &request->rotation,
         "let several groups take turns of this length, in place of sharing the counters"},
        {"-r, --repeat", OPTION_COUNT, "N", &request->repeats, "run N times; show mean and spread"},
        {"--execpid", OPTION_FLAG, NULL, &o->command_only, "count only the command, even with -c"},
        {"--perfpid", OPTION_COUNT, "PID", &o->pid, "count this running process"},
        {"--perfflags", OPTION_TEXT, "HEX", &o->perf_flags, "further flags for perf_event_open()"},
        {"--strict", OPTION_FLAG, NULL, &request->strict, "start only if all can be counted"},
        {"-O", OPTION_FLAG, NULL, &o->destination.csv, "write CSV"},
        {"-o, --output", OPTION_TEXT, "FILE", &o->destination.output,
         "write to a .txt, .csv, .json or .xml file; %h is the host, %p the process, %r the MPI "
         "rank and %j the batch job"},
        {"--save", OPTION_TEXT, "FILE", &o->destination.save, "also keep a run file"},
        {"--stats", OPTION_FLAG, NULL, &o->destination.view.statistics,
         "statistics for one CPU too, and the true totals of ratios"},
        {"--tree", OPTION_FLAG, NULL, &o->destination.view.tree, "show regions as they nested"},
        {"--outprefix", OPTION_TEXT, "TEXT", &o->line_prefix,
         "start a timeline's samples with this"},
        {"--record-dir", OPTION_TEXT, "DIR", &request->record_dir,
         "keep the regions' records there"},
        {"--recover", OPTION_TEXT, "DIR", &o->recover, "report the records of a killed run"},
        {"-a", OPTION_FLAG, NULL, &o->list_groups, "list the groups"},
        {"-H", OPTION_FLAG, NULL, &o->group_help, "explain the metrics of the -g groups"},
        {"-e", OPTION_FLAG, NULL, &o->list_events, "list the counters and events"},
        {"-E", OPTION_TEXT, "TEXT", &o->event_pattern, "list the events with TEXT in their name"},
        {"--explain", OPTION_FLAG, NULL, &o->explain, "show how each event would be programmed"},
        {"--arch", OPTION_TEXT, "NAME", &o->architecture, "list or explain for this architecture"},
        {"-i, --info", OPTION_FLAG, NULL, &o->info, "describe the processor"},
        {"--doctor", OPTION_FLAG, NULL, &o->doctor, "show what you can measure here, and cures"},
        {"-V, --verbose", OPTION_INDEX, "LEVEL", &o->verbosity, "from 1: show the pinning"},
        {"-f, --force", OPTION_FLAG, NULL, NULL, "accepted, without effect"},
        {"-M", OPTION_INDEX, "MODE", NULL, "accepted, without effect"},
        {"-P", OPTION_FLAG, NULL, NULL, NULL},
        {"-Z", OPTION_FLAG, NULL, &o->zeros, NULL},
        {"-G, --gpus, -W, --cudagroup, -I, -R, --rocmgroup", OPTION_REFUSED, NULL, NULL, NO_GPUS},
        {0},
    };
    const struct command command = {"likwid-perfctr",       USAGE, SUMMARY, specs, EXAMPLES,
                                    .needs_arguments = true};
    char **operands = command_start(&command, argc, argv);
    request->functions |= request->samples;
    request->command = *operands ? operands : NULL;
}

static int check_mode(const struct perfctr_options *options, struct error *err)
{
    const struct measure_request *request = &options->request;
    bool regions = request->markers || request->functions;
    const char *region_flag = request->markers   ? "-m"
                              : request->samples ? "--sample"
                                                 : "--functions";
    if (options->groups.count == 0)
        return error_set(err, "say what to measure with -g, as in -g CLOCK; -a lists the groups");
    if (options->architecture)
        return error_set(err, "--arch goes only with -a, -e, -E, -H and --explain");
    if (request->interval && request->duration)
        return error_set(err, "-t and -S cannot be combined; give -t a command such as sleep 10");
    if (regions && (request->interval || request->duration || options->pid))
        return error_set(err, "%s cannot be combined with -t, -S or --perfpid", region_flag);
    if (request->interval && request->repeats > 1)
        return error_set(err, "-t and -r cannot be combined");
    if (options->pid && options->command_only)
        return error_set(err, "--execpid and --perfpid cannot be combined");
    if (request->record_dir && !regions)
        return error_set(err, "--record-dir needs -m or --functions");
    if (!request->command && !request->interval && !request->duration && !options->pid)
        return error_set(err, "name a command to measure%s",
                         regions ? "" : ", or a time to measure for with -S");
    if (!request->command && options->command_only)
        return error_set(err, "--execpid needs a command");
    return 0;
}

static int parse_flags(const char *text, unsigned long *flags, struct error *err)
{
    char *end;
    *flags = strtoul(text, &end, 16);
    if (end == text || *end || *text == '-')
        return error_set(err, "--perfflags: '%.100s' is not a hexadecimal number", text);
    return 0;
}

int perfctr_options_settle(struct perfctr_options *options, struct strlist *notes,
                           struct error *err)
{
    struct measure_request *request = &options->request;
    const char *mask = options->placement.skip_mask;
    if (check_mode(options, err) < 0 || (mask && placement_check_skip_mask(mask, err) < 0) ||
        (options->perf_flags && parse_flags(options->perf_flags, &request->perf_flags, err) < 0))
        return -1;
    request->groups = &options->groups;
    request->cpus = &options->cpus;
    request->pid = (pid_t)options->pid;
    if (options->pid)
        request->scope = MEASURE_PROCESS;
    else if (options->measured_cpus && !options->command_only)
        request->scope = MEASURE_CPUS;
    options->placement.quiet = options->verbosity == 0;
    if (options->pinned_cpus)
        request->placement = &options->placement;

    if (request->markers && options->measured_cpus)
        strlist_add(notes, "-c does not pin: each thread's regions are counted wherever it runs");
    if (options->zeros)
        strlist_add(notes, "-Z has no effect: a value that was not measured is never shown as 0");
    return 0;
}

void perfctr_options_clear(struct perfctr_options *options)
{
    strlist_clear(&options->groups);
    cpulist_clear(&options->cpus);
    destination_clear(&options->destination);
}
