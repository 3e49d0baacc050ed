#include "report/command/inputs.h"

#include "base/array.h"
#include "report/command/progress.h"
#include "result/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* What the readers merge into a result, and what must be known for each source alone. */
struct heading {
    struct strlist command;
    int64_t start_time;
    struct run_id run;
    int expected_ranks;
};

struct source_reading {
    struct inputs *inputs;
    struct heading *merged; /* of the ranks that were taken */
    struct rank_origin origin;
    int expected_ranks;
    /* On a second reading: the first one, and the size that is wanted of it. */
    const struct input_source *before;
    const struct scaling *scaling;
    size_t size, ranks_read, stretch;
};

static void swap_heading(struct result *result, struct heading *heading)
{
    struct heading old = {result->command, result->start_time, result->run, result->expected_ranks};
    result->command = heading->command;
    result->start_time = heading->start_time;
    result->run = heading->run;
    result->expected_ranks = heading->expected_ranks;
    *heading = old;
}

/* While a rank is added, the result tells of that rank's own run. */
static void note_origin(struct source_reading *reading, struct result *result,
                        const struct result_rank *rank)
{
    struct rank_origin *origin = &reading->origin;
    if (result->expected_ranks || result->run.started) {
        reading->expected_ranks = result->expected_ranks;
        origin->id = result->run;
    }
    result->expected_ranks = reading->expected_ranks;
    result->run = origin->id;
    int world = rank->mpi_jobs > 0 ? (int)lround(rank->mpi_processes / rank->mpi_jobs) : 0;
    int size = origin->id.size > world ? origin->id.size : world;
    origin->job_size = reading->expected_ranks > size ? reading->expected_ranks : size;
}

static void merge_origin(const struct source_reading *reading)
{
    struct heading *merged = reading->merged;
    const struct run_id *id = &reading->origin.id;
    int32_t size = id->size > merged->run.size ? id->size : merged->run.size;
    if (!merged->run.started)
        merged->run = *id;
    merged->run.size = size;
    if (reading->expected_ranks > merged->expected_ranks)
        merged->expected_ranks = reading->expected_ranks;
}

/* A file of ceilings has such a rank, only to name its machine. */
static bool is_empty(const struct source_reading *reading, const struct result_rank *rank)
{
    return !rank->place_count && !rank->message_count && !reading->expected_ranks &&
           rank->exit_status <= 0 && !rank->is_unfinished;
}

static bool is_wanted(struct source_reading *reading)
{
    const struct input_source *before = reading->before;
    if (!before)
        return true;
    if (reading->stretch < before->stretch_count &&
        reading->ranks_read == before->stretches[reading->stretch].end)
        reading->stretch++;
    reading->ranks_read++;
    return reading->stretch < before->stretch_count &&
           reading->scaling->size_of_run[before->stretches[reading->stretch].run] == reading->size;
}

/* Returns -1 if memory is short. */
static int extend_stretches(struct input_source *source, int run)
{
    struct input_stretch *last =
        source->stretch_count ? &source->stretches[source->stretch_count - 1] : NULL;
    size_t end = last ? last->end + 1 : 1;
    if (!last || last->run != run)
        return ARRAY_PUSH(source->stretches, source->stretch_count, {run, end});
    last->end = end;
    return 0;
}

/* The first rank decides whether the tables come from a summary. */
static int add_to_tables(struct inputs *inputs, const struct result_rank *rank, struct error *err)
{
    if (inputs->use.folds_above && !inputs->view.is_summary) {
        inputs->view.is_summary = inputs->result->expected_ranks > inputs->use.folds_above;
        inputs->use.folds_above = 0;
    }
    if (inputs->view.is_summary && folding_add_rank(&inputs->folding, rank, err) < 0)
        return -1;
    return view_add_rank(&inputs->view, rank, err);
}

static int add_rank(struct source_reading *reading, struct result_rank *rank, struct error *err)
{
    struct inputs *inputs = reading->inputs;
    merge_origin(reading);
    if (input_runs_place(&inputs->runs, rank, &reading->origin, err) < 0)
        return -1;
    if (extend_stretches(&inputs->sources[reading->origin.source], rank->repeat) < 0)
        return error_no_memory(err);
    if (!reading->before && run_times_add_rank(&inputs->times, inputs->result, rank,
                                               inputs->runs.items[rank->repeat].facts, err) < 0)
        return -1;
    int status = inputs->use.for_tables ? add_to_tables(inputs, rank, err)
                                        : digest_add_rank(&inputs->digest, rank, err);
    result_drop_ranks(inputs->result);
    return status;
}

static int take_rank(struct result *result, void *context, struct error *err)
{
    struct source_reading *reading = context;
    struct result_rank *rank = &result->ranks[result->rank_count - 1];
    int status = 0;
    progress_count_rank();
    note_origin(reading, result, rank);
    if (is_empty(reading, rank) || !is_wanted(reading))
        result_drop_last_rank(result);
    else
        status = add_rank(reading, rank, err);
    /* The next header of a joined file then shows. */
    if (!reading->origin.is_one_run) {
        result->expected_ranks = 0;
        result->run = (struct run_id){0};
    }
    return status;
}

