/* What the ranks have told, until waits_finish(). Private to this folder. */
#ifndef RESULT_WAITS_INDEX_H
#define RESULT_WAITS_INDEX_H

#include "result/tau/archive/spool.h"
#include "result/waits.h"

/* What one rank has waited for one reason. */
struct wait {
    struct wait_reason reason;
    struct wait_amount amount;
};

/* A rank's calls at one site: those of the collectives that SPECIMEN_MET stands for. */
struct sampled_site {
    int32_t site;
    double calls, seconds;
};

struct told_specimen {
    uint64_t name;
    enum specimen_role role;
    int32_t site, activity;
    int party;
    uint32_t group;
    double seconds;
};

/* The lists of one process. The first two lead from its own numbers to those of `struct waits`. */
enum told_list {
    TOLD_SITES,      /* of int32_t */
    TOLD_ACTIVITIES, /* likewise */
    TOLD_WAITS,
    TOLD_SAMPLED,
    TOLD_SPECIMENS, /* all but those of the next */
    TOLD_SENT,      /* the specimens of SPECIMEN_SENT */
    TOLD_LISTS
};

/* One rank of one job. Its lists follow one another in the spool. */
struct told_process {
    int rank;
    int32_t job, board;
    size_t offset;
    uint32_t sizes[TOLD_LISTS];
};

/* A collective in which all wait for all. Its late rank is the member with the quickest call. */
struct instance {
    int seen;
    double seconds;
    int rank;
    int32_t site, activity;
};

/* The members of such collectives. */
struct member_group {
    int measured, last_rank;
};

struct waits_index {
    int repeat;
    struct keyset texts, sites, activities, causes;
    struct keyset names;     /* of jobs and boards */
    struct keyset members;   /* a job or board, and a rank */
    struct keyset ambiguous; /* the jobs and boards that have a rank twice, and so are several */
    int32_t *member_processes;
    struct told_process *processes;
    size_t member_count, process_count;
    struct spool spool;
    struct keyset instance_keys, group_keys;
    struct instance *instances;
    struct member_group *groups;
    size_t instance_count, group_count;
};

/* RESULT_NONE for a number that the rank has not told of. */
static inline int32_t number_at(const int32_t *positions, size_t count, int32_t number)
{
    return number >= 0 && (size_t)number < count ? positions[number] : RESULT_NONE;
}

static inline void add_amount(struct wait_amount *sum, const struct wait_amount *amount)
{
    sum->calls += amount->calls;
    sum->seconds += amount->seconds;
    sum->error += amount->error;
    sum->basis = amount->basis > sum->basis ? amount->basis : sum->basis;
}

static inline bool is_ambiguous(const struct waits_index *index, int32_t name)
{
    return keyset_find(&index->ambiguous, &name, sizeof name) >= 0;
}

/* That rank of a job or board. NULL if it has told nothing, or several have that name. */
const struct told_process *index_find(const struct waits_index *index, int32_t name, int rank);

/* A list of the process, to be freed; or NULL. */
void *index_load(const struct waits_index *index, const struct told_process *process,
                 enum told_list list, size_t *count, struct error *err);

/* Adds a rank's wait to its cause. Returns -1 if memory is short. */
int waits_add_to_cause(struct waits *waits, int rank, const struct wait *wait);

void index_free(struct waits_index *index);

#endif
