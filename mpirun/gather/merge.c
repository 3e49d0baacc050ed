#include "mpirun/gather/merge.h"

#include "mpirun/gather/arena.h"
#include "mpirun/gather/raw.h"

enum { MOST_NOTES = 20 };

/* Ranks mostly say the same, but a note that names a process or a path differs in each. */
static void pass_notes_on(const struct result *result, struct strlist *notes)
{
    for (size_t i = 0; i < result->notes.count && i < MOST_NOTES; i++)
        strlist_add(notes, result->notes.items[i]);
    if (result->notes.count > MOST_NOTES)
        strlist_addf(notes, "the ranks have %zu more notes, which --save keeps",
                     result->notes.count - MOST_NOTES);
}

static int read_all(struct result *result, const struct strlist *stores, struct roll *roll,
                    struct strlist *damage, struct error *err)
{
    SCOPED(raw_hosts_clear) struct raw_hosts hosts = {0};
    int status = raw_list_hosts(&hosts, stores, err);
    arena_lend_to_json();
    for (size_t i = 0; i < hosts.count && status == 0; i++)
        status = raw_read_host(result, &hosts.folders[i], damage, err);
    arena_take_back();
    result_sort_ranks(result);
    for (size_t i = 0; i < result->rank_count && status == 0; i++)
        if (roll_add_rank(roll, &result->ranks[i]) < 0)
            status = error_no_memory(err);
    return status;
}

enum roll_verdict merge_and_deliver(const struct strlist *stores,
                                    const struct destination *destination, struct strlist *notes)
{
    SCOPED(roll_clear) struct roll roll = {0};
    SCOPED(strlist_clear) struct strlist damage = {0};
    struct error err;
    struct result *result = result_new();
    enum roll_verdict verdict = ROLL_FAILED;
    int status = result ? read_all(result, stores, &roll, &damage, &err) : error_no_memory(&err);
    strlist_extend(notes, &damage);
    if (status == 0 && result->rank_count) {
        status = destination_deliver(destination, result, stdout, stderr, notes, &err);
        pass_notes_on(result, notes);
        verdict = roll_call(&roll, result->expected_ranks, "", notes);
    } else if (!damage.count) {
        verdict = ROLL_EMPTY;
    }
    if (status < 0)
        strlist_add(notes, err.message);
    result_free(result);
    return status < 0 ? ROLL_FAILED : verdict;
}
