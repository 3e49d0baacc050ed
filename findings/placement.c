#include "findings/placement.h"

#include "base/array.h"
#include "result/runfile/fields.h"

#include <string.h>

enum { MOST_KEPT = 100 };

static void mapping_clear(struct placed_mapping *mapping)
{
    free(mapping->name);
    free(mapping->routine);
    free(mapping->file);
    free(mapping->nodes);
}

static char *copy_text(struct runfile_reader *reader, const cJSON *item, const char *key)
{
    char *copy = strdup(member(item, key) ? field_text(reader, member(item, key), key) : "");
    reader_allocated(reader, copy);
    return copy;
}

static void read_shares(struct runfile_reader *reader, struct placed_mapping *mapping,
                        const cJSON *bytes, const cJSON *times)
{
    double time = 0;
    for (; bytes && !reader->failed; bytes = bytes->next) {
        struct node_share *node = ARRAY_APPEND(mapping->nodes, mapping->node_count);
        if (!reader_allocated(reader, node))
            return;
        mapping->bytes += node->pages = (double)field_count(reader, bytes, "bytes");
        time += node->time = (double)field_count(reader, next_element(&times), "node_times");
    }
    for (struct node_share *it = mapping->nodes; it < mapping->nodes + mapping->node_count; it++) {
        it->pages /= mapping->bytes;
        it->time /= time;
        mapping->remote_share += fabs(it->time - it->pages) / 2;
    }
}

static int worse_first(const void *left, const void *right)
{
    const struct placed_mapping *a = left, *b = right;
    double first = a->bytes * fmax(a->remote_share, 0),
           second = b->bytes * fmax(b->remote_share, 0);
    return first != second ? (first < second) - (first > second)
                           : (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

int page_placement_add(struct page_placement *placement, const cJSON *process, int rank,
                       struct error *err)
{
    struct runfile_reader reader = {.err = err};
    const cJSON *item = field_elements(&reader, member(process, "mappings"), "mappings");
    for (; item && !reader.failed; item = item->next, placement->seen++) {
        struct placed_mapping *mapping = ARRAY_APPEND(placement->mappings, placement->count);
        if (!reader_allocated(&reader, mapping))
            break;
        mapping->rank = rank;
        mapping->start = field_count(&reader, member(item, "start"), "start");
        mapping->name = copy_text(&reader, item, "name");
        mapping->routine = copy_text(&reader, item, "routine");
        mapping->file = copy_text(&reader, item, "file");
        if (member(item, "line"))
            mapping->line = field_integer(&reader, member(item, "line"), INT32_MIN, "line");
        read_shares(&reader, mapping, field_elements(&reader, member(item, "bytes"), "bytes"),
                    field_elements(&reader, member(process, "node_times"), "node_times"));
    }
    ARRAY_SORT(placement->mappings, placement->count, worse_first);
    while (placement->count > MOST_KEPT)
        mapping_clear(&placement->mappings[--placement->count]);
    return reader.failed ? -1 : 0;
}

void page_placement_clear(struct page_placement *placement)
{
    for (size_t i = 0; i < placement->count; i++)
        mapping_clear(&placement->mappings[i]);
    free(placement->mappings);
    *placement = (struct page_placement){0};
}
