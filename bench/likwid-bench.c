#include "base/array.h"
#include "base/command.h"
#include "base/host.h"
#include "base/number.h"
#include "base/output.h"
#include "bench/record.h"
#include "bench/roofline.h"
#include "bench/sharing.h"
#include "bench/summary.h"
#include "bench/sweep/chart.h"
#include "bench/sweep/rows.h"
#include "bench/user/assemble.h"
#include "bench/user/search.h"
#include "bench/user/source.h"
#include "bench/validate/verdicts.h"
#include "markerapi/likwid-marker.h"
#include "result/machine.h"
#include "result/runfile.h"
#include "topology/expression.h"
#include "topology/load.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LEAST_TIMED_PASSES = 10 };
#define MOST_PASSES 1000000000000L
/* In a shorter run, one turn of another process would look like a shared CPU. */
#define LEAST_JUDGED_SECONDS 0.05

static struct settings {
    bool list, domains, validate, roofline, csv;
    const char *describe, *test, *passes, *time, *cpus, *save, *sweep, *plot, *folder, *source;
    const char *home;
    struct strlist shared_groups, local_groups;
} settings;

static const struct option_spec options[] = {
    {"-a", OPTION_FLAG, NULL, &settings.list, "list the kernels"},
    {"-l", OPTION_TEXT, "KERNEL", &settings.describe, "describe a kernel"},
    {"-p", OPTION_FLAG, NULL, &settings.domains, "list the affinity domains"},
    {"-t", OPTION_TEXT, "KERNEL", &settings.test,
     "run a built-in kernel, your KERNEL.ptt, or the .ptt file with this path"},
    {"-w", OPTION_LIST, "WORKGROUP", &settings.shared_groups,
     "a work group whose first thread initialises the streams; may be repeated"},
    {"-W", OPTION_LIST, "WORKGROUP", &settings.local_groups,
     "a work group whose threads each initialise their own part; may be repeated"},
    {"-i", OPTION_TEXT, "COUNT", &settings.passes, "exactly this many iterations in each thread"},
    {"-s", OPTION_TEXT, "SECONDS", &settings.time,
     "the least time for a kernel (1; with --sweep 0.2, --roofline 0.4, --validate 0.25)"},
    {"--sweep", OPTION_TEXT, "WHAT", &settings.sweep,
     "raise the size, the threads or both (size,threads) up to the work group's"},
    {"--plot", OPTION_TEXT, "FILE", &settings.plot,
     "draw the sweep into a .png or .svg file, or with - as text"},
    {"--validate", OPTION_FLAG, NULL, &settings.validate,
     "check the counters under these performance groups, or under the shipped ones"},
    {"--roofline", OPTION_FLAG, NULL, &settings.roofline,
     "measure peak FLOP/s and the bandwidth of each cache level and of memory"},
    {"-c", OPTION_TEXT, "EXPR", &settings.cpus,
     "the CPUs for --roofline (all); --validate runs on the first"},
    {"-O", OPTION_FLAG, NULL, &settings.csv, "print CSV"},
    {"--save", OPTION_TEXT, "FILE", &settings.save, "write a run file for likwid-report"},
    {"-f, --tempdir", OPTION_TEXT, "FOLDER", &settings.folder,
     "where a .ptt kernel is assembled ($TMPDIR, or /tmp)"},
    {"-o, --asmout", OPTION_TEXT, "FILE", &settings.source, "keep a .ptt kernel's assembly source"},
    {0},
};

static const struct command command = {
    .name = "likwid-bench",
    .usage = "-t KERNEL -w WORKGROUP... [OPTION]...\n"
             "-t KERNEL -w WORKGROUP --sweep size|threads [--plot FILE]\n"
             "--roofline [-c EXPR] [--save FILE]\n"
             "--validate [GROUP]...\n"
             "-a | -l KERNEL | -p",
    .summary =
        "Measure the machine's limits with kernels of known work, and check its counters.\n\n"
        "A WORKGROUP is DOMAIN:SIZE[:THREADS[:CHUNK:STRIDE]][-STREAM:DOMAIN[:OFFSET],...].\n"
        "SIZE covers all streams and threads, and has a unit: B, kB, MB, GB, KiB...",
    .options = options,
    .examples = "likwid-bench -t stream_avx_fma -w S0:2GB\n"
                "    The memory bandwidth of socket 0.\n"
                "likwid-bench -t copy -w S0:1GB:1-0:S0,1:S1\n"
                "    One thread that copies from socket 1 to socket 0.\n"
                "likwid-bench -t latency -w S0:1GB:1 --sweep size --plot latency.svg\n"
                "    The latency of each cache level and of memory.\n"
                "likwid-perfctr -C S0:0 -g FLOPS_DP -m likwid-bench -t peakflops -w S0:16kB:1\n"
                "    Count the timed part alone.\n"
                "likwid-bench --validate FLOPS_DP MEM\n"
                "    See whether these groups tell the truth here.\n"
                "likwid-bench --roofline -c S0 --save roofline.run\n"
                "    The ceilings of socket 0, for likwid-report.",
    .needs_arguments = true,
    .operands_anywhere = true,
};

