#include "symbols/debugging.h"

#include "base/keyed.h"
#include "base/text.h"
#include "symbols/origin.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct compilation_range {
    uint64_t start, end;
    size_t compilation;
};

static bool is_from_same_build(Dwfl_Module *module, int fd)
{
    const unsigned char *wanted;
    const void *found;
    GElf_Addr ignored;
    int size = dwfl_module_build_id(module, &wanted, &ignored);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    bool same =
        size > 0 && dwelf_elf_gnu_build_id(elf, &found) == size && memcmp(wanted, found, size) == 0;
    elf_end(elf);
    return same;
}

/* libdw's standard search would go on to ask a debuginfod server. */
int debugging_find_file(Dwfl_Module *module, void **user_data, const char *module_name,
                        Dwarf_Addr base, const char *path, const char *link, GElf_Word link_crc,
                        char **found_path)
{
    static const char *const folders[] = {"", ".debug/"};
    int fd = dwfl_build_id_find_debuginfo(module, user_data, module_name, base, path, link,
                                          link_crc, found_path);
    for (size_t i = 0; fd < 0 && path && link && i < ARRAY_LENGTH(folders); i++) {
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s%s%s", (int)(basename(path) - path), path,
                 folders[i], link);
        fd = open(candidate, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd >= 0 && !is_from_same_build(module, fd)) {
            close(fd);
            fd = -1;
        }
    }
    return fd;
}

static int compare_ranges(const void *left, const void *right)
{
    const struct compilation_range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static bool has_entries(Elf *elf)
{
    size_t names;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section));) {
        const char *name = gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS
                               ? elf_strptr(elf, names, header.sh_name)
                               : NULL;
        if (name && (strcmp(name, ".debug_info") == 0 || strcmp(name, ".zdebug_info") == 0))
            return true;
    }
    return false;
}

static void open_separate(struct debugging *debugging, Elf *elf)
{
    void **user_data;
    GElf_Word crc = 0;
    char *found = NULL;
    const char *known = NULL;
    const char *path =
        dwfl_module_info(debugging->module, &user_data, NULL, NULL, NULL, NULL, NULL, &known);
    const char *link = dwelf_elf_gnu_debuglink(elf, &crc);
    /* A second search would leak what libdw has kept of the first, for the symbols. */
    int fd =
        known ? open(known, O_RDONLY | O_CLOEXEC)
              : debugging_find_file(debugging->module, user_data, path, 0, path, link, crc, &found);
    free(found);
    debugging->separate_fd = fd;
    if (fd >= 0 && !(debugging->separate = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL)))
        close(fd);
}

/* dwfl_module_getdwarf() would leave no moment at which to prepare a separate file's sections. */
Dwarf *debugging_open(struct debugging *debugging)
{
    if (debugging->opened)
        return debugging->dwarf;
    debugging->opened = true;
    GElf_Addr bias;
    Elf *elf = dwfl_module_getelf(debugging->module, &bias);
    if (!has_entries(elf))
        open_separate(debugging, elf);
    elf = debugging->separate ? debugging->separate : elf;
    compressed_prepare(&debugging->expanded, elf);
    return debugging->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
}

/* Clang writes no address index, which libdw's own look-up needs; so one is made here. */
void debugging_load(struct debugging *debugging)
{
    if (debugging->loaded)
        return;
    debugging->loaded = true;
    Dwarf_Addr base, start, end;
    Dwarf *dwarf = debugging_open(debugging);
    Dwarf_Die die;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        struct compilation *compilation =
            ARRAY_APPEND(debugging->compilations, debugging->compilation_count);
        if (!compilation)
            break;
        compilation->die = die;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
            /* The linker moves the code that it dropped to address 0. */
            struct compilation_range range = {start, end, debugging->compilation_count - 1};
            if (start)
                ARRAY_PUSH(debugging->ranges, debugging->range_count, range);
        }
    }
    ARRAY_SORT(debugging->ranges, debugging->range_count, compare_ranges);
}

