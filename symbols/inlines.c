/*
 * libdw's dwarf_getscopes() searches the whole compilation for each address, and misses the
 * routines that GCC makes of OpenMP regions. So a routine's inlined calls are listed here, once.
 */
#include "symbols/inlines.h"

#include "base/keyed.h"
#include "base/text.h"
#include "symbols/demangle.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

struct inlined_call {
    Dwarf_Die die;
    size_t first_range, range_count;
    size_t after;              /* the first call in the list that is not within this one */
    struct source_frame frame; /* the callee's name, and the caller's place; filled at first use */
};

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

static bool holds(const struct inlined_calls *list, const struct inlined_call *call,
                  uint64_t address)
{
    for (size_t i = call->first_range; i < call->first_range + call->range_count; i++)
        if (address >= list->ranges[i].start && address < list->ranges[i].end)
            return true;
    return false;
}

/* GCC gives most lambdas no symbol, and no place but that of their class. */
static char *name_lambda(struct object *object, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Die this, type;
    int line;
    const char *file = debugging_declaration(&object->debugging, die, &line);
    if (!file &&
        dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_object_pointer, &attribute), &this) &&
        dwarf_formref_die(dwarf_attr_integrate(&this, DW_AT_type, &attribute), &type) &&
        dwarf_peel_type(&type, &type) == 0 &&
        dwarf_formref_die(dwarf_attr(&type, DW_AT_type, &attribute), &type) &&
        dwarf_peel_type(&type, &type) == 0)
        file = debugging_declaration(&object->debugging, &type, &line);
    return file ? text_format("operator() at %s:%d", basename(file), line) : NULL;
}

static const char *callee_name(struct object *object, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Die origin = *die;
    const char *symbol = debugging_symbol(die), *name = dwarf_diename(die);
    if (!symbol && (!name || strncmp(name, "operator()", strlen("operator()")) != 0))
        return name ? name : "?";
    dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin);
    const void *key = symbol ? (const void *)symbol : origin.addr;
    char **known = KEYED_ELEMENT(&object->inlined_symbols, key, object->inlined_names,
                                 object->inlined_name_count);
    if (known && object->inlined_symbols.added)
        *known = symbol ? demangle(symbol) : name_lambda(object, die);
    return known && *known ? *known : symbol ? symbol : name;
}

/* Adds a frame for each call that holds the address. False if they were too many. */
static bool follow_calls(struct object *object, struct inlined_calls *list, uint64_t address,
                         struct inline_chain *chain)
{
    for (size_t i = 0, end = list->call_count; i < end;) {
        struct inlined_call *call = &list->calls[i];
        if (!holds(list, call, address)) {
            i = call->after;
            continue;
        }
        if (!call->frame.name) {
            call->frame.name = callee_name(object, &call->die);
            call->frame.file =
                debugging_call_site(&object->debugging, &call->die, &call->frame.line);
        }
        chain->frames[chain->count - 1].file = call->frame.file;
        chain->frames[chain->count - 1].line = call->frame.line;
        if (chain->count == INLINE_CHAIN_LONGEST)
            return false;
        chain->frames[chain->count++] = (struct source_frame){call->frame.name};
        end = call->after;
        i++;
    }
    return true;
}

static void find_own_frames(struct object *object, uint64_t address, struct inline_chain *chain)
{
    struct compilation *compilation = debugging_compilation_at(&object->debugging, address);
    chain->own = chain->first_own = 0;
    for (size_t i = chain->count; i-- > 0;) {
        const struct source_frame *frame = &chain->frames[i];
        if (!frame->file || frame->line <= 0 ||
            debugging_is_library(&object->debugging, compilation, frame->file))
            continue;
        chain->own = chain->own ? chain->own : i;
        chain->first_own = i;
    }
}

bool inline_chain_at(struct object *object, uint64_t address, struct inline_chain *chain)
{
    const struct routine *routine = object_routine_at(object, address);
    if (!routine)
        return false;
    chain->count = 1;
    chain->frames[0] = (struct source_frame){routine->name};

    long number = object_routine_number(object, address);
    struct routine_entry *entry = number < 0 ? NULL : &object->entries[number];
    struct inlined_calls *list = entry ? entry->inlined : NULL;
    if (!list && entry && entry->die.addr && (list = entry->inlined = calloc(1, sizeof *list)))
        list_calls(list, &entry->die, 0);
    if (!list || follow_calls(object, list, address, chain)) {
        struct source_frame *last = &chain->frames[chain->count - 1];
        if (!object_line_at(object, address, &last->file, &last->line))
            *last = (struct source_frame){last->name};
    }
    find_own_frames(object, address, chain);
    return true;
}
