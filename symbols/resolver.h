/* Names addresses in any number of files, each of which it opens once. */
#ifndef SYMBOLS_RESOLVER_H
#define SYMBOLS_RESOLVER_H

#include "base/keyset.h"
#include "base/strlist.h"
#include "symbols/object.h"

/* Starts zeroed. It serves one thread at a time. */
struct resolver {
    /* NULL, or a path such as /proc/self/exe: the kernel keeps a program that has been replaced. */
    const char *running_program;
    struct strlist notes; /* for the user: which files gave no names, and why */
    struct keyset paths, made_names;
    struct object **objects;
    size_t object_count;
};

/* Its strings live until resolver_clear(). */
struct code_location {
    const char *name; /* the routine's, or else "libfoo.so+0x1a2b" */
    const char *file; /* where the routine is defined; NULL if unknown */
    int line;         /* of the routine's heading; 0 if unknown */
    bool named;       /* false for a bare address */
};

/* The routine at an address of the file `path`. It fails only if memory is short. */
int resolver_name(struct resolver *resolver, const char *path, uint64_t address,
                  struct code_location *location, struct error *err);

/* The open file, for what else object.h offers; NULL, with a note, if it cannot be read. */
struct object *resolver_object(struct resolver *resolver, const char *path);

/* The same, but only if it is of this build (see symbols/loaded.h); any will do for "". */
struct object *resolver_build(struct resolver *resolver, const char *path, const char *build);

/* As resolver_name(), with what one of those two has returned for `path`. */
int resolver_name_in(struct resolver *resolver, struct object *object, const char *path,
                     uint64_t address, struct code_location *location, struct error *err);

void resolver_clear(struct resolver *resolver);

#endif