/* Without its .dwo file, a split compilation still has its lines. */
struct compilation *debugging_compilation(struct debugging *debugging, size_t number)
{
    struct compilation *compilation = &debugging->compilations[number];
    uint8_t type;
    Dwarf_Die split;
    if (!compilation->joined &&
        dwarf_cu_info(compilation->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.addr)
        compilation->die = split;
    compilation->joined = true;
    return compilation;
}

static int compare_address(const void *key, const void *element)
{
    const struct compilation_range *range = element;
    uint64_t address = *(const uint64_t *)key;
    return (address >= range->end) - (address < range->start);
}

struct compilation *debugging_compilation_at(struct debugging *debugging, uint64_t address)
{
    debugging_load(debugging);
    if (!debugging->ranges)
        return NULL;
    const struct compilation_range *range = bsearch(
        &address, debugging->ranges, debugging->range_count, sizeof *range, compare_address);
    return range ? debugging_compilation(debugging, range->compilation) : NULL;
}

const char *debugging_path(struct debugging *debugging, Dwarf_Die *compilation, const char *name)
{
    if (!name)
        return NULL;
    char joined[PATH_MAX];
    Dwarf_Attribute attribute;
    const char *folder =
        name[0] == '/'
            ? NULL
            : dwarf_formstring(dwarf_attr_integrate(compilation, DW_AT_comp_dir, &attribute));
    /* libdw has put the folder before the files in it, which shows only if that is relative. */
    if (folder && !(text_starts_with(name, folder) && name[strlen(folder)] == '/')) {
        snprintf(joined, sizeof joined, "%s/%s", folder, name);
        name = joined;
    }
    long number = keyset_add(&debugging->paths, name, strlen(name));
    return number < 0 ? NULL : keyset_key(&debugging->paths, number);
}

/* dwarf_decl_file() before elfutils 0.189 refuses file number 0, which DWARF 5 allows. */
static const char *place_of(struct debugging *debugging, Dwarf_Die *die, unsigned file_attribute,
                            unsigned line_attribute, int *line)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number, line_number;
    Dwarf_Die compilation;
    Dwarf_Files *files;
    *line = 0;
    if (dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &attribute), &number) != 0 ||
        !dwarf_cu_die(attribute.cu, &compilation, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&compilation, &files, NULL) != 0)
        return NULL;
    if (dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &attribute), &line_number) == 0 &&
        line_number <= INT_MAX)
        *line = (int)line_number;
    return debugging_path(debugging, &compilation, dwarf_filesrc(files, number, NULL, NULL));
}

const char *debugging_declaration(struct debugging *debugging, Dwarf_Die *die, int *line)
{
    return place_of(debugging, die, DW_AT_decl_file, DW_AT_decl_line, line);
}

const char *debugging_call_site(struct debugging *debugging, Dwarf_Die *die, int *line)
{
    return place_of(debugging, die, DW_AT_call_file, DW_AT_call_line, line);
}

const char *debugging_symbol(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    bool found = dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute) ||
                 dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &attribute);
    return found ? dwarf_formstring(&attribute) : NULL;
}

bool debugging_is_library(struct debugging *debugging, struct compilation *compilation,
                          const char *path)
{
    const void *key[] = {compilation, path};
    bool *known =
        KEYED_ELEMENT(&debugging->judged, key, debugging->is_library, debugging->judged_count);
    if (known && debugging->judged.added) {
        const char *name = compilation ? dwarf_diename(&compilation->die) : NULL;
        /* Code from link-time optimisation comes from "<artificial>". */
        *known = origin_is_library(
            path, name && *name != '<' ? debugging_path(debugging, &compilation->die, name) : NULL);
    }
    return known && *known;
}

bool debugging_is_fortran(Dwarf_Die *compilation)
{
    int language = dwarf_srclang(compilation);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

void debugging_clear(struct debugging *debugging)
{
    dwarf_end(debugging->dwarf);
    if (debugging->separate) {
        elf_end(debugging->separate);
        close(debugging->separate_fd);
    }
    expanded_sections_clear(&debugging->expanded);
    free(debugging->compilations);
    free(debugging->ranges);
    keyset_clear(&debugging->paths);
    keyset_clear(&debugging->judged);
    free(debugging->is_library);
}
