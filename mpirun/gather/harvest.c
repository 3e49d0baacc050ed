#include "mpirun/gather/harvest.h"

#include "base/array.h"
#include "base/output.h"
#include "mpirun/gather/raw.h"

#include <string.h>

struct roll *harvest_roll(struct harvest *harvest, size_t repeat)
{
    while (harvest->roll_count <= repeat)
        if (!ARRAY_APPEND(harvest->rolls, harvest->roll_count))
            return NULL;
    return &harvest->rolls[repeat];
}

static void pack_roll(const struct roll *roll, struct packed *packed)
{
    for (const struct rank_set *set = roll->sets; set < roll->sets + ROLL_KINDS; set++) {
        pack_count(packed, set->count);
        for (size_t i = 0; i < set->count; i++) {
            pack_count(packed, set->ranges[i].first);
            pack_count(packed, set->ranges[i].last);
        }
    }
}

/* Returns -1 if memory is short. */
static int merge_roll(struct roll *roll, struct unpacker *from)
{
    for (struct rank_set *set = roll->sets; set < roll->sets + ROLL_KINDS; set++)
        for (size_t count = unpack_count(from); count && !from->failed; count--) {
            int32_t first = (int32_t)unpack_count(from);
            if (rank_set_add(set, (struct rank_range){first, (int32_t)unpack_count(from)}) < 0)
                return -1;
        }
    return 0;
}

/* The file starts with a hash of the rest. A host of another byte order thus sees it as damaged. */
int harvest_save(const struct harvest *harvest, const char *path, struct error *err)
{
    SCOPED(packed_clear) struct packed packed = {0};
    struct output output;
    summary_pack(&harvest->summary, &packed);
    pack_count(&packed, harvest->roll_count);
    for (size_t i = 0; i < harvest->roll_count; i++)
        pack_roll(&harvest->rolls[i], &packed);
    for (size_t i = 0; i < harvest->damage.count; i++) {
        pack_count(&packed, strlen(harvest->damage.items[i]));
        pack_bytes(&packed, harvest->damage.items[i], strlen(harvest->damage.items[i]));
    }
    if (packed.failed)
        return error_no_memory(err);
    if (output_open(&output, path, err) < 0)
        return -1;
    fwrite(&(uint64_t){keyset_hash(packed.bytes, packed.size)}, sizeof(uint64_t), 1, output.stream);
    fwrite(packed.bytes, 1, packed.size, output.stream);
    return output_commit(&output, err);
}

static bool load(struct packed *packed, const char *path)
{
    char block[1 << 16];
    uint64_t hash;
    FILE *in = fopen(path, "re");
    if (!in)
        return false;
    bool has_hash = fread(&hash, sizeof hash, 1, in) == 1;
    for (size_t size; has_hash && (size = fread(block, 1, sizeof block, in)) > 0;)
        pack_bytes(packed, block, size);
    fclose(in);
    return packed->size && !packed->failed && hash == keyset_hash(packed->bytes, packed->size);
}

int harvest_merge_file(struct harvest *harvest, const char *path, struct error *err)
{
    SCOPED(packed_clear) struct packed packed = {0};
    if (!load(&packed, path))
        return 0;
    struct unpacker from = {packed.bytes, packed.bytes + packed.size};
    if (summary_merge_packed(&harvest->summary, &from, err) < 0)
        return error_context(err, "%s", path);
    for (size_t i = 0, count = unpack_count(&from); i < count && !from.failed; i++) {
        struct roll *roll = harvest_roll(harvest, i);
        if (!roll || merge_roll(roll, &from) < 0)
            return error_no_memory(err);
    }
    while (from.at < from.end && !from.failed && harvest->damage.count < RAW_NAMED_DAMAGES) {
        size_t size = unpack_count(&from);
        const char *text = unpack_bytes(&from, size);
        if (text)
            strlist_addf(&harvest->damage, "%.*s", (int)size, text);
    }
    return 1;
}

void harvest_clear(struct harvest *harvest)
{
    summary_clear(&harvest->summary);
    for (size_t i = 0; i < harvest->roll_count; i++)
        roll_clear(&harvest->rolls[i]);
    free(harvest->rolls);
    strlist_clear(&harvest->damage);
}
