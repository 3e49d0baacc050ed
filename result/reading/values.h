/* A count as a value of a result. */
#ifndef RESULT_READING_VALUES_H
#define RESULT_READING_VALUES_H

#include "result/reading/count.h"
#include "result/result.h"

/* `without_source` is the reason for COUNT_NO_SOURCE, which only the plan knows. */
struct value value_of_count(struct count count, const char *without_source, struct result *result);

#endif
