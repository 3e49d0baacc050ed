#include "report/view/order.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

/* A longer path's name starts with its number, so that names do not grow with the depth. */
enum { MOST_FRAMES_IN_A_NAME = 32 };

static void write_path(FILE *out, const struct result *result, int32_t path, int frames)
{
    const struct result_path *last = &result->paths[path];
    if (last->parent != RESULT_NONE) {
        if (frames > 1)
            write_path(out, result, last->parent, frames - 1);
        else
            fprintf(out, "(path %d)", last->parent);
        fputs(" => ", out);
    }
    fputs(result->regions[last->region].name, out);
}

/* Static functions of different files can have one name; later ones are told apart. */
static int name_section(struct section *section, const struct result *result, struct keyset *taken)
{
    size_t size, known = taken->count;
    FILE *out = open_memstream(&section->name, &size);
    if (!out)
        return -1;
    fprintf(out, "%d ", section->group);
    if (section->path == RESULT_NONE)
        fputs(section->region->name, out);
    else
        write_path(out, result, section->path, MOST_FRAMES_IN_A_NAME);
    bool failed = fflush(out) || keyset_add(taken, section->name, size) < 0;
    if (taken->count == known && *section->region->file)
        fprintf(out, " [%s:%d]", section->region->file, section->region->line);
    else if (taken->count == known)
        fprintf(out, " [%td]", section->region - result->regions);
    if (fclose(out) || failed)
        return -1;
    const char *name = strchr(section->name, ' ') + 1;
    memmove(section->name, name, strlen(name) + 1);
    return 0;
}

/* Where a path stands when each comes right before its descendants. */
struct position {
    size_t start, size, depth, next_child;
};

static int compare_positions(const void *left, const void *right, void *positions)
{
    const struct section *a = left, *b = right;
    size_t first = ((struct position *)positions)[a->path].start;
    size_t second = ((struct position *)positions)[b->path].start;
    return a->group != b->group ? a->group - b->group : (first > second) - (first < second);
}

static int order_as_tree(struct section *items, size_t count, const struct result *result)
{
    SCOPED_FREE struct position *all = array_new(result->path_count + 1, sizeof *all);
    if (!all)
        return -1;
    struct position *positions = all + 1; /* so that RESULT_NONE is the common root */
    for (size_t i = result->path_count; i-- > 0;)
        positions[result->paths[i].parent].size += ++positions[i].size;
    for (size_t i = 0; i < result->path_count; i++) {
        struct position *parent = &positions[result->paths[i].parent];
        positions[i].start = parent->next_child;
        positions[i].next_child = parent->next_child + 1;
        positions[i].depth = parent->depth + 1;
        parent->next_child += positions[i].size;
    }
    for (size_t i = 0; i < count; i++)
        items[i].depth = positions[items[i].path].depth - 1;
    qsort_r(items, count, sizeof *items, compare_positions, positions);
    return 0;
}

static int compare_first_uses(const void *left, const void *right)
{
    const int64_t *a = ((const struct section *)left)->first_use;
    const int64_t *b = ((const struct section *)right)->first_use;
    size_t i = 0;
    while (i < 2 && a[i] == b[i])
        i++;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

int order_and_name(struct section *items, size_t count, const struct result *result, bool tree)
{
    SCOPED(keyset_clear) struct keyset names = {0};
    ARRAY_SORT(items, count, compare_first_uses);
    int status = tree && count ? order_as_tree(items, count, result) : 0;
    for (size_t i = 0; i < count && status == 0; i++)
        status = name_section(&items[i], result, &names);
    return status;
}
