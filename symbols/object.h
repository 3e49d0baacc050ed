/*
 * The routines and source lines of one program or shared library.
 *
 * An address here is the one in the file, as `nm` shows it: the run-time address less the load
 * bias (see symbols/loaded.h). Debugging data comes from the file itself or from a separate file
 * on this machine, never from the network. An object serves one thread at a time.
 */
#ifndef SYMBOLS_OBJECT_H
#define SYMBOLS_OBJECT_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct object;

/* Its strings live as long as the object. */
struct routine {
    const char *name;   /* as in the source: "ns::solve(int)", "module::solve"; see demangle.h */
    const char *symbol; /* as in the symbol table */
    const char *file;   /* where it is defined; NULL without debugging data */
    int line;           /* of its heading; 0 if unknown */
    bool fragment;      /* a piece that the compiler split off the routine `name`: not its entry */
    bool fortran, go;
    bool is_resolver; /* of an IFUNC: the loader calls it */
    uint64_t address, size;
    uint64_t offset; /* of its first instruction in the file, as a uprobe wants it */
};

/* Fails for what is not a program or shared library, and always in a build without libdw. */
struct object *object_open(const char *path, struct error *err);
void object_close(struct object *object);

/* Whether the file is of this build; see symbols/loaded.h. */
bool object_is_build(const struct object *object, const char *build);

/* Whether the symbol table is gone, so that only exported routines are known. */
bool object_is_stripped(const struct object *object);

/* The routines are in the order of their addresses. Aliases count once. */
size_t object_routine_count(const struct object *object);
const struct routine *object_routine(struct object *object, size_t number);

/* The same without reading debugging data, which is slow: `name` and `file` may be NULL. */
const struct routine *object_bare_routine(const struct object *object, size_t number);

/* The routine whose code holds `address`, or NULL. Pass a return address less 1. */
const struct routine *object_routine_at(struct object *object, uint64_t address);

/* The source line of that instruction, which may be one of an inlined routine. False if unknown. */
bool object_line_at(struct object *object, uint64_t address, const char **file, int *line);

/* The address of a byte that is mapped from this offset of the file, as perf_event reports it. */
bool object_address_of_offset(const struct object *object, uint64_t offset, uint64_t *address);

/* The `size` bytes of code at `address`, or NULL if the file does not hold them. */
const unsigned char *object_code(const struct object *object, uint64_t address, uint64_t size);

#endif
