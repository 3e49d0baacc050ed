#include "intercept/openmp/objects.h"

#include "base/array.h"

#include <string.h>

bool objects_holds(const struct loaded_object *object, const void *address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - (object->bias + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

/* The loader has turned the offsets into addresses, unless the section is read-only. */
static const void *table_at(const struct loaded_object *object, uintptr_t place)
{
    const void *table = (const void *)place;
    return !place || objects_holds(object, table) ? table : (const void *)(object->bias + place);
}

static void read_dynamic_section(struct loaded_object *object, const ElfW(Dyn) * entry)
{
    uintptr_t values[DT_NUM] = {0};
    for (; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
            values[entry->d_tag] = entry->d_un.d_val;
    object->strings = table_at(object, values[DT_STRTAB]);
    object->strings_size = values[DT_STRSZ];
    object->symbols = table_at(object, values[DT_SYMTAB]);
    object->relocations[0] = table_at(object, values[DT_JMPREL]);
    object->relocation_counts[0] =
        values[DT_PLTREL] == DT_RELA ? values[DT_PLTRELSZ] / sizeof(ElfW(Rela)) : 0;
    object->relocations[1] = table_at(object, values[DT_RELA]);
    object->relocation_counts[1] = values[DT_RELASZ] / sizeof(ElfW(Rela));
}

struct tour {
    object_visitor *visit;
    void *context;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *argument)
{
    const struct tour *tour = argument;
    struct loaded_object object = {info->dlpi_name, info->dlpi_addr, info->dlpi_phdr,
                                   info->dlpi_phnum};
    (void)size;
    for (size_t i = 0; i < object.segment_count; i++)
        if (object.segments[i].p_type == PT_DYNAMIC)
            read_dynamic_section(&object, (const void *)(object.bias + object.segments[i].p_vaddr));
    return tour->visit(&object, tour->context);
}

bool objects_visit(object_visitor *visit, void *context)
{
    return dl_iterate_phdr(visit_object, &(struct tour){visit, context});
}

bool objects_visit_imports(const struct loaded_object *object, import_visitor *visit, void *context)
{
    for (size_t table = 0; table < ARRAY_LENGTH(object->relocations); table++) {
        for (size_t i = 0; i < object->relocation_counts[table]; i++) {
            const ElfW(Rela) *relocation = &object->relocations[table][i];
            size_t number = ELF64_R_SYM(relocation->r_info);
            if (!number || object->symbols[number].st_shndx != SHN_UNDEF)
                continue;
            const void *target;
            memcpy(&target, (const void *)(object->bias + relocation->r_offset), sizeof target);
            if (visit(object->strings + object->symbols[number].st_name, target, context))
                return true;
        }
    }
    return false;
}

struct search {
    const void *address;
    struct loaded_object *found;
};

static bool take_holder(const struct loaded_object *object, void *context)
{
    const struct search *search = context;
    if (!objects_holds(object, search->address))
        return false;
    *search->found = *object;
    return true;
}

bool objects_find(const void *address, struct loaded_object *found)
{
    return objects_visit(take_holder, &(struct search){address, found});
}

bool objects_names(const struct loaded_object *object, const char *name)
{
    return object->strings && memmem(object->strings, object->strings_size, name, strlen(name) + 1);
}
