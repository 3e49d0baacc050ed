/* The regions of the process. */
#include "runtime/core/arena.h"
#include "runtime/core/lock.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/tag.h"
#include "symbols/loaded.h"

enum { FIRST_SLOT_COUNT = 64 };

struct slot {
    uintptr_t hash; /* of the name; or a function's address */
    struct region *region;
};

static struct {
    struct arena arena;
    struct slot *slots;
    size_t slot_count, count;
} registry;

static struct slot *next_slot(uintptr_t hash, size_t probe)
{
    return &registry.slots[(tag_mix(0, hash) + probe) & (registry.slot_count - 1)];
}

static void insert(struct slot entry)
{
    size_t probe = 0;
    while (next_slot(entry.hash, probe)->region)
        probe++;
    *next_slot(entry.hash, probe) = entry;
}

static bool make_room(void)
{
    if (2 * registry.count < registry.slot_count)
        return true;
    size_t old_count = registry.slot_count, count = old_count ? 2 * old_count : FIRST_SLOT_COUNT;
    struct slot *old = registry.slots,
                *slots = arena_allocate(&registry.arena, count * sizeof *old);
    if (!slots)
        return false;
    registry.slots = slots;
    registry.slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].region)
            insert(old[i]);
    arena_discard(old, old_count * sizeof *old);
    return true;
}

static const char *append(char **end, const char *text)
{
    char *copy = *end;
    *end = stpcpy(copy, text) + 1;
    return copy;
}

/* A region without a key gets its own address as one. */
static struct region *add(uintptr_t hash, struct region model)
{
    size_t size = strlen(model.name) + strlen(model.file) + strlen(model.label) + 3;
    struct region *region = arena_allocate(&registry.arena, sizeof *region + size);
    if (!region)
        return NULL;
    char *end = (char *)(region + 1);
    *region = model;
    region->key = model.key ? model.key : (uintptr_t)region;
    region->name = append(&end, model.name);
    region->file = append(&end, model.file);
    region->label = append(&end, model.label);
    insert((struct slot){hash, region});
    registry.count++;
    return region;
}

static struct region *find_or_add_named(struct region model)
{
    uintptr_t hash = tag_key(model.name, strlen(model.name)) ^ model.address;
    model.key = model.kind == LIVE_MARKER ? hash : 0;
    model.reads_shared = model.kind == LIVE_MARKER;
    for (size_t probe = 0; next_slot(hash, probe)->region; probe++) {
        struct slot *slot = next_slot(hash, probe);
        if (slot->hash != hash || slot->region->kind != model.kind)
            continue;
        if (strcmp(slot->region->name, model.name) == 0 && slot->region->address == model.address &&
            (!model.address || (strcmp(slot->region->file, model.file) == 0 &&
                                strcmp(slot->region->label, model.label) == 0)))
            return slot->region;
        model.key = 0;
    }
    return add(hash, model);
}

static struct region *named(struct region model)
{
    if (!lock_take())
        return NULL;
    model.file = model.file ? model.file : "";
    model.label = model.label ? model.label : "";
    struct region *region = make_room() ? find_or_add_named(model) : NULL;
    lock_release();
    return region;
}

struct region *corescope_region(enum live_kind kind, const char *name, const char *file, int line,
                                const char *label)
{
    return named(
        (struct region){.kind = kind, .name = name, .file = file, .line = line, .label = label});
}

struct region *corescope_region_at(enum live_kind kind, const char *name, const struct region *code)
{
    return code ? named((struct region){.kind = kind,
                                        .name = name,
                                        .file = code->file,
                                        .address = code->address,
                                        .label = code->label})
                : NULL;
}

/* Needs the lock. The text stays as it is if memory is short. */
static bool replace_text(const char **text, const char *wanted)
{
    char *copy = wanted && strcmp(*text, wanted) != 0
                     ? arena_allocate(&registry.arena, strlen(wanted) + 1)
                     : NULL;
    if (copy)
        __atomic_store_n(text, memcpy(copy, wanted, strlen(wanted) + 1), __ATOMIC_RELEASE);
    return copy;
}

void corescope_rename(struct region *region, const char *name, const char *label)
{
    bool is_recorded = process_lock();
    if (!is_recorded && !lock_take())
        return;
    bool is_renamed = make_room() && replace_text(&region->name, name);
    if (is_renamed) {
        insert((struct slot){tag_key(name, strlen(name)), region});
        registry.count++;
    }
    if ((replace_text(&region->label, label) || is_renamed) && is_recorded)
        record_renaming(region);
    lock_release();
}

static struct region *find_or_add_function(const void *address)
{
    uintptr_t key = (uintptr_t)address;
    for (size_t probe = 0; next_slot(key, probe)->region; probe++)
        if (next_slot(key, probe)->region->key == key)
            return next_slot(key, probe)->region;
    static char path[PATH_MAX];
    char build[BUILD_SIZE];
    loaded_build(address, build);
    struct region model = {.key = key, .kind = LIVE_CODE, .name = "", .file = path, .label = build};
    if (!loaded_locate(address, path, &model.address))
        model.file = "";
    return add(key, model);
}

struct region *corescope_function(const void *address)
{
    if (!lock_take())
        return NULL;
    struct region *region = make_room() ? find_or_add_function(address) : NULL;
    lock_release();
    return region;
}

void corescope_forget_unloaded(const void *leaving)
{
    if (!lock_take())
        return;
    static char path[PATH_MAX];
    uint64_t address;
    bool is_leaving = leaving && loaded_locate(leaving, path, &address);
    uintptr_t bias = is_leaving ? (uintptr_t)leaving - address : 0;
    for (size_t i = 0; i < registry.slot_count; i++) {
        struct region *region = registry.slots[i].region;
        if (region && region->kind == LIVE_CODE && region->key == registry.slots[i].hash &&
            (is_leaving ? region->key - region->address == bias
                        : !loaded_locate((const void *)region->key, path, &address)))
            region->key = (uintptr_t)region;
    }
    lock_release();
}