/* What the measuring modes share. */
struct workbench {
    struct topology *topology;
    struct result *result; /* with one machine and one rank */
    struct cpulist cpus;   /* -c */
    double seconds;
    char *save_path;
    struct ptt user_kernel;
};

static int check_settings(char **operands, struct error *err)
{
    bool groups = settings.shared_groups.count || settings.local_groups.count;
    int modes = settings.list + !!settings.describe + settings.domains + !!settings.test +
                settings.validate + settings.roofline;
    if (modes != 1)
        return error_set(err, "give exactly one of -t, -a, -l, -p, --roofline and --validate");
    if (*operands && !settings.validate)
        return error_set(err, "unexpected argument '%.100s'", *operands);
    if (settings.test && !groups)
        return error_set(err, "-t needs a work group, such as -w N:1GB");
    if (!settings.test && (groups || settings.passes))
        return error_set(err, "-w, -W and -i go with -t");
    if (settings.cpus && !settings.validate && !settings.roofline)
        return error_set(err, "-c goes with --roofline or --validate");
    if (settings.save && !settings.test && !settings.roofline)
        return error_set(err, "--save goes with -t or --roofline");
    if (!settings.test && (settings.source || settings.sweep))
        return error_set(err, "-o and --sweep go with -t");
    if (settings.plot && !settings.sweep)
        return error_set(err, "--plot goes with --sweep");
    if (settings.sweep && settings.shared_groups.count + settings.local_groups.count > 1)
        return error_set(err, "--sweep takes one work group");
    if (settings.sweep && settings.save)
        return error_set(err, "--save cannot hold a sweep; -O prints it as CSV");
    return 0;
}

static int parse_time(const char *text, double *seconds, struct error *err)
{
    if (strchr(text, 's') ? number_parse_duration(text, seconds, err)
                          : number_parse_real(text, seconds, err))
        return error_context(err, "-s");
    return *seconds > 0 ? 0 : error_set(err, "-s: the time must be positive");
}

static int open_session(struct workbench *workbench, struct error *err)
{
    workbench->seconds = settings.roofline   ? 0.4
                         : settings.validate ? 0.25
                         : settings.sweep    ? 0.2
                                             : 1;
    if (settings.time && parse_time(settings.time, &workbench->seconds, err) < 0)
        return -1;
    if (settings.save && !(workbench->save_path = output_expand(settings.save)))
        return error_no_memory(err);
    if (settings.save && output_check(workbench->save_path, err) < 0)
        return -1;
    workbench->topology = topology_load(expression_extras(settings.cpus), err);
    if (!workbench->topology)
        return -1;
    struct result *result = workbench->result;
    char host[HOST_NAME_SIZE];
    result->start_time = time(NULL);
    int32_t machine = result_add_machine(result, workbench->topology, err);
    if (machine < 0 || !result_add_rank(result, 0, host_name(host), machine, err))
        return -1;
    return expression_resolve(workbench->topology, settings.cpus ? settings.cpus : "N", false,
                              &workbench->cpus, &result->notes, err);
}

/* Replaces the line on a terminal; two empty texts clear it. */
static void show_progress(const char *subject, const char *kernel)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s%.30s %s", *kernel ? "Measuring " : "", subject, kernel);
}

static int write_table(const struct table *table, struct error *err)
{
    return settings.csv ? table_write_csv(table, 0, stdout, err)
                        : table_write_text(table, stdout, err);
}

static void list_kernels(struct strlist *notes)
{
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++)
        summary_write_entry(kernel, settings.csv, stdout);
    SCOPED(strlist_clear) struct strlist paths = {0};
    search_kernel_files(&paths, settings.home);
    if (paths.count && !settings.csv)
        puts("\nUser benchmarks:");
    for (size_t i = 0; i < paths.count; i++) {
        struct error err;
        SCOPED(ptt_clear) struct ptt ptt = {0};
        if (ptt_read(&ptt, paths.items[i], &err) < 0)
            strlist_add(notes, err.message);
        else
            summary_write_entry(&ptt.kernel, settings.csv, stdout);
    }
}

