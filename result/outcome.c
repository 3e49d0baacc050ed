#include "result/outcome.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#define KEY_RUN "Run ID"
#define KEY_JOB_SIZE "Job Size"
#define KEY_MPI_SIZE "MPI Size"
#define KEY_CHILD "Child Process"
#define KEY_ENDING "Ending"
#define KEY_STATUS "Exit Status"

static const char *const ENDINGS[] = {[LIVE_UNENDED] = "none",
                                      [LIVE_EXITED] = "exit",
                                      [LIVE_REPLACED] = "exec",
                                      [LIVE_SIGNALLED] = "signal"};

void outcome_add(struct result *result, struct result_rank *rank,
                 const struct live_process *process)
{
    struct run_id run = process->run;
    run.size = outcome_job_size(process);
    result_add_run(result, run);
    rank->is_unfinished |= outcome_is_unfinished(process);
    rank->has_vanished |= outcome_counts(process) && process->ending == LIVE_REPLACED;
    if (process->job_size > 0) {
        rank->mpi_processes++;
        rank->mpi_jobs += 1.0 / process->job_size;
    }
    if (outcome_counts(process) && process->exit_status > rank->exit_status)
        rank->exit_status = process->exit_status;
}

void outcome_to_metadata(const struct live_process *process, struct strlist *metadata)
{
    char run[RUN_ID_SIZE];
    strlist_add_all(metadata, (char *[]){KEY_RUN, run_id_format(run, process->run), KEY_CHILD,
                                         process->is_descendant ? "yes" : "no", KEY_ENDING,
                                         (char *)ENDINGS[process->ending], KEY_JOB_SIZE, NULL});
    strlist_addf(metadata, "%d", outcome_job_size(process));
    if (process->job_size > 0) {
        strlist_add(metadata, KEY_MPI_SIZE);
        strlist_addf(metadata, "%d", process->job_size);
    }
    if (process->exit_status >= 0) {
        strlist_add(metadata, KEY_STATUS);
        strlist_addf(metadata, "%d", process->exit_status);
    }
}

#define VALUE_OF(file, key, text) tau_file_plain_value(file, key, text, sizeof(text))

static int32_t size_of(const char *text)
{
    return (int32_t)(strtol(text, NULL, 10) & INT32_MAX);
}

bool outcome_from_file(const struct tau_file *file, struct live_process *process)
{
    char text[RUN_ID_SIZE];
    *process = (struct live_process){0};
    if (!run_id_parse(VALUE_OF(file, KEY_RUN, text), &process->run))
        return false;
    process->job_size = size_of(VALUE_OF(file, KEY_MPI_SIZE, text));
    /* Only MPI can have told a size beyond the launcher's. */
    if (size_of(VALUE_OF(file, KEY_JOB_SIZE, text)) > process->run.size)
        process->job_size = size_of(text);
    process->is_descendant = strcmp(VALUE_OF(file, KEY_CHILD, text), "yes") == 0;
    process->exit_status =
        *VALUE_OF(file, KEY_STATUS, text) ? (int32_t)(strtol(text, NULL, 10) & 0xff) : LIVE_NONE;
    VALUE_OF(file, KEY_ENDING, text);
    for (uint32_t ending = 0; ending < ARRAY_LENGTH(ENDINGS); ending++)
        if (strcmp(text, ENDINGS[ending]) == 0)
            process->ending = ending;
    return true;
}
