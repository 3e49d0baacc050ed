#include "topology/import/import.h"
#include "topology/import/release.h"

#include "base/array.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Numbers the objects that consecutive CPUs belong to. */
struct object_counter {
    hwloc_obj_t last;
    int count;
};

static int number(struct object_counter *numbering, hwloc_obj_t object)
{
    numbering->count += object != numbering->last;
    numbering->last = object;
    return numbering->count - 1;
}

static hwloc_obj_t ancestor(hwloc_obj_t pu, hwloc_obj_type_t type, hwloc_obj_t otherwise)
{
    for (hwloc_obj_t object = pu; object; object = object->parent)
        if (object->type == type)
            return object;
    return otherwise;
}

static hwloc_obj_t last_cache(hwloc_obj_t pu, hwloc_obj_t otherwise)
{
    hwloc_obj_t cache = otherwise;
    for (hwloc_obj_t object = pu; object; object = object->parent)
        if (hwloc_obj_type_is_dcache(object->type))
            cache = object;
    return cache;
}

/* hwloc attaches what it knows of the processor to the package, or else to the machine. */
static const char *inherited_info(hwloc_obj_t object, const char *name, const char *otherwise)
{
    for (; object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value && *value)
            return value;
    }
    return otherwise;
}

static int inherited_number(hwloc_obj_t object, const char *name)
{
    return (int)strtol(inherited_info(object, name, "0"), NULL, 0);
}

static void identify(struct topology *topology, hwloc_obj_t pu)
{
    struct cpu_identity *identity = &topology->identity;
    topology->cpu_name = inherited_info(pu, "CPUModel", "unknown");
    snprintf(identity->vendor, sizeof identity->vendor, "%s", inherited_info(pu, "CPUVendor", ""));
    identity->family = inherited_number(pu, "CPUFamilyNumber");
    identity->model = inherited_number(pu, "CPUModelNumber");
    identity->stepping = inherited_number(pu, "CPUStepping");
    identity->implementer = inherited_number(pu, "CPUImplementer");
    identity->part = inherited_number(pu, "CPUPart");
    identity->revision = inherited_number(pu, "CPURevision");
    topology->stepping = inherited_info(pu, "CPUStepping", inherited_info(pu, "CPURevision", NULL));
}

#if RELEASE_HAS_CORE_KINDS
static struct core_kind read_kind(hwloc_topology_t hwloc, unsigned index)
{
    struct core_kind kind = {0};
    struct hwloc_info_s *infos;
    unsigned count = 0;
    hwloc_cpukinds_get_info(hwloc, index, NULL, NULL, &count, &infos, 0);
    for (unsigned i = 0; i < count; i++) {
        if (strcmp(infos[i].name, "CoreType") == 0)
            kind.name = infos[i].value;
        else if (strcmp(infos[i].name, "FrequencyBaseMHz") == 0)
            kind.base_mhz = (int)strtol(infos[i].value, NULL, 10);
        else if (strcmp(infos[i].name, "FrequencyMaxMHz") == 0)
            kind.max_mhz = (int)strtol(infos[i].value, NULL, 10);
    }
    return kind;
}

static int import_kinds(struct topology *topology, struct error *err)
{
    int count = hwloc_cpukinds_get_nr(topology->hwloc, 0);
    if (count > 0)
        topology->base_mhz = read_kind(topology->hwloc, count - 1).base_mhz;
    for (int i = 0; count > 1 && i < count; i++)
        if (ARRAY_PUSH(topology->kinds, topology->kind_count, read_kind(topology->hwloc, i)) < 0)
            return error_no_memory(err);
    return 0;
}

static int kind_of(const struct topology *topology, hwloc_obj_t pu)
{
    return topology->kind_count ? hwloc_cpukinds_get_by_cpuset(topology->hwloc, pu->cpuset, 0) : -1;
}
#else
#define import_kinds(topology, err) 0
#define kind_of(topology, pu) (-1)
#endif

