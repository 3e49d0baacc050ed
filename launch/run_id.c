#include "launch/run_id.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct run_id run_id_new(int32_t size)
{
    uint32_t job = (uint32_t)getpid();
    (void)!getentropy(&job, sizeof job);
    return (struct run_id){clock_nanoseconds(CLOCK_REALTIME) / 1000, job, .size = size};
}

char *run_id_format(char text[static RUN_ID_SIZE], struct run_id id)
{
    snprintf(text, RUN_ID_SIZE, "%" PRIu64 "-%" PRId32 "-%" PRIx64 "-%" PRIx32, id.started, id.size,
             id.job, id.origin);
    return text;
}

static uint64_t next_field(const char **text, int base)
{
    char *end;
    uint64_t number = strtoull(*text, &end, base);
    *text = end + (*end == '-');
    return number;
}

bool run_id_parse(const char *text, struct run_id *id)
{
    char again[RUN_ID_SIZE];
    const char *rest = text ? text : "";
    id->started = next_field(&rest, 10);
    id->size = (int32_t)(next_field(&rest, 10) & INT32_MAX);
    id->job = next_field(&rest, 16);
    id->origin = (uint32_t)next_field(&rest, 16);
    if (text && strcmp(text, run_id_format(again, *id)) == 0)
        return true;
    *id = (struct run_id){0};
    return false;
}
