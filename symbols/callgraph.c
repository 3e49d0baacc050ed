/*
 * The debugging data tells which source routine each range of code belongs to, and where routines
 * were inlined. The machine code tells the remaining calls.
 */
#include "symbols/callgraph.h"

#include "base/keyed.h"
#include "base/text.h"
#include "symbols/branches.h"
#include "symbols/demangle.h"
#include "symbols/object_private.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { NO_NODE = -1 };

/* Code of one source routine. An inlined routine's range lies within its caller's. */
struct code_range {
    uint64_t start, end;
    long node;
    int depth;
    long outer; /* the enclosing range, or -1 */
};

struct graph_builder {
    struct callgraph *graph;
    struct object *object;
    struct keyset node_keys;
    struct code_range *ranges;
    size_t range_count;
    bool failed; /* memory ran short */
};

/* `key` is the name that all copies of the routine share. */
static long add_node(struct graph_builder *builder, const char *key, struct callgraph_node node,
                     const char *symbol)
{
    struct callgraph *graph = builder->graph;
    SCOPED_FREE char *full_key = text_format("%p:%d:%s", (const void *)node.file, node.line, key);
    struct callgraph_node *found =
        full_key ? KEYED_TEXT(&builder->node_keys, full_key, graph->nodes, graph->node_count)
                 : NULL;
    if (found && builder->node_keys.added) {
        *found = node;
        found->name = demangle(symbol);
    }
    builder->failed |= !found || !found->name;
    return builder->failed ? NO_NODE : found - graph->nodes;
}

static void add_call(struct graph_builder *builder, long caller, long callee, int line)
{
    struct callgraph_call call = {caller, callee, line};
    if (caller != NO_NODE && callee != NO_NODE)
        builder->failed |= ARRAY_PUSH(builder->graph->calls, builder->graph->call_count, call) < 0;
}

/* The node of a subprogram or of an inlined copy of one. */
static long node_of_entry(struct graph_builder *builder, Dwarf_Die *die, uint64_t address)
{
    const char *name = dwarf_diename(die), *linked = debugging_symbol(die);
    if (!name)
        return NO_NODE;
    struct callgraph_node node = {0};
    node.file = debugging_declaration(&builder->object->debugging, die, &node.line);
    node.last_line = node.line;
    long number = add_node(builder, name, node, linked ? linked : name);

    /* Where there is a symbol, the name must be the one that a profile has. */
    const struct routine *routine =
        dwarf_tag(die) == DW_TAG_subprogram ? object_routine_at(builder->object, address) : NULL;
    char *better = routine && number != NO_NODE ? strdup(routine->name) : NULL;
    if (better) {
        free(builder->graph->nodes[number].name);
        builder->graph->nodes[number].name = better;
    }
    return number;
}

/* Records the code of a routine's entry, and returns its node, if it has any code. */
static long add_ranges(struct graph_builder *builder, Dwarf_Die *die, long outer, int depth)
{
    /* GCC moves the body of an OpenMP region into a routine; in the source it is the outer one. */
    const char *name = dwarf_diename(die);
    long node = name && strstr(name, "._omp_fn.") ? outer : NO_NODE;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (object_routine_number(builder->object, start) < 0)
            continue;
        if (node == NO_NODE)
            node = node_of_entry(builder, die, start);
        struct code_range range = {start, end, node, depth};
        builder->failed |= ARRAY_PUSH(builder->ranges, builder->range_count, range) < 0;
    }
    return node;
}

static int call_line(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    return dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line) ? 0 : (int)line;
}

