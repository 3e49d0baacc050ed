#include "sampling/probes/goroutines.h"

#include "base/keyed.h"

#include <stdlib.h>

/* DWARF's numbers of the registers in Go's calling convention. */
#ifdef __aarch64__
enum { FIRST_ARGUMENT = 0, CURRENT_GOROUTINE = 28 };
#else
enum { FIRST_ARGUMENT = 0, CURRENT_GOROUTINE = 14 };
#endif

/* Above every stack pointer, so none of them ends the call. */
#define MOVED UINT64_MAX

struct family_thread *goroutine_at(struct goroutines *all, const struct family_thread *thread,
                                   const struct sample *sample)
{
    uint64_t key[] = {thread->process, sample->state.registers[CURRENT_GOROUTINE]};
    struct family_thread *goroutine = KEYED_ELEMENT(&all->keys, key, all->items, all->count);
    if (goroutine && !goroutine->depth)
        *goroutine =
            (struct family_thread){thread->task, .process = thread->process, .place = thread->place,
                                   .calls = goroutine->calls, .is_goroutine = true};
    return goroutine;
}

void goroutines_note_move(struct goroutines *all, const struct family_thread *thread,
                          const struct sample *sample)
{
    uint64_t key[] = {thread->process, sample->state.registers[FIRST_ARGUMENT]};
    long number = keyset_find(&all->keys, key, sizeof key);
    for (size_t i = 0; number >= 0 && i < all->items[number].depth; i++)
        all->items[number].calls[i].stack_pointer = MOVED;
}

void goroutine_return(struct family *family, struct family_thread *goroutine, size_t target,
                      uint64_t time)
{
    size_t depth = goroutine->depth;
    while (depth && (goroutine->calls[depth - 1].stack_pointer != MOVED ||
                     goroutine->calls[depth - 1].target != target))
        depth--;
    while (depth && goroutine->depth >= depth)
        family_leave(family, goroutine, time);
}

void goroutines_end(struct goroutines *all, struct family *family, pid_t pid, uint64_t time)
{
    for (size_t i = 0; i < all->count; i++)
        if (!pid || all->items[i].task.pid == pid)
            family_unwind(family, &all->items[i], MOVED, time);
}

void goroutines_clear(struct goroutines *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->items[i].calls);
    free(all->items);
    keyset_clear(&all->keys);
}
