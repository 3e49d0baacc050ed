#include "sampling/stacks.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* The kernel's code for clock_gettime() and the like has no file, but is the same in all. */
static struct object *open_own_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
    int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    char path[64];
    struct error ignored;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    struct object *object = write(fd, image, size) > 0 ? object_open(path, &ignored) : NULL;
    close(fd);
    return object;
}

static struct object *object_of(struct stacks *stacks, const struct spaces *spaces, int64_t file)
{
    const char *path = keyset_key(&spaces->files, file);
    if (strcmp(path, "[vdso]") != 0)
        return resolver_build(&stacks->resolver, path, spaces_build(spaces, file));
    if (!stacks->vdso_tried)
        stacks->vdso = open_own_vdso();
    stacks->vdso_tried = true;
    return stacks->vdso;
}

size_t stacks_walk(struct stacks *stacks, struct spaces *spaces, const struct sample *sample,
                   struct site *frames, size_t capacity, enum stack_end *end)
{
    struct unwind_state state = sample->state;
    size_t count = 0;
    *end = STACK_BROKEN;
    while (spaces_find(spaces, sample->task.pid, state.pc - !state.interrupted, &frames[count])) {
        const struct site *site = &frames[count++];
        struct object *object = capacity > 1 ? object_of(stacks, spaces, site->file) : NULL;
        uint64_t address;
        bool has_caller = object && object_address_of_offset(object, site->offset, &address) &&
                          unwind_step(&stacks->unwinder, object, address, &state);
        if (state.is_outermost || count == capacity)
            *end = state.is_outermost ? STACK_WHOLE : STACK_AT_CAPACITY;
        if (!has_caller || count == capacity)
            break;
    }
    if (count)
        return count;
    frames[0] = (struct site){spaces_file(spaces, SPACES_UNKNOWN_FILE)};
    return frames[0].file >= 0;
}

void stacks_clear(struct stacks *stacks)
{
    unwinder_clear(&stacks->unwinder);
    resolver_clear(&stacks->resolver);
    object_close(stacks->vdso);
}
