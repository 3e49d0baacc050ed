#include "symbols/object_private.h"

#include "base/array.h"
#include "symbols/demangle.h"
#include "symbols/loaded.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Dwfl_Callbacks callbacks = {.find_debuginfo = debugging_find_file};

static int open_module(struct object *object, const char *path, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_system(err, errno, "cannot open %s", path);
    loaded_file_build(fd, object->build);
    object->path = strdup(path);
    object->session = dwfl_begin(&callbacks);
    /* At base 0, libdw's addresses are the file's own. On success it takes the descriptor. */
    if (object->path && object->session)
        object->module = dwfl_report_elf(object->session, path, path, fd, 0, true);
    if (!object->module)
        close(fd);
    else
        dwfl_report_end(object->session, NULL, NULL);

    GElf_Addr bias;
    GElf_Ehdr header;
    object->elf = object->module ? dwfl_module_getelf(object->module, &bias) : NULL;
    if (!gelf_getehdr(object->elf, &header) ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return error_set(err, "%s is not a program or shared library", path);
    object->debugging.module = object->module;
    return 0;
}

static int read_segments(struct object *object, struct error *err)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        GElf_Phdr *kept = ARRAY_APPEND(object->segments, object->segment_count);
        if (!kept)
            return error_no_memory(err);
        *kept = segment;
    }
    return 0;
}

static const GElf_Phdr *segment_at(const struct object *object, uint64_t address)
{
    for (size_t i = 0; i < object->segment_count; i++)
        if (address - object->segments[i].p_vaddr < object->segments[i].p_filesz)
            return &object->segments[i];
    return NULL;
}

static int compare_entries(const void *left, const void *right)
{
    const struct routine_entry *a = left, *b = right;
    if (a->routine.address != b->routine.address)
        return a->routine.address < b->routine.address ? -1 : 1;
    return a->preference != b->preference ? b->preference - a->preference
                                          : strcmp(a->routine.symbol, b->routine.symbol);
}

/* The name that a user would call: malloc before __libc_malloc, MPI_Send before PMPI_Send. */
static int preference_of(const GElf_Sym *symbol, const char *name)
{
    return 2 * (GELF_ST_BIND(symbol->st_info) != STB_LOCAL) + (name[0] != '_');
}

static void drop_aliases(struct object *object)
{
    size_t kept = 0;
    if (!object->entries)
        return;
    qsort(object->entries, object->entry_count, sizeof *object->entries, compare_entries);
    for (size_t i = 0; i < object->entry_count; i++)
        if (!kept ||
            object->entries[i].routine.address != object->entries[kept - 1].routine.address)
            object->entries[kept++] = object->entries[i];
    object->entry_count = kept;
}

static int add_stub(struct object *object, const char *symbol, uint64_t address, struct error *err)
{
    struct routine_entry *stub = ARRAY_APPEND(object->stubs, object->stub_count);
    if (!stub)
        return error_no_memory(err);
    stub->routine = (struct routine){.symbol = symbol, .address = address};
    return 0;
}

static void mark_resolvers(struct object *object, int symbol_count)
{
    for (int i = 1; i < symbol_count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        if (!dwfl_module_getsym_info(object->module, i, &symbol, &address, NULL, NULL, NULL) ||
            GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC)
            continue;
        long number = object_routine_number(object, address);
        if (number >= 0)
            object->entries[number].routine.is_resolver = true;
    }
}

/* Go's linker puts its code between two symbols. The rest of a program with cgo is C. */
static void mark_go(struct object *object, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < object->entry_count; i++) {
        struct routine *routine = &object->entries[i].routine;
        routine->go = routine->address >= start && routine->address < end;
        routine->fragment &= !routine->go;
    }
}

static int read_routines(struct object *object, struct error *err)
{
    object->stripped = true;
    uint64_t go_start = UINT64_MAX, go_end = 0;
    int count = dwfl_module_getsymtab(object->module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(object->module, i, &symbol, &address, NULL, NULL, NULL);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        if (symbol.st_shndx == SHN_UNDEF) {
            if (symbol.st_value && add_stub(object, name, symbol.st_value, err) < 0)
                return -1;
            continue;
        }
        if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL)
            object->stripped = false;
        if (strcmp(name, "runtime.text") == 0)
            go_start = address;
        if (strcmp(name, "runtime.etext") == 0)
            go_end = address;
        const GElf_Phdr *segment = segment_at(object, address);
        if (!segment || !symbol.st_size)
            continue;
        struct routine_entry *entry = ARRAY_APPEND(object->entries, object->entry_count);
        if (!entry)
            return error_no_memory(err);
        entry->preference = preference_of(&symbol, name);
        entry->routine = (struct routine){.symbol = name,
                                          .fragment = demangle_is_fragment(name),
                                          .address = address,
                                          .size = symbol.st_size,
                                          .offset = address - segment->p_vaddr + segment->p_offset};
    }
    drop_aliases(object);
    mark_resolvers(object, count);
    mark_go(object, go_start, go_end);
    return 0;
}

struct object *object_open(const char *path, struct error *err)
{
    struct object *object = calloc(1, sizeof *object);
    if (!object) {
        error_no_memory(err);
        return NULL;
    }
    if (open_module(object, path, err) < 0 || read_segments(object, err) < 0 ||
        read_routines(object, err) < 0) {
        object_close(object);
        return NULL;
    }
    return object;
}