static void walk_scopes(struct graph_builder *builder, Dwarf_Die *parent, long outer, int depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_SCOPE || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        long node = outer;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            node = add_ranges(builder, &die, outer, depth);
        if (tag == DW_TAG_inlined_subroutine)
            add_call(builder, outer, node, call_line(&die));
        walk_scopes(builder, &die, node, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static int compare_ranges(const void *left, const void *right)
{
    const struct code_range *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? (a->end > b->end ? -1 : 1) : a->depth - b->depth;
}

/* From range `number` outwards, the first that holds `address`; or -1. */
static long enclosing(const struct graph_builder *builder, long number, uint64_t address)
{
    while (number >= 0 && builder->ranges[number].end <= address)
        number = builder->ranges[number].outer;
    return number;
}

static void nest_ranges(struct graph_builder *builder)
{
    ARRAY_SORT(builder->ranges, builder->range_count, compare_ranges);
    for (long i = 0; i < (long)builder->range_count; i++)
        builder->ranges[i].outer = enclosing(builder, i - 1, builder->ranges[i].start);
}

/* The innermost range that holds `address`, or -1. */
static long range_at(const struct graph_builder *builder, uint64_t address)
{
    long low = 0, high = (long)builder->range_count;
    while (low < high) {
        long middle = (low + high) / 2;
        if (builder->ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return enclosing(builder, low - 1, address);
}

static long node_of_routine(struct graph_builder *builder, size_t number)
{
    const struct routine *routine = object_routine(builder->object, number);
    long range = range_at(builder, routine->address);
    while (range >= 0 && builder->ranges[range].outer >= 0)
        range = builder->ranges[range].outer;
    if (range >= 0 && builder->ranges[range].node != NO_NODE)
        return builder->ranges[range].node;
    return add_node(builder, routine->name, (struct callgraph_node){0}, routine->name);
}

static void add_branch(struct graph_builder *builder, long host, const struct branch *branch)
{
    const struct callgraph_node imported = {.imported = true};
    long range = range_at(builder, branch->address);
    long caller = range < 0 ? host : builder->ranges[range].node;
    long callee = branch->routine < 0 ? add_node(builder, branch->import, imported, branch->import)
                                      : node_of_routine(builder, branch->routine);
    if (caller == NO_NODE || (callee == host && branch->routine >= 0 &&
                              builder->object->entries[branch->routine].routine.fragment))
        return;
    const char *file;
    int line;
    if (!object_line_at(builder->object, branch->address, &file, &line) ||
        file != builder->graph->nodes[caller].file)
        line = 0;
    add_call(builder, caller, callee, line);
}

static int add_branches(struct graph_builder *builder, struct strlist *notes, struct error *err)
{
    SCOPED(branch_finder_clear) struct branch_finder finder = {0};
    SCOPED_FREE struct branch *branches = NULL;
    int status = branch_finder_start(&finder, builder->object, err);
    if (!finder.decoder)
        strlist_addf(notes, "%s: its calls are not shown: %s", builder->object->path,
                     finder.missing.message);
    for (size_t i = 0; status == 0 && i < builder->object->entry_count; i++) {
        size_t count = 0;
        long host = node_of_routine(builder, i);
        status =
            branches_find(&finder, &builder->object->entries[i].routine, &branches, &count, err);
        for (size_t j = 0; j < count && host != NO_NODE; j++)
            add_branch(builder, host, &branches[j]);
    }
    return status;
}

static void find_last_lines(struct graph_builder *builder, Dwarf_Die *compilation)
{
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(compilation, &rows, &count) != 0)
        return;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr address, next;
        bool is_end;
        int line;
        /* Of several rows for one address, only the last describes the instruction there. */
        if (dwarf_lineaddr(row, &address) || dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &next) ||
            dwarf_lineno(row, &line) || dwarf_lineendsequence(row, &is_end) || is_end ||
            next == address)
            continue;
        long range = range_at(builder, address);
        if (range < 0 || builder->ranges[range].node == NO_NODE)
            continue;
        struct callgraph_node *node = &builder->graph->nodes[builder->ranges[range].node];
        if (line > node->last_line &&
            node->file == debugging_path(&builder->object->debugging, compilation,
                                         dwarf_linesrc(row, NULL, NULL)))
            node->last_line = line;
    }
}

static int compare_calls(const void *left, const void *right)
{
    const struct callgraph_call *a = left, *b = right;
    if (a->caller != b->caller)
        return a->caller < b->caller ? -1 : 1;
    return a->line != b->line ? (a->line < b->line ? -1 : 1)
                              : (a->callee > b->callee) - (a->callee < b->callee);
}

static void sort_calls(struct callgraph *graph)
{
    size_t kept = 0;
    ARRAY_SORT(graph->calls, graph->call_count, compare_calls);
    for (size_t i = 0; i < graph->call_count; i++)
        if (!kept || compare_calls(&graph->calls[i], &graph->calls[kept - 1]) != 0)
            graph->calls[kept++] = graph->calls[i];
    graph->call_count = kept;
}

int callgraph_build(struct callgraph *graph, struct object *object, struct strlist *notes,
                    struct error *err)
{
    struct graph_builder builder = {.graph = graph, .object = object};
    struct debugging *debugging = &object->debugging;
    debugging_load(debugging);
    if (object->stripped)
        strlist_addf(notes, "%s is stripped: only exported routines are known", object->path);
    else if (!debugging->compilation_count)
        strlist_addf(notes, "%s has no source lines: compile it with -g", object->path);

    for (size_t i = 0; i < debugging->compilation_count; i++)
        walk_scopes(&builder, &debugging_compilation(debugging, i)->die, NO_NODE, 0);
    nest_ranges(&builder);
    for (size_t i = 0; i < debugging->compilation_count; i++)
        find_last_lines(&builder, &debugging_compilation(debugging, i)->die);
    int status = add_branches(&builder, notes, err);
    sort_calls(graph);

    keyset_clear(&builder.node_keys);
    free(builder.ranges);
    return builder.failed ? error_no_memory(err) : status;
}

void callgraph_clear(struct callgraph *graph)
{
    for (size_t i = 0; i < graph->node_count; i++)
        free(graph->nodes[i].name);
    free(graph->nodes);
    free(graph->calls);
    *graph = (struct callgraph){0};
}
