/*
 * Prints what symbols/ finds, for symbols.bats:
 *   probe routines FILE   |   probe graph FILE   |   probe loaded LIBRARY SYMBOL
 *   probe chains FILE, with hexadecimal addresses as its input
 */
#include "symbols/callgraph.h"
#include "symbols/inlines.h"
#include "symbols/loaded.h"
#include "symbols/resolver.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_routines(struct object *object)
{
    for (size_t i = 0; i < object_routine_count(object); i++) {
        const struct routine *routine = object_routine(object, i);
        printf("%s at %s:%d, %016" PRIx64 " %016" PRIx64 " offset 0x%" PRIx64 "\n", routine->name,
               routine->file ? routine->file : "?", routine->line, routine->address, routine->size,
               routine->offset);
    }
}

/* The innermost routine first. */
static void print_chains(struct object *object)
{
    struct inline_chain chain;
    for (char text[32]; fgets(text, sizeof text, stdin);) {
        uint64_t address = strtoull(text, NULL, 16);
        printf("0x%" PRIx64 "\n", address);
        for (size_t i = inline_chain_at(object, address, &chain) ? chain.count : 0; i-- > 0;)
            printf("%s at %s:%d\n", chain.frames[i].name,
                   chain.frames[i].file ? chain.frames[i].file : "?", chain.frames[i].line);
    }
}

static int print_graph(struct object *object, struct strlist *notes, struct error *err)
{
    struct callgraph graph = {0};
    int status = callgraph_build(&graph, object, notes, err);
    for (size_t i = 0; i < graph.node_count; i++)
        printf("%s spans %d-%d%s;\n", graph.nodes[i].name, graph.nodes[i].line,
               graph.nodes[i].last_line, graph.nodes[i].imported ? " imported" : "");
    for (size_t i = 0; i < graph.call_count; i++)
        printf("%s calls %s at %d;\n", graph.nodes[graph.calls[i].caller].name,
               graph.nodes[graph.calls[i].callee].name, graph.calls[i].line);
    callgraph_clear(&graph);
    return status;
}

static int print_name(struct resolver *resolver, const void *pointer, struct error *err)
{
    char path[PATH_MAX];
    uint64_t address;
    struct code_location location;
    if (!loaded_locate(pointer, path, &address))
        return error_set(err, "no file holds %p", pointer);
    if (resolver_name(resolver, path, address, &location, err) < 0)
        return -1;
    printf("%s at %s:%d;\n", location.name, location.file ? location.file : "?", location.line);
    return 0;
}

static int probe(struct resolver *resolver, char **argv, struct error *err)
{
    if (strcmp(argv[1], "loaded") == 0) {
        const char *code = dlsym(dlopen(argv[2], RTLD_NOW), argv[3]);
        if (chdir("/") != 0 || print_name(resolver, (const void *)print_name, err) < 0)
            return -1;
        return print_name(resolver, code + 1, err);
    }
    struct object *object = resolver_object(resolver, argv[2]);
    if (!object)
        return error_set(err, "not opened");
    if (strcmp(argv[1], "graph") == 0)
        return print_graph(object, &resolver->notes, err);
    (strcmp(argv[1], "chains") == 0 ? print_chains : print_routines)(object);
    return 0;
}

int main(int argc, char **argv)
{
    struct resolver resolver = {0};
    struct error err = {.message = "failed"};
    int status = argc < 3 ? -1 : probe(&resolver, argv, &err);
    for (size_t i = 0; i < resolver.notes.count; i++)
        puts(resolver.notes.items[i]);
    if (status < 0)
        puts(err.message);
    resolver_clear(&resolver);
    return status < 0;
}
