#include "report/pprof/rows.h"

#include "base/keyed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *pprof_shown_name(const char *name, bool keep_locations)
{
    char *shown = calloc(strlen(name) + 1, 1), *end = shown;
    /* Only its lines tell one loop of a routine from another. */
    keep_locations |= strstr(name, "Loop:") != NULL;
    while (shown && *name) {
        const char *close =
            !keep_locations && name[0] == '[' && name[1] == '{' ? strstr(name, "}]") : NULL;
        keep_locations |= !close && name[0] == '[' && name[1] == '{';
        if (close)
            name = close + 2;
        else if (*name == ' ' && end > shown && end[-1] == ' ')
            name++;
        else
            *end++ = *name++;
    }
    return shown;
}

static long add_row(struct pprof_rows *rows, const struct tau_timer *timer)
{
    char *name = pprof_shown_name(timer->name, rows->keep_locations);
    struct tau_timer *sum = name ? KEYED_TEXT(&rows->names, name, rows->sums, rows->count) : NULL;
    free(name);
    if (!sum || !rows->names.added)
        return sum ? sum - rows->sums : -1;
    long group = keyset_add(&rows->groups, timer->group, strlen(timer->group));
    sum->name = keyset_key(&rows->names, sum - rows->sums);
    sum->group = group < 0 ? "" : keyset_key(&rows->groups, group);
    return group < 0 ? -1 : sum - rows->sums;
}

/* Thousands of files repeat the same names, so each spelling is worked out once. */
static long row_of(struct pprof_rows *rows, const struct tau_timer *timer)
{
    long *row =
        KEYED_TEXT(&rows->spellings, timer->name, rows->row_of_spelling, rows->spelling_count);
    if (row && rows->spellings.added)
        *row = add_row(rows, timer);
    return row ? *row : -1;
}

int pprof_rows_add(struct pprof_rows *rows, const struct tau_file *file, struct error *err)
{
    double largest = 0;
    for (const struct tau_timer *timer = file->timers; timer < file->timers + file->timer_count;
         timer++) {
        long row = row_of(rows, timer);
        if (row < 0)
            return error_no_memory(err);
        tau_timer_add(&rows->sums[row], timer);
        largest = fmax(largest, timer->inclusive);
    }
    rows->whole += largest;
    rows->files++;
    return 0;
}

long pprof_rows_find(const struct pprof_rows *rows, const char *name)
{
    return keyset_find(&rows->names, name, strlen(name));
}

void pprof_rows_clear(struct pprof_rows *rows)
{
    free(rows->sums);
    free(rows->row_of_spelling);
    keyset_clear(&rows->spellings);
    keyset_clear(&rows->names);
    keyset_clear(&rows->groups);
    *rows = (struct pprof_rows){.keep_locations = rows->keep_locations};
}
