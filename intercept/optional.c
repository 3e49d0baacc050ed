/*
 * Clears the weak references that the loader has bound to this library for want of any other
 * definition. It reads the loader's tables itself, since dlopen() would run constructors early.
 */
#include "intercept/optional.h"

#include "pin/preload/interpose.h"

#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The linker's names for this library's first byte, and the end of its code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

RUNS_EARLY static bool is_our_code(uintptr_t address)
{
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
}

RUNS_EARLY static const ElfW(Phdr) *
    segment_at(const struct dl_phdr_info *object, unsigned type, uintptr_t at)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == type &&
            (!at || at - object->dlpi_addr - segment->p_vaddr < segment->p_memsz))
            return segment;
    }
    return NULL;
}

RUNS_EARLY static uintptr_t dynamic_value(const struct dl_phdr_info *object, long tag)
{
    const ElfW(Phdr) *segment = segment_at(object, PT_DYNAMIC, 0);
    const ElfW(Dyn) *entry = segment ? (void *)(object->dlpi_addr + segment->p_vaddr) : NULL;
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader has made these addresses absolute, unless the section is read-only. */
RUNS_EARLY static const void *dynamic_table(const struct dl_phdr_info *object, long tag)
{
    uintptr_t value = dynamic_value(object, tag);
    return (void *)(!value || segment_at(object, PT_LOAD, value) ? value
                                                                 : object->dlpi_addr + value);
}

RUNS_EARLY static size_t count_symbols(const struct dl_phdr_info *object)
{
    const uint32_t *plain = dynamic_table(object, DT_HASH),
                   *gnu = dynamic_table(object, DT_GNU_HASH);
    if (plain || !gnu)
        return plain ? plain[1] : 0;
    /* The last symbol ends the chain that starts last. */
    uint32_t bucket_count = gnu[0], first = gnu[1], last = 0;
    const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(gnu + 4) + gnu[2]);
    for (size_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    while (last && !(buckets[bucket_count + last - first] & 1))
        last++;
    return last + 1;
}

RUNS_EARLY static int defines(struct dl_phdr_info *object, size_t size, void *name)
{
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    (void)size;
    for (size_t i = count_symbols(object); i-- > 0;)
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0 &&
            !is_our_code(object->dlpi_addr + symbols[i].st_value))
            return 1;
    return 0;
}

RUNS_EARLY static void clear(const struct dl_phdr_info *object, uintptr_t slot)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = slot & -page_size;
    const ElfW(Phdr) *sealed = segment_at(object, PT_GNU_RELRO, slot);
    /* The loader leaves that segment's last, partial page writable. */
    bool is_sealed =
        sealed && page + page_size <= object->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
    if (is_sealed && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) < 0)
        return;
    *(uintptr_t *)slot = 0;
    if (is_sealed)
        mprotect((void *)page, page_size, PROT_READ);
}

/* libTAU asks by weak symbols which wrappers are loaded. */
RUNS_EARLY static bool is_meant_for_us(const char *name)
{
    return strcmp(name, "__gmon_start__") == 0 ||
           strncmp(name, "profiler_", strlen("profiler_")) == 0;
}

RUNS_EARLY static int clear_in_object_at(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    if (!segment_at(object, PT_LOAD, (uintptr_t)address))
        return 0;
    const ElfW(Rela) *relocations = dynamic_table(object, DT_RELA);
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    size_t count = dynamic_value(object, DT_RELASZ) / sizeof *relocations;
    for (size_t i = dynamic_value(object, DT_RELACOUNT); i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF)
            continue;
        uintptr_t slot = object->dlpi_addr + relocations[i].r_offset;
        const ElfW(Phdr) *segment = segment_at(object, PT_LOAD, slot);
        const char *name = names + symbol->st_name;
        if (segment && segment->p_flags & PF_W && slot % sizeof slot == 0 &&
            is_our_code(*(uintptr_t *)slot) && !is_meant_for_us(name) &&
            !dl_iterate_phdr(defines, (void *)name))
            clear(object, slot);
    }
    return 1;
}

/*
 * The start-up code of each program, library and plug-in calls __gmon_start__(), if there is one,
 * before its constructors. Ours passes the caller's address on to the next library that has this
 * file, by a second name.
 */
INTERPOSED void profiler_clear_weak_references(void *address);
INTERPOSED void entry___gmon_start__(void);
OPTIONAL_ENTRY(__gmon_start__);

RUNS_EARLY static void clear_and_pass_on(void *address)
{
    static void (*next)(void *);
    static bool has_searched;
    int saved_errno = errno;
    dl_iterate_phdr(clear_in_object_at, address);
    if (!has_searched && !(next = dlsym(RTLD_NEXT, "profiler_clear_weak_references")))
        dlerror();
    has_searched = true;
    if (next)
        next(address);
    errno = saved_errno;
}

RUNS_EARLY void profiler_clear_weak_references(void *address)
{
    clear_and_pass_on(address);
}

RUNS_EARLY void entry___gmon_start__(void)
{
    clear_and_pass_on(__builtin_return_address(0));
}
