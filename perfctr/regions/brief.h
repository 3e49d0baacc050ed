/*
 * What a launcher tells a program that measures itself: a plan for each group, and more. The
 * launcher writes it into the folder of the records, and the program maps it.
 */
#ifndef PERFCTR_REGIONS_BRIEF_H
#define PERFCTR_REGIONS_BRIEF_H

#include "launch/run_id.h"
#include "perfctr/plan/plan.h"

#define BRIEF_FOLDER_VARIABLE "CORESCOPE_RECORDS"
#define BRIEF_FUNCTIONS_VARIABLE "CORESCOPE_FUNCTIONS"
/* The launcher's descriptor of the brief, in /proc: for when the program has removed the file. */
#define BRIEF_SPARE_VARIABLE "CORESCOPE_BRIEF"
#define BRIEF_FILE "brief"
#define BRIEF_MAGIC "CSBRIEF"

/* For how many regions a socket, cache or core can be counted. */
enum { BRIEF_MOST_SHARED_REGIONS = 1 << 16 };

/* The bytes of the file that are locked. */
enum brief_lock {
    BRIEF_IN_USE,   /* by each process that has it mapped; at last by the launcher alone */
    BRIEF_OWNED,    /* by the program that stands in for the launcher, and not by its children */
    BRIEF_SETTLING, /* by the process that takes the records into a result file */
};

/* Its parts follow it, at these offsets. */
struct brief {
    char magic[8];
    uint64_t size;
    struct run_id run;
    uint64_t job; /* whose keeper has the units; 0 if the program is to open them */
    int32_t rank;
    int32_t lost; /* set by the program: the errno that kept a process from making its record */
    uint64_t record_count; /* how many records the program's processes have made */
    char host[80];
    uint32_t cpu_count;   /* where -C puts the threads; 0 without it */
    uint32_t group_count; /* 0 for time alone */
    uint64_t cpus, description;
    uint64_t
        plans[]; /* one for each group; with several, a last one that counts them all at once */
};

static inline const int32_t *brief_cpus(const struct brief *brief)
{
    return (const int32_t *)((const char *)brief + brief->cpus);
}

/* For LIVE_DESCRIPTION. */
static inline const char *brief_description(const struct brief *brief)
{
    return (const char *)brief + brief->description;
}

static inline size_t brief_plan_count(const struct brief *brief)
{
    return brief->group_count + (brief->group_count > 1);
}

static inline const struct counter_plan *brief_plan(const struct brief *brief, size_t number)
{
    return (const struct counter_plan *)((const char *)brief + brief->plans[number]);
}

#endif
