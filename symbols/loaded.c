#include "symbols/loaded.h"

#include "base/keyset.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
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

static void read_build(const unsigned char *start, const ElfW(Phdr) * notes, char *build)
{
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

static void stamp_build(const struct stat *status, char *build)
{
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    snprintf(build, BUILD_SIZE, "%016" PRIx64, (uint64_t)keyset_hash(facts, sizeof facts));
}

void loaded_file_build(int fd, char build[static BUILD_SIZE])
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    uint64_t notes[512];
    struct stat status;
    *build = '\0';
    bool is_elf = pread(fd, &header, sizeof header, 0) == sizeof header &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    for (size_t i = 0; is_elf && i < header.e_phnum; i++) {
        if (pread(fd, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) !=
            sizeof segment)
            break;
        ssize_t got =
            segment.p_type == PT_NOTE ? pread(fd, notes, sizeof notes, (off_t)segment.p_offset) : 0;
        if (got <= 0)
            continue;
        segment.p_memsz = segment.p_memsz < (size_t)got ? segment.p_memsz : (size_t)got;
        read_build((const unsigned char *)notes, &segment, build);
    }
    if (!*build && fstat(fd, &status) == 0)
        stamp_build(&status, build);
}

bool loaded_strip_deleted(char *path)
{
    static const char mark[] = " (deleted)";
    size_t length = strlen(path);
    bool is_marked = length > strlen(mark) && strcmp(path + length - strlen(mark), mark) == 0;
    if (is_marked)
        path[length - strlen(mark)] = '\0';
    return is_marked;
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

/* True if the line of /proc/self/maps is that of the file at `pointer`. */
static bool take_path(char *line, uintptr_t pointer, char path[static PATH_MAX], bool *is_deleted)
{
    char *rest, *found = strchr(line, '/');
    uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
    if (!found || pointer < start || pointer >= end)
        return false;
    *is_deleted = loaded_strip_deleted(found);
    snprintf(path, PATH_MAX, "%s", found);
    return true;
}

/* Without stdio: the caller may be inside the program's own malloc(), or have little stack. */
static bool path_from_kernel(uintptr_t pointer, char path[static PATH_MAX], bool *is_deleted)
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
            found = take_path(line, pointer, path, is_deleted);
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
    if (!path_from_kernel(pointer, path, &(bool){0}))
        return false;
    if (!atomic_exchange(&claimed, true)) {
        snprintf(kept, sizeof kept, "%s", path);
        known = true;
    }
    return true;
}

/*
 * For an object without a build ID. Asking the kernel is slow, so the answers are kept until an
 * object is unloaded. The loader's lock guards them.
 */
static void stamp_loaded(const struct dl_phdr_info *info, uintptr_t pointer, char *build)
{
    enum { KEPT = 16 };
    static struct {
        const void *segments;
        unsigned long long unloads;
        char build[BUILD_SIZE];
    } kept[KEPT];
    static size_t next;
    static char path[PATH_MAX];
    size_t i = 0;
    while (i < KEPT && (kept[i].segments != info->dlpi_phdr || kept[i].unloads != info->dlpi_subs))
        i++;
    if (i == KEPT) {
        struct stat status;
        bool is_deleted = false;
        i = next++ % KEPT;
        kept[i] = (__typeof__(*kept)){info->dlpi_phdr, info->dlpi_subs};
        bool has_file = path_from_kernel(pointer, path, &is_deleted);
        if (has_file && (!is_deleted || !*info->dlpi_name) &&
            stat(is_deleted ? "/proc/self/exe" : path, &status) == 0)
            stamp_build(&status, kept[i].build);
        else if (has_file)
            memcpy(kept[i].build, BUILD_GONE, sizeof BUILD_GONE);
    }
    memcpy(build, kept[i].build, BUILD_SIZE);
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
            read_build((const void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr),
                       &info->dlpi_phdr[i], query->build);
    if (query->build && !*query->build)
        stamp_loaded(info, query->pointer, query->build);
    return 1;
}

bool loaded_locate(const void *pointer, char path[static PATH_MAX], uint64_t *address)
{
    int saved_errno = errno;
    struct object_query query = {.pointer = (uintptr_t)pointer, .path = path};
    /* The loader has no name for the program, and a relative one is wrong after a chdir(). */
    bool found = dl_iterate_phdr(check_object, &query) &&
                 (path[0] == '/' || (path[0] ? path_from_kernel(query.pointer, path, &(bool){0})
                                             : path_of_program(query.pointer, path)));
    *address = query.pointer - query.bias;
    errno = saved_errno;
    return found;
}

void loaded_build(const void *pointer, char build[static BUILD_SIZE])
{
    int saved_errno = errno;
    *build = '\0';
    dl_iterate_phdr(check_object,
                    &(struct object_query){.pointer = (uintptr_t)pointer, .build = build});
    errno = saved_errno;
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