static int read_source(struct source_reading reading, const char *path, struct error *err)
{
    struct inputs *inputs = reading.inputs;
    struct input_source *source = ARRAY_APPEND(inputs->sources, inputs->source_count);
    if (!source || !(source->path = strdup(path)))
        return error_no_memory(err);
    bool had_runs = inputs->runs.count;
    struct heading merged = {0}, own = {0};
    reading.merged = &merged;
    reading.origin = (struct rank_origin){inputs->source_count - 1, input_holds_profiles(path)};
    input_runs_begin_source(&inputs->runs);
    swap_heading(inputs->result, &merged);
    int status = input_load(inputs->result, path, take_rank, &reading, err);
    swap_heading(inputs->result, &own);
    if ((!had_runs && source->stretch_count) ||
        (!merged.command.count && (!had_runs || source->stretch_count))) {
        strlist_clear(&merged.command);
        merged.command = own.command;
        merged.start_time = own.start_time;
    } else {
        strlist_clear(&own.command);
    }
    swap_heading(inputs->result, &merged);
    return status;
}

static int begin(struct inputs *inputs, struct error *err)
{
    if (inputs->result)
        return 0;
    if (!(inputs->result = result_new()))
        return error_no_memory(err);
    inputs->view = view_new(inputs->result, inputs->use.tree);
    inputs->folding = folding_new(inputs->result, inputs->use.tree);
    inputs->digest = digest_new(inputs->result, inputs->use.digest_parts);
    return 0;
}

int inputs_add(struct inputs *inputs, const char *path, struct strlist *notes, struct error *err)
{
    SCOPED(strlist_clear) struct strlist files = {0};
    struct stat status;
    if (begin(inputs, err) < 0)
        return -1;
    if (program_recognize(path)) {
        struct program *program = ARRAY_APPEND(inputs->programs, inputs->program_count);
        return program ? program_load(program, path, notes, err) : error_no_memory(err);
    }
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode) && !input_holds_profiles(path) &&
        input_list_run_files(&files, path, err) < 0)
        return -1;
    for (size_t i = 0; i < files.count; i++)
        if (read_source((struct source_reading){inputs}, files.items[i], err) < 0)
            return -1;
    return files.count ? 0 : read_source((struct source_reading){inputs}, path, err);
}

int inputs_finish(struct inputs *inputs, bool weak_scaling, struct error *err)
{
    if (scaling_compute(&inputs->scaling, &inputs->times, weak_scaling, err) < 0)
        return -1;
    if (scaling_is_study(&inputs->scaling))
        return 0;
    run_times_clear(&inputs->times);
    if (inputs->view.is_summary &&
        (folding_finish(&inputs->folding, err) < 0 ||
         view_add_summary(&inputs->view, &inputs->folding.summary, err) < 0))
        return -1;
    return view_finish(&inputs->view, err) < 0 ? -1 : waits_finish(&inputs->digest.waits, err);
}

static bool holds_size(const struct input_source *source, const struct scaling *scaling,
                       size_t size)
{
    for (size_t i = 0; i < source->stretch_count; i++)
        if (scaling->size_of_run[source->stretches[i].run] == size)
            return true;
    return false;
}

int inputs_select(struct inputs *selected, struct inputs *study, size_t size, struct error *err)
{
    digest_clear(&study->digest);
    view_clear(&study->view);
    selected->programs = study->programs;
    selected->program_count = study->program_count;
    study->programs = NULL;
    study->program_count = 0;
    if (begin(selected, err) < 0)
        return -1;
    for (size_t i = 0; i < study->source_count; i++) {
        const struct input_source *source = &study->sources[i];
        struct source_reading reading = {selected, .before = source, .scaling = &study->scaling,
                                         .size = size};
        struct stat status;
        if (source->stretch_count && !holds_size(source, &study->scaling, size))
            continue;
        if (stat(source->path, &status) == 0 && !S_ISREG(status.st_mode) &&
            !S_ISDIR(status.st_mode))
            return error_set(err,
                             "runs of several sizes are read twice, which a pipe does not "
                             "allow: put %s in a file",
                             source->path);
        if (read_source(reading, source->path, err) < 0)
            return -1;
    }
    return inputs_finish(selected, false, err);
}

void inputs_clear(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->program_count; i++)
        program_clear(&inputs->programs[i]);
    free(inputs->programs);
    for (size_t i = 0; i < inputs->source_count; i++) {
        free(inputs->sources[i].path);
        free(inputs->sources[i].stretches);
    }
    free(inputs->sources);
    scaling_clear(&inputs->scaling);
    run_times_clear(&inputs->times);
    input_runs_clear(&inputs->runs);
    digest_clear(&inputs->digest);
    view_clear(&inputs->view);
    folding_clear(&inputs->folding);
    result_free(inputs->result);
    *inputs = (struct inputs){0};
}
