#include "report/command/inputs.h"

#include "base/array.h"
#include "report/command/progress.h"
#include "result/input.h"

#include <stdlib.h>

/* In a folder of profiles a rank may come twice: a child that it started leaves its own record. */
static bool repeat_is_taken(const struct inputs *inputs, const int key[static 2])
{
    long number = keyset_find(&inputs->ranks_seen, key, 2 * sizeof *key);
    return number >= 0 && !(inputs->in_profiles && (size_t)number >= inputs->ranks_before);
}

static int find_free_repeat(struct inputs *inputs, struct result_rank *rank, struct error *err)
{
    int key[] = {rank->rank, rank->repeat};
    while (repeat_is_taken(inputs, key))
        key[1] = key[1] < INT32_MAX ? key[1] + 1 : 0;
    rank->repeat = key[1];
    return keyset_add(&inputs->ranks_seen, key, sizeof key) < 0 ? error_no_memory(err) : 0;
}

static int take_rank(struct result *result, void *context, struct error *err)
{
    struct inputs *inputs = context;
    struct result_rank *rank = &result->ranks[result->rank_count - 1];
    progress_count_rank();
    /* A file of ceilings has such a rank, only to name its machine. */
    if (!rank->place_count && !rank->message_count && !result->expected_ranks &&
        rank->exit_status <= 0 && !rank->is_unfinished) {
        result_drop_last_rank(result);
        return 0;
    }
    if (find_free_repeat(inputs, rank, err) < 0)
        return -1;
    if (inputs->keep_ranks)
        return 0;
    int status = digest_add_rank(&inputs->digest, rank, err);
    result_drop_ranks(result);
    return status;
}

int inputs_add(struct inputs *inputs, const char *path, struct strlist *notes, struct error *err)
{
    if (!inputs->result && !(inputs->digest.result = inputs->result = result_new()))
        return error_no_memory(err);
    inputs->in_profiles = input_holds_profiles(path);
    inputs->ranks_before = inputs->ranks_seen.count;
    if (!program_recognize(path))
        return input_load(inputs->result, path, take_rank, inputs, err);
    struct program *program = ARRAY_APPEND(inputs->programs, inputs->program_count);
    return program ? program_load(program, path, notes, err) : error_no_memory(err);
}

void inputs_clear(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->program_count; i++)
        program_clear(&inputs->programs[i]);
    free(inputs->programs);
    digest_clear(&inputs->digest);
    result_free(inputs->result);
    keyset_clear(&inputs->ranks_seen);
    *inputs = (struct inputs){0};
}
