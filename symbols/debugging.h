/* An object's DWARF data: its compilations by address, and the paths of their sources. */
#ifndef SYMBOLS_DEBUGGING_H
#define SYMBOLS_DEBUGGING_H

#include "base/keyset.h"
#include "symbols/compressed.h"

#include <elfutils/libdwfl.h>
#include <stdbool.h>

/* A walk through the entries goes no deeper, since damaged data could exhaust the stack. */
enum { DEEPEST_SCOPE = 1000 };

/* What DWARF calls a compilation unit: the code of one source file. */
struct compilation {
    Dwarf_Die die;
    bool joined;    /* if its entries are in a .dwo file, that has been looked for */
    bool described; /* its routines have been given their files and lines */
};

/* Starts zeroed, with `module` set. The data is read at first use. */
struct debugging {
    Dwfl_Module *module;
    bool opened, loaded;
    Dwarf *dwarf;
    Elf *separate; /* NULL if the data is in the object's own file */
    int separate_fd;
    struct expanded_sections expanded;
    struct compilation *compilations;
    size_t compilation_count;
    struct compilation_range *ranges;
    size_t range_count;
    struct keyset paths;
    struct keyset judged; /* pairs of a compilation and a path, which number `is_library` */
    bool *is_library;
    size_t judged_count;
};

/* For Dwfl_Callbacks: a separate debugging file on this machine, by build ID or by debug link. */
int debugging_find_file(Dwfl_Module *module, void **user_data, const char *module_name,
                        Dwarf_Addr base, const char *path, const char *link, GElf_Word link_crc,
                        char **found_path);

/* NULL if the object has no debugging data. */
Dwarf *debugging_open(struct debugging *debugging);

/* Fills `compilations`, which stay empty without such data. Use them through the next two. */
void debugging_load(struct debugging *debugging);

struct compilation *debugging_compilation(struct debugging *debugging, size_t number);

/* The compilation whose code holds `address`, or NULL. */
struct compilation *debugging_compilation_at(struct debugging *debugging, uint64_t address);

/* A source's name as an absolute path; the same pointer for the same path, or NULL. */
const char *debugging_path(struct debugging *debugging, Dwarf_Die *compilation, const char *name);

/* The file, as debugging_path() gives it, and the line where an entry is declared; or NULL, 0. */
const char *debugging_declaration(struct debugging *debugging, Dwarf_Die *die, int *line);

/* The same for the place from which an inlined routine was called. */
const char *debugging_call_site(struct debugging *debugging, Dwarf_Die *die, int *line);

/* The linker's name for a routine, if it differs from the source's; else NULL. */
const char *debugging_symbol(Dwarf_Die *die);

/* origin_is_library() for a path from debugging_path(). `compilation` may be NULL. */
bool debugging_is_library(struct debugging *debugging, struct compilation *compilation,
                          const char *path);

bool debugging_is_fortran(Dwarf_Die *compilation);

void debugging_clear(struct debugging *debugging);

#endif
