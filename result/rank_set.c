#include "result/rank_set.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

enum { MOST_RANGES_IN_A_TEXT = 16 };

/* How many ranges start at or before that rank. */
static size_t count_up_to(const struct rank_set *set, int64_t rank)
{
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (set->ranges[middle].first <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rank_set_has(const struct rank_set *set, int32_t rank)
{
    size_t end = count_up_to(set, rank);
    return end && set->ranges[end - 1].last >= rank;
}

size_t rank_set_size(const struct rank_set *set)
{
    size_t size = 0;
    for (size_t i = 0; i < set->count; i++)
        size += (size_t)(1LL + set->ranges[i].last - set->ranges[i].first);
    return size;
}

int rank_set_add(struct rank_set *set, struct rank_range range)
{
    size_t end = count_up_to(set, range.last + 1LL);
    size_t start = end;
    for (; start && set->ranges[start - 1].last >= range.first - 1; start--) {
        const struct rank_range *touched = &set->ranges[start - 1];
        range.first = touched->first < range.first ? touched->first : range.first;
        range.last = touched->last > range.last ? touched->last : range.last;
    }
    size_t after = set->count - end;
    if (start == end && !ARRAY_APPEND(set->ranges, set->count))
        return -1;
    memmove(&set->ranges[start + 1], &set->ranges[end], after * sizeof *set->ranges);
    set->ranges[start] = range;
    set->count = start + 1 + after;
    return 0;
}

int rank_set_add_missing(struct rank_set *set, const struct rank_set *present, int32_t size)
{
    for (size_t i = 0; i <= present->count; i++) {
        int64_t first = i ? present->ranges[i - 1].last + 1LL : 0;
        int32_t end =
            i < present->count && present->ranges[i].first < size ? present->ranges[i].first : size;
        if (first < end && rank_set_add(set, (struct rank_range){(int32_t)first, end - 1}) < 0)
            return -1;
    }
    return 0;
}

const char *rank_set_text(char text[static RANK_SET_TEXT_SIZE], const struct rank_set *set)
{
    long long left_out = 0;
    int used = snprintf(text, RANK_SET_TEXT_SIZE, "rank%s",
                        set->count == 1 && set->ranges->first == set->ranges->last ? "" : "s");
    for (size_t i = 0; i < set->count; i++) {
        const struct rank_range *range = &set->ranges[i];
        if (i >= MOST_RANGES_IN_A_TEXT) {
            left_out += 1LL + range->last - range->first;
            continue;
        }
        used +=
            snprintf(text + used, RANK_SET_TEXT_SIZE - used, "%c%d", i ? ',' : ' ', range->first);
        if (range->last > range->first)
            used += snprintf(text + used, RANK_SET_TEXT_SIZE - used, "-%d", range->last);
    }
    if (left_out)
        snprintf(text + used, RANK_SET_TEXT_SIZE - used, " and %lld more", left_out);
    return text;
}

void rank_set_clear(struct rank_set *set)
{
    free(set->ranges);
    *set = (struct rank_set){0};
}
