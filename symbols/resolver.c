#include "symbols/resolver.h"

#include "base/keyed.h"
#include "symbols/loaded.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct object *open_build(struct resolver *resolver, const char *path, const char *build)
{
    struct error err, ignored;
    struct object *object = object_open(path, &err);
    if (object && (!*build || object_is_build(object, build)))
        return object;
    if (object)
        error_format(&err, 0, "%s was rebuilt after it was loaded", path);
    object_close(object);
    object = *build && resolver->running_program ? object_open(resolver->running_program, &ignored)
                                                 : NULL;
    if (object && object_is_build(object, build))
        return object;
    object_close(object);
    strlist_add_once(&resolver->notes, "addresses are shown for names: %s", err.message);
    return NULL;
}

struct object *resolver_build(struct resolver *resolver, const char *path, const char *build)
{
    char key[PATH_MAX + BUILD_SIZE];
    /* Code that was generated at run time has no file. */
    if (!*path)
        return NULL;
    snprintf(key, sizeof key, "%.*s %s", BUILD_SIZE - 1, build, path);
    struct object **slot =
        KEYED_TEXT(&resolver->paths, key, resolver->objects, resolver->object_count);
    if (resolver->paths.added)
        *slot = open_build(resolver, path, build);
    return slot ? *slot : NULL;
}

struct object *resolver_object(struct resolver *resolver, const char *path)
{
    return resolver_build(resolver, path, "");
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
