#include "sampling/probes/estimating.h"

#include "sampling/source.h"

enum { STACK_BYTES = 32 << 10, BUFFER_BYTES = 8 << 20 };

static long target_at(const struct choice *choice, struct site site)
{
    if ((size_t)site.file >= choice->module_count)
        return -1;
    struct object *object = choice->modules[site.file].object;
    uint64_t address;
    const struct routine *routine = object_address_of_offset(object, site.offset, &address)
                                        ? object_routine_at(object, address)
                                        : NULL;
    return routine ? choice_find(choice, site.file, routine->address) : -1;
}

static void on_sample(void *context, const struct sample *sample)
{
    struct estimating *estimating = context;
    struct family *family = estimating->family;
    struct family_thread *member = family_member(family, sample->task.tid);
    struct site frames[STACKS_MOST_FRAMES];
    if (!member)
        return;
    size_t count = stacks_walk(&estimating->stacks, &estimating->feed->spaces, sample, frames,
                               STACKS_MOST_FRAMES);
    for (int32_t path = family->root; count-- > 0;) {
        long target = target_at(family->choice, frames[count]);
        if (target < 0)
            continue;
        path = family_path(family, path, target);
        family_count(family, member, path, 0, ESTIMATING_MICROSECONDS * UINT64_C(1000),
                     ROW_NO_CALLS);
    }
}

const struct feed_listener ESTIMATING_LISTENER = {on_sample, family_on_birth, family_on_death,
                                                  family_on_exec};

int estimating_open(struct feed *feed, pid_t pid, struct error *err)
{
    struct source source;
    source_clock(&source, ESTIMATING_MICROSECONDS);
    feed->whole_state = true;
    feed->stack_bytes = STACK_BYTES;
    if (source_open(&source, feed, pid, 0, err) < 0)
        return error_context(err, "cannot sample");
    return rings_map(&feed->rings, BUFFER_BYTES, err);
}
