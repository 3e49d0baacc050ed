#include "symbols/loaded.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct object_query {
    uintptr_t pointer, bias;
    char *path, *build; /* either may be NULL */
};

void loaded_format_build(char build[static BUILD_SIZE], const unsigned char *bytes, size_t count)
{
    *build = '\0';
    for (size_t i = 0; i < count && 2 * i + 2 < BUILD_SIZE; i++)
        snprintf(build + 2 * i, sizeof "ff", "%02x", bytes[i]);
}

static void read_build(const struct dl_phdr_info *info, const ElfW(Phdr) * notes, char *build)
{
    const unsigned char *start = (const void *)(info->dlpi_addr + notes->p_vaddr);
    size_t slack = notes->p_align == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(start + at);
        size_t content = (at + sizeof *note + note->n_namesz + slack) & ~slack;
        at = (content + note->n_descsz + slack) & ~slack;
        if (at <= notes->p_memsz && note->n_type == NT_GNU_BUILD_ID &&
            note->n_namesz == sizeof "GNU" && memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            loaded_format_build(build, start + content, note->n_descsz);
    }
}

static bool holds(const struct dl_phdr_info *info, uintptr_t pointer)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            pointer - (info->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

static int check_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct object_query *query = context;
    if (!holds(info, query->pointer))
        return 0;
    query->bias = info->dlpi_addr;
    if (query->path)
        snprintf(query->path, PATH_MAX, "%s", info->dlpi_name);
    for (int i = 0; query->build && i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_NOTE)
            read_build(info, &info->dlpi_phdr[i], query->build);
    return 1;
}

/* True if the line of /proc/self/maps is that of the file at `pointer`. */
static bool take_path(char *line, uintptr_t pointer, char path[static PATH_MAX])
{
    static const char mark[] = " (deleted)";
    char *rest, *found = strchr(line, '/');
    uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
    if (!found || pointer < start || pointer >= end)
        return false;
    size_t length = strlen(found);
    if (length > strlen(mark) && strcmp(found + length - strlen(mark), mark) == 0)
        length -= strlen(mark);
    snprintf(path, PATH_MAX, "%.*s", (int)length, found);
    return true;
}

/* Without stdio: the caller may be inside the program's own malloc(), or have little stack. */
static bool path_from_kernel(uintptr_t pointer, char path[static PATH_MAX])
{
    enum { ROOM = 4 * PATH_MAX };
    char *text = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int maps = text == MAP_FAILED ? -1 : open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    bool found = false;
    size_t kept = 0;
    for (ssize_t got; maps >= 0 && !found && (got = read(maps, text + kept, ROOM - kept)) > 0;) {
        char *line = text, *end = text + kept + got;
        for (char *stop; !found && (stop = memchr(line, '\n', end - line)); line = stop + 1) {
            *stop = '\0';
            found = take_path(line, pointer, path);
        }
        memmove(text, line, kept = end - line);
    }
    if (maps >= 0)
        close(maps);
    if (text != MAP_FAILED)
        munmap(text, ROOM);
    return found;
}

/* The program stays where it is, so the first thread to learn its path keeps it for all. */
static bool path_of_program(uintptr_t pointer, char path[static PATH_MAX])
{
    static char kept[PATH_MAX];
    static atomic_bool claimed, known;
    if (known)
        return snprintf(path, PATH_MAX, "%s", kept);
    if (!path_from_kernel(pointer, path))
        return false;
    if (!atomic_exchange(&claimed, true)) {
        snprintf(kept, sizeof kept, "%s", path);
        known = true;
    }
    return true;
}

bool loaded_locate(const void *pointer, char path[static PATH_MAX], uint64_t *address)
{
    int saved_errno = errno;
    struct object_query query = {.pointer = (uintptr_t)pointer, .path = path};
    /* The loader has no name for the program, and a relative one is wrong after a chdir(). */
    bool found =
        dl_iterate_phdr(check_object, &query) &&
        (path[0] == '/' || (path[0] ? path_from_kernel : path_of_program)(query.pointer, path));
    *address = query.pointer - query.bias;
    errno = saved_errno;
    return found;
}

void loaded_build(const void *pointer, char build[static BUILD_SIZE])
{
    *build = '\0';
    dl_iterate_phdr(check_object,
                    &(struct object_query){.pointer = (uintptr_t)pointer, .build = build});
}

/* The program is the first object. Its segments are in order, with the read-only ones first. */
static int find_constants(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct loaded_range *range = context;
    for (int i = 0; i < info->dlpi_phnum && !*info->dlpi_name; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD)
            continue;
        if (segment->p_flags & PF_W)
            break;
        /* Something else may be mapped into a gap. */
        if (start - (range->start + range->size) >= (uintptr_t)getpagesize() || !range->start)
            range->start = start;
        range->size = start + segment->p_memsz - range->start;
    }
    return 1;
}

struct loaded_range loaded_constants(void)
{
    struct loaded_range range = {0};
    dl_iterate_phdr(find_constants, &range);
    return range;
}

struct text_search {
    uintptr_t pointer;
    const char *text;
    bool found;
};

static int search_constants(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct text_search *search = context;
    if (!holds(info, search->pointer))
        return 0;
    for (int i = 0; i < info->dlpi_phnum && !search->found; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        search->found = segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
                        memmem((const void *)(info->dlpi_addr + segment->p_vaddr),
                               segment->p_filesz, search->text, strlen(search->text));
    }
    return 1;
}

bool loaded_has_text(const void *pointer, const char *text)
{
    struct text_search search = {(uintptr_t)pointer, text};
    dl_iterate_phdr(search_constants, &search);
    return search.found;
}

struct import {
    const char *symbol;
    uintptr_t own;
};

static bool has_dynamic_string(const struct dl_phdr_info *info, const ElfW(Dyn) * entry,
                               const char *text)
{
    uintptr_t strings = 0;
    size_t size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        strings = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : strings;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
    }
    /* The loader has turned the offset into an address, except in the vDSO. */
    return strings && holds(info, strings) &&
           memmem((const void *)strings, size, text, strlen(text) + 1);
}

static int find_import(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    const struct import *import = context;
    for (int i = 0; i < info->dlpi_phnum && !holds(info, import->own); i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return has_dynamic_string(
                info, (const void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr), import->symbol);
    return 0;
}

bool loaded_imports(const char *symbol, const void *own)
{
    return dl_iterate_phdr(find_import, &(struct import){symbol, (uintptr_t)own});
}