static const struct kernel *find_kernel(struct workbench *workbench, const char *name,
                                        struct error *err)
{
    const struct kernel *built_in = kernel_find(name);
    SCOPED_FREE char *path = search_kernel_file(name, settings.home);
    if (built_in && path)
        strlist_addf(&workbench->result->notes, "this is the built-in %s; for yours, give %s", name,
                     path);
    if (built_in)
        return built_in;
    if (!path)
        return error_null(err, "there is no kernel '%.100s' for this architecture; -a lists them",
                          name);
    return ptt_read(&workbench->user_kernel, path, err) < 0 ? NULL : &workbench->user_kernel.kernel;
}

static int describe_kernel(struct workbench *workbench, struct error *err)
{
    const struct kernel *kernel = find_kernel(workbench, settings.describe, err);
    if (!kernel)
        return -1;
    summary_write_kernel(kernel, settings.csv, stdout);
    return 0;
}

/* The source is saved first, since it is most useful when it does not build. */
static int make_runnable(struct workbench *workbench, const struct kernel *kernel,
                         struct error *err)
{
    struct ptt *ptt = &workbench->user_kernel;
    if (settings.source && !kernel->from_file)
        return error_set(err, "-o: %s is built in; objdump -d shows it", kernel->name);
    if ((settings.source && source_save(ptt, settings.source, err) < 0) ||
        run_check_kernel(kernel, err) < 0)
        return -1;
    if (!kernel->from_file)
        return 0;
    SCOPED(strlist_clear) struct strlist messages = {0};
    int status = assemble_kernel(ptt, settings.folder, &messages, err);
    command_notes(&messages);
    return status;
}

static void note_shared_cpu(const struct run_outcome *outcome, const struct sharing *sharing,
                            struct strlist *notes)
{
    struct error ignored;
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    for (size_t i = 0; i < outcome->thread_count; i++)
        cpulist_add(&cpus, outcome->threads[i].cpu, &ignored);
    int shared = cpulist_repeated(&cpus);
    if (shared >= 0)
        strlist_addf(notes, "several threads took turns on CPU %d", shared);
    else if (sharing->found &&
             outcome->seconds * outcome->threads->cpu_share > LEAST_JUDGED_SECONDS)
        strlist_addf(notes, "this is less than the machine can do, since %s", sharing->cause);
}

static int set_duration(const struct workbench *workbench, struct run_order *order,
                        struct error *err)
{
    /* One pass along a chain in memory takes seconds. */
    long passes = order->kernel->content == KERNEL_CHAIN ? 1 : LEAST_TIMED_PASSES;
    if (settings.passes && number_parse_integer(settings.passes, 1, MOST_PASSES, &passes, err) < 0)
        return error_context(err, "-i");
    order->least_passes = passes;
    order->least_seconds = settings.passes ? 0 : workbench->seconds;
    return 0;
}

static int run_test(struct workbench *workbench, struct run_order *order, struct error *err)
{
    /* Outside likwid-perfctr -m, the markers would only say that they are off. */
    order->region = getenv("LIKWID_FILEPATH") ? "bench" : NULL;
    if (order->region)
        likwid_markerInit();
    struct run_outcome outcome;
    struct sharing sharing;
    if (sharing_run(order, 1, &outcome, &sharing, err) < 0)
        return -1;
    if (order->region)
        likwid_markerClose();
    struct result *result = workbench->result;
    summary_write_run(order, &outcome, result->machines->clock_hz, settings.csv, stdout);
    note_shared_cpu(&outcome, &sharing, &result->notes);
    int status = record_run(result, result->ranks, order->kernel, &outcome, err);
    free(outcome.threads);
    return status;
}

static int run_sweep(struct workbench *workbench, const struct run_order *order, struct error *err)
{
    struct sweep sweep = {*order};
    struct chart chart = {settings.plot};
    bool failed = sweep_choose(&sweep, settings.sweep, err) < 0 ||
                  (chart.path && chart_prepare(&chart, err) < 0) || sweep_plan(&sweep, err) < 0;
    for (size_t i = 0; !failed && i < sweep.point_count; i++)
        failed = sweep_measure(&sweep, i, &workbench->result->notes, err) < 0 ||
                 rows_write(&sweep, i, settings.csv, stdout, err) < 0;
    failed = failed || (chart.path && chart_draw(&chart, &sweep, err) < 0);
    free(sweep.points);
    return failed ? -1 : 0;
}