static void add_pin_list(hwloc_bitmap_t available, const char *text)
{
    SCOPED(cpulist_clear) struct cpulist list = {0};
    struct error ignored;
    if (text && cpulist_parse(&list, text, &ignored) == 0)
        for (size_t i = 0; i < list.count; i++)
            hwloc_bitmap_set(available, list.ids[i]);
}

static int find_available(const struct topology *topology, const struct topology_settings *settings,
                          hwloc_bitmap_t available, struct error *err)
{
    if (!topology->is_this_system || settings->ignores_cpuset)
        hwloc_bitmap_fill(available);
    else if (hwloc_get_cpubind(topology->hwloc, available, HWLOC_CPUBIND_PROCESS) < 0 &&
             hwloc_get_cpubind(topology->hwloc, available, HWLOC_CPUBIND_THREAD) < 0)
        return error_system(err, errno, "cannot read the affinity mask");
    add_pin_list(available, settings->pin_list);
    hwloc_bitmap_and(available, available, hwloc_topology_get_allowed_cpuset(topology->hwloc));
    return 0;
}

static int add_cpus(struct topology *topology, hwloc_obj_t pu, hwloc_const_bitmap_t available,
                    struct error *err)
{
    struct object_counter cores = {0}, dies = {0}, sockets = {0}, llcs = {0};
    hwloc_topology_t hwloc = topology->hwloc;
    for (; pu; pu = pu->next_cousin) {
        struct cpu *cpu = ARRAY_APPEND(topology->cpus, topology->cpu_count);
        if (!cpu)
            return error_no_memory(err);
        hwloc_obj_t socket = ancestor(pu, HWLOC_OBJ_PACKAGE, hwloc_get_root_obj(hwloc));
        *cpu = (struct cpu){
            .id = (int)pu->os_index,
            .core = number(&cores, ancestor(pu, HWLOC_OBJ_CORE, pu)),
            .die = number(&dies, ancestor(pu, HWLOC_OBJ_DIE, socket)),
            .socket = number(&sockets, socket),
            .llc = number(&llcs, last_cache(pu, socket)),
            .numa = -1,
            .kind = kind_of(topology, pu),
            .available = hwloc_bitmap_isset(available, pu->os_index),
        };
    }
    return 0;
}

static int add_offline(struct topology *topology, struct error *err)
{
    hwloc_obj_t root = hwloc_get_root_obj(topology->hwloc);
    for (int id = hwloc_bitmap_first(root->complete_cpuset); id >= 0 && id < CPULIST_LIMIT;
         id = hwloc_bitmap_next(root->complete_cpuset, id))
        if (!hwloc_bitmap_isset(root->cpuset, id) && cpulist_add(&topology->offline, id, err) < 0)
            return -1;
    /* lstopo leaves out what a cpuset forbids. Only the cgroup's name tells that from offline. */
    topology->restricted = !topology->is_this_system && topology->offline.count &&
                           strcmp(inherited_info(root, "LinuxCgroup", "/"), "/") != 0;
    return 0;
}

int import_cpus(struct topology *topology, const struct topology_settings *settings,
                struct error *err)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, 0);
    hwloc_bitmap_t available = hwloc_bitmap_alloc();
    if (!available)
        return error_no_memory(err);
    topology->is_this_system = hwloc_topology_is_thissystem(topology->hwloc);
    identify(topology, first);
    bool failed = find_available(topology, settings, available, err) < 0 ||
                  import_kinds(topology, err) < 0 ||
                  add_cpus(topology, first, available, err) < 0 || add_offline(topology, err) < 0;
    hwloc_bitmap_free(available);
    return failed ? -1 : 0;
}

int import_cpus_of(hwloc_obj_t object, struct cpulist *cpus, struct error *err)
{
    while (!hwloc_obj_type_is_normal(object->type))
        object = object->parent;
    if (object->type == HWLOC_OBJ_PU)
        return cpulist_add(cpus, (int)object->os_index, err);
    for (hwloc_obj_t child = object->first_child; child; child = child->next_sibling)
        if (import_cpus_of(child, cpus, err) < 0)
            return -1;
    return 0;
}
