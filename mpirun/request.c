#include "mpirun/request.h"

#include "base/array.h"
#include "base/number.h"
#include "base/options.h"
#include "launch/line.h"
#include "mpirun/map/batch.h"
#include "mpirun/map/hosts.h"
#include "mpirun/words.h"

#include <stdlib.h>
#include <string.h>

/* A colon is the program's own argument unless a count of ranks follows it. */
static bool starts_program(char *const *words)
{
    if (strcmp(words[0], ":") != 0 || !words[1] || words[1][0] != '-')
        return false;
    const char *name = words[1] + (words[1][1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    return length && strncmp(name, "np", length) == 0;
}

static int add_program(struct mpirun_request *request, char **argv, long ranks, struct error *err)
{
    if (!argv[0] || starts_program(argv))
        return error_set(err, "no program to run (--help shows examples)");
    struct job_program *program = ARRAY_APPEND(request->programs, request->program_count);
    if (!program)
        return error_no_memory(err);
    *program = (struct job_program){argv, ranks};
    request->total_ranks += ranks;
    if (request->total_ranks > RANKS_LIMIT)
        return error_set(err, "a job has at most %d ranks", RANKS_LIMIT);
    return 0;
}

static int split_programs(struct mpirun_request *request, char **words, struct error *err)
{
    int count = 0;
    while (words[count])
        count++;
    if (add_program(request, words, request->ranks, err) < 0)
        return -1;
    for (int at = 1; at < count; at++) {
        if (!starts_program(&words[at]))
            continue;
        if (!request->ranks)
            return error_set(err, "with several programs, each needs its own -np");
        long ranks = 0;
        const struct option_spec options[] = {{"-n, -np", OPTION_COUNT, "N", &ranks}, {0}};
        int used = options_parse(options, false, count - at, &words[at], err);
        if (used < 0)
            return error_context(err, "after ':' only -np may be given");
        words[at] = NULL;
        at += used;
        if (add_program(request, &words[at], ranks, err) < 0)
            return -1;
    }
    return 0;
}

/* Replaces the list by `new`. */
static int replace(struct strlist *list, struct strlist *new, int status, struct error *err)
{
    strlist_clear(list);
    *list = *new;
    return list->failed ? error_no_memory(err) : status;
}

static int resolve_variables(struct mpirun_request *request, struct strlist *notes,
                             struct error *err)
{
    struct strlist resolved = {0};
    int status = 0;
    for (size_t i = 0; i < request->variables.count && status == 0; i++) {
        const char *item = request->variables.items[i];
        if (!item[0] || item[0] == '=')
            status = error_set(err, "-e %.100s: the variable has no name", item);
        else if (strchr(item, '='))
            strlist_add(&resolved, item);
        else if (getenv(item))
            strlist_addf(&resolved, "%s=%s", item, getenv(item));
        else
            strlist_addf(notes, "-e %s has no effect: that variable is not set", item);
    }
    return replace(&request->variables, &resolved, status, err);
}

static int split_launcher_options(struct mpirun_request *request, struct error *err)
{
    struct strlist words = {0};
    int status = 0;
    for (size_t i = 0; i < request->launcher_options.count && status == 0; i++)
        if (line_split(&words, request->launcher_options.items[i], false, err) < 0)
            status = error_context(err, "--mpiopts");
    return replace(&request->launcher_options, &words, status, err);
}

struct mpirun_environment request_read_environment(void)
{
    const char *description = getenv("HWLOC_XMLFILE") ? "HWLOC_XMLFILE" : "HWLOC_SYNTHETIC";
    return (struct mpirun_environment){getenv("TMPDIR"),
                                       getenv("SLURM_MPI_TYPE"),
                                       getenv("I_MPI_PMI_LIBRARY"),
                                       getenv(PROBE_SECONDS_VARIABLE),
                                       getenv(description) ? description : NULL,
                                       batch_in_slurm()};
}

/* A time has a unit, which ends in "s". A count of threads has none, and its order ends otherwise.
 */
static int settle_modes(struct mpirun_request *request, struct error *err)
{
    for (size_t i = 0; i < request->threads_or_interval.count; i++) {
        const char *value = request->threads_or_interval.items[i];
        if (!*value || strchr(value, ':') || value[strlen(value) - 1] != 's')
            request->placing.threads = value;
        else if (number_parse_duration(value, &request->interval, err) < 0)
            return error_context(err, "-t");
    }
    const char *regions = request->samples     ? "--sample"
                          : request->markers   ? "-m"
                          : request->functions ? "--functions"
                                               : NULL;
    const char *measuring = regions                ? regions
                            : request->interval    ? "a timeline"
                            : request->repeats > 1 ? "-r"
                            : request->record_dir  ? "--record-dir"
                                                   : NULL;
    if (measuring && !request->groups.count)
        return error_set(err, "%s needs a group: -g", measuring);
    if (request->interval && (regions || request->repeats > 1))
        return error_set(err, "a timeline cannot be combined with %s", regions ? regions : "-r");
    return 0;
}

int request_complete(struct mpirun_request *request, char **operands, struct strlist *notes,
                     struct error *err)
{
    if (!request->ranks && !request->placing.per_domain && !request->placing.pin)
        return error_set(err, "say how many ranks to start: -np, -nperdomain or -pin");
    if (settle_modes(request, err) < 0)
        return -1;
    if (request->placement.skip_mask &&
        placement_check_skip_mask(request->placement.skip_mask, err) < 0)
        return -1;
    if (split_programs(request, operands, err) < 0 || resolve_variables(request, notes, err) < 0 ||
        split_launcher_options(request, err) < 0)
        return -1;
    request->environment = request_read_environment();
    const char *threads = strlist_value(request->variables.items, "OMP_NUM_THREADS");
    return pattern_parse(&request->pattern, &request->placing,
                         threads ? threads : getenv("OMP_NUM_THREADS"), notes, err);
}

const struct job_program *request_program(const struct mpirun_request *request, size_t rank)
{
    const struct job_program *program = request->programs;
    for (; program + 1 < request->programs + request->program_count; program++) {
        if (rank < program->ranks)
            break;
        rank -= program->ranks;
    }
    return program;
}

struct measure_request request_measuring(const struct mpirun_request *request, size_t rank,
                                         const struct topology *topology,
                                         const struct cpulist *cpus)
{
    return (struct measure_request){.command = request_program(request, rank)->argv,
                                    .topology = topology,
                                    .cpus = cpus,
                                    .placement = &request->placement,
                                    .groups = &request->groups,
                                    .strict = request->strict,
                                    .interval = request->interval,
                                    .markers = request->markers,
                                    .functions = request->functions || request->samples,
                                    .samples = request->samples,
                                    .rank = (int)rank};
}

static void add_option(struct strlist *words, const char *name, const char *value)
{
    if (!value)
        return;
    strlist_add(words, name);
    words_add_encoded(words, value);
}

static void add_flag(struct strlist *words, const char *name, bool given)
{
    if (given)
        strlist_add(words, name);
}

void request_to_words(const struct mpirun_request *request, const struct job_program *only,
                      struct strlist *words)
{
    add_option(words, "-nperdomain", request->placing.per_domain);
    add_option(words, "-pin", request->placing.pin);
    add_option(words, "-tpp", request->placing.threads);
    add_option(words, "-dist", request->placing.distance);
    add_option(words, "--skip", request->placement.skip_mask);
    add_option(words, "--record-dir", request->record_dir);
    for (size_t i = 0; i < request->variables.count; i++)
        add_option(words, "-e", request->variables.items[i]);
    for (size_t i = 0; i < request->groups.count; i++)
        add_option(words, "--group", request->groups.items[i]);
    if (request->interval)
        strlist_addf(words, "--timeline=%.17gs", request->interval);
    add_flag(words, "--oversubscribe", request->placing.oversubscribe);
    add_flag(words, "--marker", request->markers);
    add_flag(words, "--functions", request->functions);
    add_flag(words, "--sample", request->samples);
    add_flag(words, "--strict", request->strict);
    add_flag(words, "-ld", request->debug);

    const struct job_program *first = only ? only : request->programs;
    const struct job_program *end = first + (only ? 1 : request->program_count);
    for (const struct job_program *program = first; program < end; program++) {
        if (program > first)
            words_add_encoded(words, ":");
        if (program->ranks)
            strlist_addf(words, "--np=%zu", program->ranks);
        words_add_encoded(words, "--");
        for (char **word = program->argv; *word; word++)
            words_add_encoded(words, *word);
    }
}

void request_clear(struct mpirun_request *request)
{
    strlist_clear(&request->launcher_options);
    strlist_clear(&request->variables);
    strlist_clear(&request->groups);
    strlist_clear(&request->threads_or_interval);
    pattern_clear(&request->pattern);
    free(request->programs);
}