static int test(struct workbench *workbench, struct error *err)
{
    size_t shared = settings.shared_groups.count, count = shared + settings.local_groups.count;
    const struct kernel *kernel = find_kernel(workbench, settings.test, err);
    if (!kernel || make_runnable(workbench, kernel, err) < 0)
        return -1;
    SCOPED_FREE struct workgroup *groups = array_new(count, sizeof *groups);
    if (!groups)
        return error_no_memory(err);
    int status = 0;
    for (size_t i = 0; status == 0 && i < count; i++) {
        groups[i].local = i >= shared;
        const char *text =
            i < shared ? settings.shared_groups.items[i] : settings.local_groups.items[i - shared];
        status = workgroup_parse(&groups[i], text, kernel, workbench->topology,
                                 &workbench->result->notes, err);
    }
    struct run_order order = {workbench->topology, kernel, groups, count};
    if (status == 0)
        status = set_duration(workbench, &order, err);
    if (status == 0)
        status =
            settings.sweep ? run_sweep(workbench, &order, err) : run_test(workbench, &order, err);
    for (size_t i = 0; i < count; i++)
        workgroup_clear(&groups[i]);
    return status;
}

static int measure_roofline(struct workbench *workbench, struct error *err)
{
    int repeated = cpulist_repeated(&workbench->cpus);
    if (repeated >= 0)
        return error_set(err, "-c names CPU %d twice", repeated);
    struct roofline roofline = {workbench->topology, &workbench->cpus, workbench->seconds,
                                show_progress};
    SCOPED(table_clear) struct table table = {0};
    int status = roofline_measure(&roofline, workbench->result, &table, err);
    show_progress("", "");
    if (status < 0 && workbench->result->ceiling_count)
        write_table(&table, &(struct error){0});
    return status < 0 ? -1 : write_table(&table, err);
}

static int validate(struct workbench *workbench, char **groups, struct error *err)
{
    struct validation validation = {workbench->topology, workbench->result, workbench->cpus.ids[0],
                                    workbench->seconds, show_progress};
    SCOPED(table_clear) struct table table = {0};
    int status = validate_groups(&validation, groups, err);
    show_progress("", "");
    verdicts_tabulate(&validation, &table);
    if (status == 0)
        status = write_table(&table, err);
    size_t failed = validate_count(&validation, VERDICT_FAIL);
    if (status == 0 && !settings.csv) {
        verdicts_write_report(&validation, stdout);
        strlist_clear(&workbench->result->notes);
    }
    if (status == 0 && failed)
        status = error_set(err, "%zu of %zu checks failed", failed, validation.check_count);
    else if (status == 0 && !validate_count(&validation, VERDICT_PASS))
        status = error_set(err, "nothing could be checked");
    free(validation.checks);
    strlist_clear(&validation.untried);
    return status;
}

static int run(struct workbench *workbench, char **operands, struct error *err)
{
    if (check_settings(operands, err) < 0)
        return -1;
    if (settings.list) {
        list_kernels(&workbench->result->notes);
        return 0;
    }
    if (settings.describe)
        return describe_kernel(workbench, err);
    if (open_session(workbench, err) < 0)
        return -1;
    if (settings.domains) {
        summary_write_domains(workbench->topology, stdout);
        return 0;
    }
    if (settings.validate)
        return validate(workbench, operands, err);
    if ((settings.test ? test(workbench, err) : measure_roofline(workbench, err)) < 0)
        return -1;
    return workbench->save_path ? runfile_save(workbench->result, workbench->save_path, err) : 0;
}

static void read_variables(void)
{
    const char *temporary = getenv("TMPDIR");
    settings.folder = temporary && *temporary ? temporary : "/tmp";
    settings.home = getenv("HOME");
}

int main(int argc, char **argv)
{
    struct error err;
    struct workbench workbench = {.result = result_new()};
    for (int i = 0; workbench.result && i < argc; i++)
        strlist_add(&workbench.result->command, argv[i]);
    read_variables();
    char **operands = command_start(&command, argc, argv);
    int status = workbench.result ? run(&workbench, operands, &err) : error_no_memory(&err);
    if (workbench.result)
        command_notes(&workbench.result->notes);
    result_free(workbench.result);
    topology_free(workbench.topology);
    cpulist_clear(&workbench.cpus);
    free(workbench.save_path);
    ptt_clear(&workbench.user_kernel);
    strlist_clear(&settings.shared_groups);
    strlist_clear(&settings.local_groups);
    return command_finish(status < 0 ? command_fail(&err) : EXIT_SUCCESS);
}