void object_close(struct object *object)
{
    if (!object)
        return;
    for (size_t i = 0; i < object->entry_count; i++) {
        free(object->entries[i].demangled);
        inlined_calls_free(object->entries[i].inlined);
    }
    free(object->entries);
    for (size_t i = 0; i < object->inlined_name_count; i++)
        free(object->inlined_names[i]);
    free(object->inlined_names);
    keyset_clear(&object->inlined_symbols);
    for (size_t i = 0; i < object->stub_count; i++)
        free(object->stubs[i].demangled);
    free(object->stubs);
    free(object->segments);
    debugging_clear(&object->debugging);
    dwfl_end(object->session);
    free(object->path);
    free(object);
}

bool object_is_build(const struct object *object, const char *build)
{
    return strcmp(object->build, build) == 0;
}

bool object_is_stripped(const struct object *object)
{
    return object->stripped;
}

size_t object_routine_count(const struct object *object)
{
    return object->entry_count;
}

static int compare_address(const void *key, const void *element)
{
    const struct routine *routine = &((const struct routine_entry *)element)->routine;
    uint64_t address = *(const uint64_t *)key;
    return address < routine->address ? -1 : address - routine->address >= routine->size;
}

long object_routine_number(const struct object *object, uint64_t address)
{
    if (!object->entries)
        return -1;
    const struct routine_entry *entry =
        bsearch(&address, object->entries, object->entry_count, sizeof *entry, compare_address);
    return entry ? entry - object->entries : -1;
}

/* Gives each routine that holds code of this DWARF subprogram that entry. */
static void assign_subprogram(struct object *object, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        long number = object_routine_number(object, start);
        if (number >= 0 && !object->entries[number].routine.name)
            object->entries[number].die = *die;
    }
}

/* dwarf_getfuncs() would miss the methods of Rust's enumerations and of local unions. */
static void find_subprograms(struct object *object, Dwarf_Die *parent, int depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_SCOPE || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_declaration))
            continue;
        if (tag == DW_TAG_subprogram)
            assign_subprogram(object, &die);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
            tag == DW_TAG_module || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
            tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type)
            find_subprograms(object, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

/* The line of its first instruction, or of the inlined call that this belongs to. */
static void place_by_code(struct object *object, struct routine_entry *entry)
{
    struct routine *routine = &entry->routine;
    const char *file = NULL;
    int line;
    entry->inlined = inlined_calls_read(&entry->die);
    struct inlined_call *call = inlined_call_at(entry->inlined, NULL, routine->address);
    if (call)
        file = debugging_call_site(&object->debugging, &call->die, &line);
    if (file || object_line_at(object, routine->address, &file, &line)) {
        routine->file = file;
        routine->line = line;
    }
}

const struct routine *object_routine(struct object *object, size_t number)
{
    struct routine_entry *entry = &object->entries[number];
    struct routine *routine = &entry->routine;
    if (routine->name)
        return routine;
    struct compilation *compilation =
        debugging_compilation_at(&object->debugging, routine->address);
    if (compilation && !compilation->described) {
        compilation->described = true;
        find_subprograms(object, &compilation->die, 0);
    }
    const char *fortran_name = NULL;
    if (compilation && entry->die.addr) {
        routine->file = debugging_declaration(&object->debugging, &entry->die, &routine->line);
        if (debugging_is_fortran(&compilation->die))
            fortran_name = dwarf_diename(&entry->die);
    }
    entry->demangled = (routine->go ? demangle_go : demangle)(routine->symbol);
    routine->name = entry->demangled ? entry->demangled : routine->symbol;
    routine->fortran = fortran_name;
    if (routine->fortran && !strstr(routine->name, "::"))
        routine->name = fortran_name;
    /* GCC declares no place for a lambda or an OpenMP region, and Go declares no line. */
    if (!routine->file || !routine->line)
        place_by_code(object, entry);
    return routine;
}

const struct routine *object_bare_routine(const struct object *object, size_t number)
{
    return &object->entries[number].routine;
}

static const struct routine *stub_at(struct object *object, uint64_t address)
{
    for (size_t i = 0; i < object->stub_count; i++) {
        struct routine_entry *stub = &object->stubs[i];
        if (stub->routine.address != address)
            continue;
        if (!stub->demangled)
            stub->demangled = demangle(stub->routine.symbol);
        stub->routine.name = stub->demangled ? stub->demangled : stub->routine.symbol;
        return &stub->routine;
    }
    return NULL;
}

const struct routine *object_routine_at(struct object *object, uint64_t address)
{
    long number = object_routine_number(object, address);
    return number < 0 ? stub_at(object, address) : object_routine(object, number);
}

bool object_line_at(struct object *object, uint64_t address, const char **file, int *line)
{
    struct compilation *compilation = debugging_compilation_at(&object->debugging, address);
    Dwarf_Line *row = compilation ? dwarf_getsrc_die(&compilation->die, address) : NULL;
    if (!row || dwarf_lineno(row, line) != 0 || *line <= 0)
        return false;
    *file = debugging_path(&object->debugging, &compilation->die, dwarf_linesrc(row, NULL, NULL));
    return *file;
}

bool object_address_of_offset(const struct object *object, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const GElf_Phdr *segment = &object->segments[i];
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

const unsigned char *object_code(const struct object *object, uint64_t address, uint64_t size)
{
    size_t file_size;
    const char *bytes = elf_rawfile(object->elf, &file_size);
    const GElf_Phdr *segment = segment_at(object, address);
    if (!bytes || !segment)
        return NULL;
    uint64_t offset = address - segment->p_vaddr + segment->p_offset;
    return offset <= file_size && size <= file_size - offset ? (const unsigned char *)bytes + offset
                                                             : NULL;
}
