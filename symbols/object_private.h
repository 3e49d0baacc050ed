/* What the files of this folder know about an object. */
#ifndef SYMBOLS_OBJECT_PRIVATE_H
#define SYMBOLS_OBJECT_PRIVATE_H

#include "symbols/debugging.h"
#include "symbols/loaded.h"
#include "symbols/object.h"
#include "symbols/scopes.h"

#include <elfutils/libdwfl.h>

struct routine_entry {
    struct routine routine; /* `name` is NULL until the routine is first asked for */
    char *demangled;
    int preference;                /* among aliases, the highest gives the name */
    Dwarf_Die die;                 /* its entry in the debugging data; zeroed if it has none */
    struct inlined_calls *inlined; /* NULL until they are needed */
};

struct object {
    char *path;
    char build[BUILD_SIZE];
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    bool stripped;
    GElf_Phdr *segments;
    size_t segment_count;
    struct routine_entry *entries;
    size_t entry_count;
    /* In a program that is not PIE, a library's function may have the address of its PLT stub. */
    struct routine_entry *stubs;
    size_t stub_count;
    struct debugging debugging;
    struct keyset
        inlined_symbols; /* addresses of symbols and of entries, which number `inlined_names` */
    char **inlined_names;
    size_t inlined_name_count;
};

/* The number of the routine that holds `address`, or -1. */
long object_routine_number(const struct object *object, uint64_t address);

#endif
