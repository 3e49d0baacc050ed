/* TAU's spelling of a region. */
#ifndef RESULT_TAU_NAME_H
#define RESULT_TAU_NAME_H

#include "result/result.h"

#include <stdio.h>
#include <string.h>

#define TAU_ROOT_NAME ".TAU application"
#define TAU_PRELOAD_MAIN "taupreload_main" /* tau_exec's timer around main() */
#define TAU_PATH_SEPARATOR " => "
/* "[CALLSITE] MPI_Send()   [@] routine": the calls of that timer from one place. */
#define TAU_SITE_MARK "[CALLSITE] "
#define TAU_SITE_SEPARATOR " [@] "
/* "[SAMPLE] solve => [INLINED] norm": the part of a line's samples in a routine inlined there. */
#define TAU_INLINED_MARK "[INLINED] "
#define TAU_INLINED_GROUP "TAU_INLINED"
#define TAU_THROTTLED_MARK " [THROTTLED]"
/* Follows the group of a row that has ROW_HOLDS_UNTIMED. */
#define TAU_HOLDER_MARK "|TAU_HOLDS_UNTIMED"
#define TAU_UNTIMED_MARK " [UNTIMED]"
/* These follow the group of a phase, and of a timer whose numbers the program has set. */
#define TAU_PHASE_MARK "|TAU_PHASE"
#define TAU_CORRECTED_MARK "|TAU_SET_BY_PROGRAM"
/* Starts the group of a row that repeats a timer's calls with one value of a parameter. */
#define TAU_PARAMETER_GROUP "TAU_PARAM"

static inline bool tau_is_site(const char *name)
{
    return strncmp(name, TAU_SITE_MARK, strlen(TAU_SITE_MARK)) == 0;
}

/* The name without the mark of a sample or of a sample's caller. */
static inline const char *tau_unmarked_name(const char *name)
{
    static const char SAMPLE[] = "[SAMPLE] ", CALLER[] = "[UNWIND] ";
    if (strncmp(name, SAMPLE, strlen(SAMPLE)) == 0)
        return name + strlen(SAMPLE);
    return strncmp(name, CALLER, strlen(CALLER)) == 0 ? name + strlen(CALLER) : name;
}

/* Whether it is the name of a sample, of one's caller or context, or of an inlined routine. */
bool tau_names_sample(const char *name);

/* Whether a row of this group repeats those calls of a timer in which a parameter had one value. */
bool tau_is_parameter_group(const char *group);

/* "name", "name [{file} {line,0}]" or, for samples, "name [{file} {line}]". */
void tau_write_name(FILE *out, const struct result_region *region);

/* The reverse, without the label. It cuts `name` into the region's strings. */
struct result_region tau_parse_name(char *name);

/* The rank that a user event of this name counts the messages to, or RESULT_NONE. */
int tau_parse_peer(const char *name);

#endif
