#include "sampling/spaces.h"

#include "base/clock.h"
#include "base/keyed.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static long add_file(struct spaces *spaces, const char *path, const char *build)
{
    char key[PATH_MAX + BUILD_SIZE];
    int length = snprintf(key, sizeof key, "%.*s%c%s", PATH_MAX - 1, path, '\0', build);
    return keyset_add(&spaces->files, key, (size_t)length);
}

const char *spaces_build(const struct spaces *spaces, int64_t file)
{
    const char *path = keyset_key(&spaces->files, file);
    return path + strlen(path) + 1;
}

/* Memory that a program has filled with code gets one of these names. */
static bool is_file(const char *path)
{
    static const char *const made_up[] = {"//", "/dev/zero", "/anon_hugepage", "/memfd:", "/SYSV"};
    for (size_t i = 0; i < ARRAY_LENGTH(made_up); i++)
        if (strncmp(path, made_up[i], strlen(made_up[i])) == 0)
            return false;
    return *path == '/';
}

/* A file may have been written over since, and a new one often gets the inode of the last. */
static bool is_same_file(const struct stat *status, const struct mapped_code *code)
{
    uint64_t age = clock_nanoseconds(CLOCK_REALTIME) - (uint64_t)status->st_ctim.tv_nsec -
                   (uint64_t)status->st_ctim.tv_sec * NANOSECONDS_PER_SECOND;
    /* An overlay file system adds high bits of its own. */
    return (uint32_t)status->st_ino == (uint32_t)code->inode &&
           (!code->time || age > clock_nanoseconds(CLOCK_MONOTONIC) - code->time);
}

/* Leaves `build` alone unless the file at `path` is that of `code`, which may be NULL for any. */
static void read_build(const char *path, const struct mapped_code *code, char *build)
{
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (!code || (fstat(fd, &status) == 0 && is_same_file(&status, code)))
        loaded_file_build(fd, build);
    close(fd);
}

long spaces_file(struct spaces *spaces, const char *path)
{
    char build[BUILD_SIZE] = "";
    if (is_file(path))
        read_build(path, NULL, build);
    return add_file(spaces, path, build);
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

void spaces_map(struct spaces *spaces, pid_t pid, struct mapped_code code)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", code.path);
    loaded_strip_deleted(path);
    if (!*code.build && is_file(path)) {
        memcpy(code.build, BUILD_GONE, sizeof BUILD_GONE);
        read_build(path, &code, code.build);
    }
    struct space *space = space_of(spaces, pid);
    long file = add_file(spaces, path, is_file(path) ? code.build : "");
    if (space && file >= 0)
        add_mapping(space, (struct mapping){code.start, code.size, {file, code.offset}});
}

void spaces_read(struct spaces *spaces, pid_t pid, const char *folder)
{
    char path[PATH_MAX], program[PATH_MAX], *line = NULL, *at;
    size_t capacity = 0;
    snprintf(path, sizeof path, "%s/maps", folder);
    snprintf(program, sizeof program, "%s/exe", folder);
    FILE *in = fopen(path, "re");
    if (!in)
        return;
    /* start-end rwxp offset device inode path */
    while (getline(&line, &capacity, in) > 0) {
        line[strcspn(line, "\n")] = '\0';
        uint64_t start = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
        if (strlen(at) < strlen(" rwxp") || at[strlen(" rw")] != 'x')
            continue;
        struct mapped_code code = {start, end - start, strtoull(at + strlen(" rwxp"), &at, 16)};
        at += strspn(at, " ");
        code.inode = strtoull(at + strcspn(at, " "), &at, 10);
        at += strspn(at, " ");
        code.path = *at ? at : "//anon";
        /* The kernel keeps a program that has been replaced. */
        if (loaded_strip_deleted(at))
            read_build(program, &code, code.build);
        spaces_map(spaces, pid, code);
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
