#include "symbols/resolver.h"

#include "base/keyed.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct object *resolver_object(struct resolver *resolver, const char *path)
{
    struct object **slot =
        KEYED_TEXT(&resolver->paths, path, resolver->objects, resolver->object_count);
    if (!resolver->paths.added)
        return slot ? *slot : NULL;
    struct error err;
    *slot = object_open(path, &err);
    if (!*slot)
        strlist_add_once(&resolver->notes, "addresses are shown for names: %s", err.message);
    return *slot;
}

struct object *resolver_build(struct resolver *resolver, const char *path, const char *build)
{
    bool is_known = keyset_find(&resolver->paths, path, strlen(path)) >= 0;
    bool may_be_running = *build && resolver->running_program;
    struct object *object = !may_be_running || is_known || access(path, R_OK) == 0
                                ? resolver_object(resolver, path)
                                : NULL;
    if (!*build || (object && object_is_build(object, build)))
        return object;
    struct object *running =
        may_be_running ? resolver_object(resolver, resolver->running_program) : NULL;
    if (running && object_is_build(running, build))
        return running;
    object = resolver_object(resolver, path);
    if (object)
        strlist_add_once(&resolver->notes,
                         "addresses are shown for names: %s was rebuilt after it was loaded", path);
    return NULL;
}

int resolver_name(struct resolver *resolver, const char *path, uint64_t address,
                  struct code_location *location, struct error *err)
{
    return resolver_name_in(resolver, resolver_object(resolver, path), path, address, location,
                            err);
}

int resolver_name_in(struct resolver *resolver, struct object *object, const char *path,
                     uint64_t address, struct code_location *location, struct error *err)
{
    const struct routine *routine = object ? object_routine_at(object, address) : NULL;
    if (routine) {
        *location = (struct code_location){routine->name, routine->file, routine->line, true};
        return 0;
    }
    if (object && object_is_stripped(object))
        strlist_add_once(&resolver->notes, "addresses are shown for names: %s is stripped", path);

    char name[NAME_MAX + sizeof "+0x" + 16];
    snprintf(name, sizeof name, "%.*s+0x%" PRIx64, NAME_MAX, basename(path), address);
    long number = keyset_add(&resolver->made_names, name, strlen(name));
    if (number < 0)
        return error_no_memory(err);
    *location = (struct code_location){.name = keyset_key(&resolver->made_names, number)};
    return 0;
}

void resolver_clear(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->object_count; i++)
        object_close(resolver->objects[i]);
    free(resolver->objects);
    keyset_clear(&resolver->paths);
    keyset_clear(&resolver->made_names);
    strlist_clear(&resolver->notes);
    *resolver = (struct resolver){0};
}
