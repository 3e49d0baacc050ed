#include "symbols/outlined.h"

#include "base/array.h"
#include "symbols/demangle.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in solve._omp_fn.0 and solve.omp_outlined. Older Clangs write nothing before the suffix. */
static const char *suffix_of(const char *symbol)
{
    static const char *const suffixes[] = {"._omp_fn.", ".omp_outlined", ".omp_task_entry.",
                                           ".DIR.OMP."};
    for (size_t i = 0; i < ARRAY_LENGTH(suffixes); i++)
        if (strstr(symbol, suffixes[i]))
            return strstr(symbol, suffixes[i]);
    return NULL;
}

/* An entry has several rows in the line table. The first is the directive's. */
static void find_entry_line(struct debugging *debugging, struct compilation *compilation,
                            uint64_t address, const char **file, int *line)
{
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(&compilation->die, &rows, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr at;
        bool is_end;
        int number;
        if (dwarf_lineaddr(row, &at) != 0 || at != address ||
            dwarf_lineendsequence(row, &is_end) != 0 || is_end || dwarf_lineno(row, &number) != 0 ||
            number <= 0)
            continue;
        *file = debugging_path(debugging, &compilation->die, dwarf_linesrc(row, NULL, NULL));
        *line = number;
        return;
    }
}

static char *name_by_symbol(struct object *object, const char *symbol, bool must_exist)
{
    for (size_t i = 0; i < object->entry_count; i++)
        if (strcmp(object->entries[i].routine.symbol, symbol) == 0)
            return strdup(object_routine(object, i)->name);
    return must_exist ? NULL : demangle(symbol);
}

struct heading_search {
    struct debugging *debugging;
    const char *file;
    int line, best_line;
    const char *best;
    bool is_ambiguous; /* a template has several instances */
};

static int consider_heading(Dwarf_Die *die, void *context)
{
    struct heading_search *search = context;
    Dwarf_Attribute attribute;
    int line;
    const char *file = debugging_declaration(search->debugging, die, &line);
    const char *name = dwarf_diename(die);
    /* A lambda may have ended long before the line. */
    if (!name || suffix_of(name) || *name == '.' || strcmp(name, "operator()") == 0 || !file ||
        strcmp(file, search->file) != 0 || line > search->line || line < search->best_line)
        return DWARF_CB_OK;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    name = symbol && strcmp(symbol, "MAIN__") != 0 ? symbol : name;
    search->is_ambiguous =
        line == search->best_line && (search->is_ambiguous || strcmp(name, search->best) != 0);
    search->best = name;
    search->best_line = line;
    return DWARF_CB_OK;
}

/* The last routine whose heading comes before the line. It may have been inlined. */
static char *name_by_line(struct object *object, struct compilation *compilation, const char *file,
                          int line)
{
    struct heading_search search = {&object->debugging, file, line, .best_line = -1};
    if (compilation && file)
        dwarf_getfuncs(&compilation->die, consider_heading, &search, 0);
    return search.best && !search.is_ambiguous ? demangle(search.best) : NULL;
}

/* As x86 code has it: in four bytes, absolute or relative to their end. */
static bool mentions(const struct object *object, const struct routine *routine, uint64_t address)
{
    const unsigned char *code = object_code(object, routine->address, routine->size);
    int32_t word;
    for (uint64_t end = sizeof word; code && end <= routine->size; end++) {
        memcpy(&word, code + end - sizeof word, sizeof word);
        if (routine->address + end + (uint64_t)word == address ||
            ((uint64_t)word == address && object->segments[0].p_vaddr))
            return true;
    }
    return false;
}

/* The nearest routine that passes this one on; -1 if there is none. */
static long find_user(const struct object *object, size_t outlined)
{
    enum { FARTHEST = 4096 };
    uint64_t address = object->entries[outlined].routine.address;
    for (size_t step = 2; step < 2 * (size_t)FARTHEST; step++) {
        size_t i = step % 2 ? outlined + step / 2 : outlined - step / 2;
        if (i < object->entry_count && mentions(object, &object->entries[i].routine, address))
            return (long)i;
    }
    return -1;
}

static char *name_by_code(struct object *object, size_t outlined)
{
    enum { DEEPEST = 8 };
    long user = (long)outlined;
    for (int depth = 0; depth < DEEPEST && (user = find_user(object, (size_t)user)) >= 0; depth++)
        if (!suffix_of(object->entries[user].routine.symbol))
            return strdup(object_routine(object, (size_t)user)->name);
    return NULL;
}

static char *name_parent(struct object *object, size_t outlined, struct compilation *compilation,
                         const char *file, int line)
{
    const char *symbol = object->entries[outlined].routine.symbol;
    char *parent = strndup(symbol, (size_t)(suffix_of(symbol) - symbol)), *name = NULL;
    bool is_fortran = compilation && debugging_is_fortran(&compilation->die);
    if (parent && *parent)
        name = name_by_symbol(object, parent, is_fortran);
    free(parent);
    name = name ? name : name_by_line(object, compilation, file, line);
    return name ? name : name_by_code(object, outlined);
}

char *outlined_place(struct object *object, uint64_t address, const char **file, int *line)
{
    long number = object_routine_number(object, address);
    *file = NULL;
    *line = 0;
    if (number < 0)
        return NULL;
    const struct routine *routine = object_routine(object, (size_t)number);
    struct compilation *compilation = debugging_compilation_at(&object->debugging, address);
    if (compilation &&
        (address == routine->address || !object_line_at(object, address, file, line)))
        find_entry_line(&object->debugging, compilation, routine->address, file, line);
    const char *suffix = suffix_of(routine->symbol);
    if (!suffix)
        return strdup(routine->name);
    char *parent = name_parent(object, (size_t)number, compilation, *file, *line), *name;
    if (!parent || *file)
        return parent;
    int length = asprintf(&name, "%s%s", parent, suffix);
    free(parent);
    return length < 0 ? NULL : name;
}
