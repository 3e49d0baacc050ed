/*
 * What the loaded programs and libraries have to do with OpenMP. Nothing here waits for a dlopen()
 * in progress, whose constructors may be running a parallel region.
 */
#ifndef INTERCEPT_OPENMP_OBJECTS_H
#define INTERCEPT_OPENMP_OBJECTS_H

#include <link.h>
#include <stdbool.h>

/* Valid while the object is loaded. */
struct loaded_object {
    const char *path; /* "" for the program */
    uintptr_t bias;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    const char *strings; /* the names of its dynamic symbols and libraries */
    size_t strings_size;
    const ElfW(Sym) * symbols;
    const ElfW(Rela) * relocations[2];
    size_t relocation_counts[2];
};

/* These two stop at the first visit that returns true, and say whether one did. */
typedef bool object_visitor(const struct loaded_object *object, void *context);
bool objects_visit(object_visitor *visit, void *context);

/* `target` is where the import leads now. That is in the object itself until it has been bound. */
typedef bool import_visitor(const char *name, const void *target, void *context);
bool objects_visit_imports(const struct loaded_object *object, import_visitor *visit,
                           void *context);

bool objects_find(const void *address, struct loaded_object *found);
bool objects_holds(const struct loaded_object *object, const void *address);

/* Whether one of its dynamic symbols or libraries has this name. */
bool objects_names(const struct loaded_object *object, const char *name);

/* Every OpenMP runtime exports this for GCC's sake, whatever its file is called. No code uses it.
 */
#define OBJECTS_RUNTIME_SYMBOL "GOMP_loop_ull_static_next"

static inline bool objects_is_runtime(const struct loaded_object *object)
{
    return objects_names(object, OBJECTS_RUNTIME_SYMBOL);
}

static inline bool objects_is_ours(const struct loaded_object *object)
{
    return objects_holds(object, (const void *)objects_visit);
}

#endif
