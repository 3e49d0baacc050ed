#include "launch/executable.h"

#include "launch/capture.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define READ_AT(file, object, at)                                                                  \
    (pread(file, &(object), sizeof(object), (off_t)(at)) == sizeof(object))

/* The segment of that type, or the PT_LOAD that holds `address`: 1, 0 for none, -1 if no ELF. */
static int find_segment(int file, unsigned type, ElfW(Addr) address, ElfW(Phdr) * segment)
{
    ElfW(Ehdr) header;
    if (!READ_AT(file, header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phentsize != sizeof *segment)
        return -1;
    for (size_t i = 0; i < header.e_phnum; i++) {
        if (!READ_AT(file, *segment, header.e_phoff + i * sizeof *segment))
            return -1;
        if (segment->p_type == type &&
            (type != PT_LOAD || address - segment->p_vaddr < segment->p_filesz))
            return 1;
    }
    return 0;
}

bool executable_is_static(const char *path)
{
    ElfW(Phdr) segment;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_static = find_segment(file, PT_INTERP, 0, &segment) == 0;
    close(file);
    return is_static;
}

/* Finds the next dynamic entry with that tag, from the offset `*at` on. */
static bool next_entry(int file, ElfW(Off) * at, long tag, ElfW(Dyn) * entry)
{
    while (READ_AT(file, *entry, *at) && entry->d_tag != DT_NULL) {
        *at += sizeof *entry;
        if (entry->d_tag == tag)
            return true;
    }
    return false;
}

void executable_list_needed(const char *path, struct strlist *names)
{
    ElfW(Phdr) dynamic, load;
    ElfW(Dyn) table, needed;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    bool found = find_segment(file, PT_DYNAMIC, 0, &dynamic) > 0 &&
                 next_entry(file, &(ElfW(Off)){dynamic.p_offset}, DT_STRTAB, &table) &&
                 find_segment(file, PT_LOAD, table.d_un.d_ptr, &load) > 0;
    while (found && next_entry(file, &dynamic.p_offset, DT_NEEDED, &needed)) {
        char name[PATH_MAX] = "";
        ElfW(Off) strings = table.d_un.d_ptr - load.p_vaddr + load.p_offset;
        if (pread(file, name, sizeof name - 1, (off_t)(strings + needed.d_un.d_val)) > 0)
            strlist_add(names, name);
    }
    close(file);
}

/* "\tlibm.so.6 => /lib/libm.so.6 (0x7f00)", or without the first name */
static void read_ldd_line(struct strlist *paths, const char *line)
{
    const char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
    const char *path = arrow ? arrow + strlen(" => ") : line + strspn(line, "\t ");
    if (address && address > path && strncmp(address, "(0x", 3) == 0 &&
        (arrow || strchr(path, '/')))
        strlist_addf(paths, "%.*s", (int)(address - 1 - path), path);
}

int executable_list_loaded(struct strlist *paths, const char *program, struct error *err)
{
    struct strlist lines = {0};
    int status = capture_lines(&lines, (char *[]){"ldd", "--", (char *)program, NULL}, err);
    for (size_t i = 0; i < lines.count; i++)
        read_ldd_line(paths, lines.items[i]);
    strlist_clear(&lines);
    return paths->failed ? error_no_memory(err) : status;
}
