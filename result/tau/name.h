/* TAU's spelling of a region. */
#ifndef RESULT_TAU_NAME_H
#define RESULT_TAU_NAME_H

#include "result/result.h"

#include <stdio.h>

#define TAU_ROOT_NAME ".TAU application"
#define TAU_PATH_SEPARATOR " => "
#define TAU_THROTTLED_MARK " [THROTTLED]"
#define TAU_UNTIMED_MARK " [UNTIMED]"

/* "name", "name [{file} {line,0}]" or, for samples, "name [{file} {line}]". */
void tau_write_name(FILE *out, const struct result_region *region);

/* The reverse, without the label. It cuts `name` into the region's strings. */
struct result_region tau_parse_name(char *name);

/* The rank that a user event of this name counts the messages to, or RESULT_NONE. */
int tau_parse_peer(const char *name);

#endif
