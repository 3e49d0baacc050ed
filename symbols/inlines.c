#include "symbols/inlines.h"

#include "base/keyed.h"
#include "base/text.h"
#include "symbols/demangle.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <string.h>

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
    for (struct inlined_call *call = NULL; (call = inlined_call_at(list, call, address));) {
        if (!call->name) {
            call->name = callee_name(object, &call->die);
            call->file = debugging_call_site(&object->debugging, &call->die, &call->line);
        }
        chain->frames[chain->count - 1].file = call->file;
        chain->frames[chain->count - 1].line = call->line;
        if (chain->count == INLINE_CHAIN_LONGEST)
            return false;
        chain->frames[chain->count++] = (struct source_frame){call->name};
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
    if (entry && !entry->inlined)
        entry->inlined = inlined_calls_read(&entry->die);
    if (!entry || follow_calls(object, entry->inlined, address, chain)) {
        struct source_frame *last = &chain->frames[chain->count - 1];
        if (!object_line_at(object, address, &last->file, &last->line))
            *last = (struct source_frame){last->name};
    }
    find_own_frames(object, address, chain);
    return true;
}
