#include "result/waits/index.h"

#include "base/keyed.h"

const struct told_process *index_find(const struct waits_index *index, int32_t name, int rank)
{
    int32_t key[] = {name, rank};
    long member = is_ambiguous(index, name) ? -1 : keyset_find(&index->members, key, sizeof key);
    return member < 0 ? NULL : &index->processes[index->member_processes[member]];
}

void *index_load(const struct waits_index *index, const struct told_process *process,
                 enum told_list list, size_t *count, struct error *err)
{
    static const size_t element_sizes[TOLD_LISTS] = {sizeof(int32_t),
                                                     sizeof(int32_t),
                                                     sizeof(struct wait),
                                                     sizeof(struct sampled_site),
                                                     sizeof(struct told_specimen),
                                                     sizeof(struct told_specimen)};
    struct spool_block block = {process->offset, process->sizes[list]};
    for (enum told_list earlier = 0; earlier < list; earlier++)
        block.offset += process->sizes[earlier];
    *count = block.size / element_sizes[list];
    return spool_load(&index->spool, block, err);
}

int waits_add_to_cause(struct waits *waits, int rank, const struct wait *wait)
{
    struct wait_cause *cause =
        KEYED_ELEMENT(&waits->index->causes, wait->reason, waits->causes, waits->cause_count);
    if (!cause)
        return -1;
    cause->reason = wait->reason;
    add_amount(&cause->amount, &wait->amount);
    return rank_set_add(&cause->ranks, (struct rank_range){rank, rank});
}

void index_free(struct waits_index *index)
{
    struct keyset *sets[] = {&index->texts,     &index->sites,         &index->activities,
                             &index->causes,    &index->names,         &index->members,
                             &index->ambiguous, &index->instance_keys, &index->group_keys};
    for (size_t i = 0; i < ARRAY_LENGTH(sets); i++)
        keyset_clear(sets[i]);
    spool_clear(&index->spool);
    free(index->member_processes);
    free(index->processes);
    free(index->instances);
    free(index->groups);
    free(index);
}
