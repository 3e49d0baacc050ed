#include "symbols/optimisation.h"

#include "base/text.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <stdio.h>

static const char *producer_of(Dwarf_Die *compilation)
{
    Dwarf_Attribute attribute;
    Dwarf_Die split = {0};
    if (!dwarf_hasattr(compilation, DW_AT_producer) &&
        dwarf_cu_info(compilation->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
        split.addr)
        compilation = &split;
    return dwarf_formstring(dwarf_attr(compilation, DW_AT_producer, &attribute));
}

void optimisation_at(struct object *object, uint64_t address, char level[static OPTIMISATION_SIZE])
{
    struct compilation *compilation = debugging_compilation_at(&object->debugging, address);
    const char *producer = compilation ? producer_of(&compilation->die) : NULL;
    *level = '\0';
    if (!producer)
        return;
    /* Other compilers optimise by default, and a link with LTO keeps each routine's own level. */
    bool defaults_to_none =
        (text_starts_with(producer, "GNU ") && !text_starts_with(producer, "GNU GIMPLE")) ||
        strstr(producer, "clang version");
    const char *last = defaults_to_none && strstr(producer, " -g") ? "-O0" : "";
    for (const char *flag = producer; (flag = strstr(flag, " -O"));)
        last = ++flag;
    snprintf(level, OPTIMISATION_SIZE, "%.*s", (int)strcspn(last, " "), last);
}
