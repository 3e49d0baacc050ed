#include "report/command/sides.h"

#include "base/array.h"
#include "report/view/scaling.h"

static long find_size(const struct scaling *scaling, const struct scaling_size *wanted)
{
    for (size_t i = 0; i < scaling->size_count; i++)
        if (scaling->sizes[i].ranks == wanted->ranks &&
            scaling->sizes[i].threads == wanted->threads)
            return (long)i;
    return -1;
}

static const struct inputs *runs_of_size(struct sides *sides, enum side side, size_t size,
                                         struct error *err)
{
    struct inputs *whole = &sides->whole[side];
    if (!scaling_is_study(&whole->scaling))
        return whole;
    struct inputs *part = &sides->parts[sides->part_count++];
    part->use = whole->use;
    return inputs_select(part, whole, size, err) < 0 ? NULL : part;
}

/* A run that was killed early may have too few threads to match, and must not slip the gate. */
static void note_unmatched(const struct sides *sides, enum side side, struct comparison *comparison,
                           struct strlist *notes)
{
    const struct scaling *own = &sides->whole[side].scaling;
    for (const struct scaling_size *it = own->sizes; it < own->sizes + own->size_count; it++) {
        char label[SCALING_LABEL_SIZE];
        if (find_size(&sides->whole[side == OLD ? NEW : OLD].scaling, it) >= 0)
            continue;
        strlist_addf(notes, "only %s has runs with %s, which are not compared",
                     comparison->names[side], scaling_label(label, it));
        if (it->failed && !*comparison->failures[side])
            snprintf(comparison->failures[side], FAILURE_SIZE, "one with %.40s", label);
    }
}

static int compare_by_size(struct sides *sides, struct comparison *comparison,
                           struct strlist *notes, struct error *err)
{
    const struct scaling *old = &sides->whole[OLD].scaling, *new = &sides->whole[NEW].scaling;
    if (!(sides->parts = array_new(SIDE_COUNT * new->size_count, sizeof *sides->parts)))
        return error_no_memory(err);
    for (size_t i = 0; i < new->size_count; i++) {
        char label[SCALING_LABEL_SIZE];
        long match = find_size(old, &new->sizes[i]);
        if (match < 0)
            continue;
        const struct inputs *before = runs_of_size(sides, OLD, (size_t)match, err);
        if (!before || !(sides->shown = runs_of_size(sides, NEW, i, err)) ||
            comparison_add(comparison, &before->digest, &sides->shown->digest,
                           scaling_label(label, &new->sizes[i]), err) < 0)
            return -1;
    }
    if (!comparison->part_count)
        return error_set(err,
                         "%s and %s have no number of ranks and threads in common; without "
                         "--compare they are shown as a scaling study",
                         comparison->names[OLD], comparison->names[NEW]);
    note_unmatched(sides, OLD, comparison, notes);
    note_unmatched(sides, NEW, comparison, notes);
    return 0;
}

int sides_compare(struct sides *sides, struct comparison *comparison, struct strlist *notes,
                  struct error *err)
{
    const struct scaling *old = &sides->whole[OLD].scaling, *new = &sides->whole[NEW].scaling;
    char before[SCALING_LABEL_SIZE], after[SCALING_LABEL_SIZE];
    if (scaling_is_study(old) || scaling_is_study(new))
        return compare_by_size(sides, comparison, notes, err);
    sides->shown = &sides->whole[NEW];
    if (find_size(old, new->sizes) < 0 && !old->sizes->failed && !new->sizes->failed)
        strlist_addf(notes,
                     "%s ran with %s and %s with %s; without --compare they are shown as a "
                     "scaling study",
                     comparison->names[OLD], scaling_label(before, old->sizes),
                     comparison->names[NEW], scaling_label(after, new->sizes));
    return comparison_add(comparison, &sides->whole[OLD].digest, &sides->shown->digest, NULL, err);
}

void sides_clear(struct sides *sides)
{
    for (size_t i = 0; i < sides->part_count; i++)
        inputs_clear(&sides->parts[i]);
    free(sides->parts);
    for (int side = OLD; side < SIDE_COUNT; side++)
        inputs_clear(&sides->whole[side]);
    *sides = (struct sides){0};
}
