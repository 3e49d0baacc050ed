#include "symbols/scopes.h"

#include "base/array.h"

#include <dwarf.h>
#include <stdlib.h>

struct inlined_range {
    uint64_t start, end;
};

/* Each call comes before those within it. */
struct inlined_calls {
    struct inlined_call *calls;
    struct inlined_range *ranges;
    size_t call_count, range_count;
};

void inlined_calls_free(struct inlined_calls *list)
{
    if (!list)
        return;
    free(list->calls);
    free(list->ranges);
    free(list);
}

static bool add_call(struct inlined_calls *list, Dwarf_Die *die)
{
    struct inlined_call call = {*die, .first_range = list->range_count};
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        struct inlined_range range = {start, end};
        ARRAY_PUSH(list->ranges, list->range_count, range);
    }
    call.range_count = list->range_count - call.first_range;
    return ARRAY_PUSH(list->calls, list->call_count, call) >= 0;
}

static void list_calls(struct inlined_calls *list, Dwarf_Die *parent, int depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_SCOPE || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        size_t number = list->call_count;
        if (tag == DW_TAG_inlined_subroutine && add_call(list, &die)) {
            list_calls(list, &die, depth + 1);
            list->calls[number].after = list->call_count;
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                   tag == DW_TAG_catch_block) {
            list_calls(list, &die, depth + 1);
        }
    } while (dwarf_siblingof(&die, &die) == 0);
}

struct inlined_calls *inlined_calls_read(Dwarf_Die *routine)
{
    struct inlined_calls *list = routine->addr ? calloc(1, sizeof *list) : NULL;
    if (list)
        list_calls(list, routine, 0);
    return list;
}

static bool holds(const struct inlined_calls *list, const struct inlined_call *call,
                  uint64_t address)
{
    for (size_t i = call->first_range; i < call->first_range + call->range_count; i++)
        if (address >= list->ranges[i].start && address < list->ranges[i].end)
            return true;
    return false;
}

struct inlined_call *inlined_call_at(struct inlined_calls *list, const struct inlined_call *outer,
                                     uint64_t address)
{
    if (!list)
        return NULL;
    size_t end = outer ? outer->after : list->call_count;
    for (size_t i = outer ? (size_t)(outer - list->calls) + 1 : 0; i < end;
         i = list->calls[i].after)
        if (holds(list, &list->calls[i], address))
            return &list->calls[i];
    return NULL;
}
