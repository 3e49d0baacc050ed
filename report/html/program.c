#include "report/html/program.h"

#include "base/array.h"
#include "base/table.h"
#include "base/text.h"
#include "symbols/origin.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool program_recognize(const char *path)
{
    struct stat status;
    FILE *in = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!in)
        return false;
    char magic[SELFMAG];
    bool recognized = fread(magic, SELFMAG, 1, in) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
    fclose(in);
    return recognized;
}

static bool is_hook(const char *name)
{
    return strstr(name, "__cyg_profile_func_") || text_starts_with(name, "Tau_hook_") ||
           strcmp(name, "__return__") == 0 || text_starts_with(name, "__wrap___cxa_") ||
           text_starts_with(name, "__wrap___gxx_");
}

/* Every function of an instrumented program calls the profiler, which its source does not. */
static void drop_hook_calls(struct callgraph *graph)
{
    size_t kept = 0;
    for (size_t i = 0; i < graph->call_count; i++)
        if (!is_hook(graph->nodes[graph->calls[i].callee].name) &&
            !is_hook(graph->nodes[graph->calls[i].caller].name))
            graph->calls[kept++] = graph->calls[i];
    graph->call_count = kept;
}

int program_load(struct program *program, const char *path, struct strlist *notes,
                 struct error *err)
{
    *program = (struct program){path, object_open(path, err)};
    if (!program->object)
        return -1;
    if (!object_routine_count(program->object))
        return error_set(err, "%s is stripped, so it has no routines to show", path);
    if (callgraph_build(&program->graph, program->object, notes, err) < 0)
        return -1;
    drop_hook_calls(&program->graph);
    return 0;
}

void program_clear(struct program *program)
{
    callgraph_clear(&program->graph);
    object_close(program->object);
    *program = (struct program){0};
}

bool program_is_system_file(const char *path)
{
    static const char *const parts[] = {"/usr/include/", "/lib/gcc/", "/lib/clang/"};
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return origin_is_library(path, NULL) ||
           (origin_looks_like_runtime(path) && access(path, F_OK) != 0);
}

bool program_is_library(const struct callgraph_node *node)
{
    if (node->file)
        return program_is_system_file(node->file);
    return node->imported || node->name[0] == '_' || strncmp(node->name, "std::", 5) == 0;
}

/* The calls of one routine start at `*call`, which moves on to the next routine's. */
static void add_routine(struct table *table, const struct callgraph *graph, size_t number,
                        size_t *call)
{
    const struct callgraph_node *node = &graph->nodes[number];
    struct strlist callees = {0};
    for (; *call < graph->call_count && graph->calls[*call].caller == number; ++*call) {
        const struct callgraph_node *callee = &graph->nodes[graph->calls[*call].callee];
        /* The templates of the C++ library would fill the table with their names. */
        if (!callee->file || !program_is_system_file(callee->file))
            strlist_add_once(&callees, "%s", callee->name);
    }
    for (size_t i = 0; !program_is_library(node) && (i == 0 || i < callees.count); i++) {
        table_row(table);
        table_label(table, "%s", i ? "" : node->name);
        if (i == 0 && node->file)
            table_label(table, "%s:%d", basename(node->file), node->line);
        else
            table_label(table, "%s", i ? "" : "-");
        table_label(table, "%s", callees.count ? callees.items[i] : "");
    }
    table->failed |= callees.failed;
    strlist_clear(&callees);
}

int program_write_table(const struct program *program, FILE *out, struct error *err)
{
    struct table table = {0};
    table_row(&table);
    table_text(&table, "Routine");
    table_text(&table, "Source");
    table_text(&table, "Calls");
    for (size_t number = 0, call = 0; number < program->graph.node_count; number++)
        add_routine(&table, &program->graph, number, &call);
    int status = table_write_text(&table, out, err);
    table_clear(&table);
    return status;
}
