#include "sampling/spaces.h"

#include "base/keyed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mapping {
    uint64_t start, size;
    struct site first;
};

/* A later mapping hides the earlier ones under it. */
struct space {
    struct mapping *mappings;
    size_t count;
};

static struct space *space_of(struct spaces *spaces, pid_t pid)
{
    return KEYED_ELEMENT(&spaces->pids, pid, spaces->items, spaces->count);
}

static const struct space *known_space(const struct spaces *spaces, pid_t pid)
{
    long number = keyset_find(&spaces->pids, &pid, sizeof pid);
    return number >= 0 ? &spaces->items[number] : NULL;
}

long spaces_file(struct spaces *spaces, const char *path)
{
    return keyset_add(&spaces->files, path, strlen(path));
}

static void add_mapping(struct space *space, struct mapping mapping)
{
    size_t kept = 0;
    for (const struct mapping *old = space->mappings; old < space->mappings + space->count; old++)
        if (old->start < mapping.start || old->start + old->size > mapping.start + mapping.size)
            space->mappings[kept++] = *old;
    space->count = kept;
    if (ARRAY_APPEND(space->mappings, space->count))
        space->mappings[kept] = mapping;
}

void spaces_map(struct spaces *spaces, pid_t pid, uint64_t start, uint64_t size, uint64_t offset,
                const char *path)
{
    struct space *space = space_of(spaces, pid);
    long file = spaces_file(spaces, path);
    if (space && file >= 0)
        add_mapping(space, (struct mapping){start, size, {file, offset}});
}

void spaces_read(struct spaces *spaces, pid_t pid)
{
    char path[64], *line = NULL, *at;
    size_t capacity = 0;
    snprintf(path, sizeof path, "/proc/%d/maps", (int)pid);
    FILE *in = fopen(path, "re");
    if (!in)
        return;
    /* start-end rwxp offset device inode path */
    while (getline(&line, &capacity, in) > 0) {
        line[strcspn(line, "\n")] = '\0';
        uint64_t start = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
        if (strlen(at) < strlen(" rwxp") || at[strlen(" rw")] != 'x')
            continue;
        uint64_t offset = strtoull(at + strlen(" rwxp"), &at, 16);
        at += strspn(at, " ");
        for (int field = 0; field < 2; field++) {
            at += strcspn(at, " ");
            at += strspn(at, " ");
        }
        spaces_map(spaces, pid, start, end - start, offset, *at ? at : "//anon");
    }
    free(line);
    fclose(in);
}

void spaces_fork(struct spaces *spaces, pid_t parent, pid_t child)
{
    spaces_forget(spaces, child);
    struct space *copy = space_of(spaces, child);
    const struct space *original = known_space(spaces, parent);
    for (size_t i = 0; copy && original && i < original->count; i++)
        if (ARRAY_APPEND(copy->mappings, copy->count))
            copy->mappings[copy->count - 1] = original->mappings[i];
}

void spaces_forget(struct spaces *spaces, pid_t pid)
{
    struct space *space = space_of(spaces, pid);
    if (!space)
        return;
    free(space->mappings);
    *space = (struct space){0};
}

bool spaces_find(const struct spaces *spaces, pid_t pid, uint64_t address, struct site *site)
{
    const struct space *space = known_space(spaces, pid);
    for (size_t i = space ? space->count : 0; i-- > 0;) {
        const struct mapping *mapping = &space->mappings[i];
        if (address - mapping->start < mapping->size) {
            *site = mapping->first;
            site->offset += address - mapping->start;
            return true;
        }
    }
    return false;
}

void spaces_clear(struct spaces *spaces)
{
    for (size_t i = 0; i < spaces->count; i++)
        free(spaces->items[i].mappings);
    free(spaces->items);
    keyset_clear(&spaces->files);
    keyset_clear(&spaces->pids);
    *spaces = (struct spaces){0};
}
