#include "profile/api/lookup.h"

#include "base/keyed.h"
#include "result/tau/name.h"
#include "runtime/core/tree.h"

#include <stdlib.h>
#include <string.h>

static int add_name(struct lookup *lookup, const struct result_region *region, size_t row)
{
    char *name = NULL;
    size_t length;
    FILE *text = open_memstream(&name, &length);
    if (text)
        tau_write_name(text, region);
    size_t *kept = text && fclose(text) == 0
                       ? KEYED_BYTES(&lookup->names, name, length, lookup->rows, lookup->count)
                       : NULL;
    free(name);
    if (kept)
        *kept = row;
    return kept ? 0 : -1;
}

int lookup_open(struct lookup *lookup, const struct profile *profile, int thread, struct error *err)
{
    if (thread == TASKS_CALLER && corescope_thread)
        thread = corescope_thread->number;
    *lookup = (struct lookup){.thread = thread == TASKS_CALLER ? 0 : thread};
    const struct result_place *place = profile_thread(profile, thread);
    if (place && totals_by_region(&lookup->totals, profile->result, place, err) < 0)
        return -1;
    for (size_t i = 0; place && i < lookup->totals.count; i++) {
        struct total *total = &lookup->totals.items[i];
        tau_correct(total, place);
        if (total->group == profile->metrics.group &&
            add_name(lookup, &profile->result->regions[total->region], i) < 0)
            return error_no_memory(err);
    }
    return 0;
}

const struct total *lookup_find(const struct lookup *lookup, const char *name)
{
    long number = name ? keyset_find(&lookup->names, name, strlen(name)) : -1;
    return number < 0 ? NULL : &lookup->totals.items[lookup->rows[number]];
}

void lookup_clear(struct lookup *lookup)
{
    totals_clear(&lookup->totals);
    keyset_clear(&lookup->names);
    free(lookup->rows);
}
