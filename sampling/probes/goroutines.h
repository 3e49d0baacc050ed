/*
 * The open calls of a Go program. They belong to a goroutine, which moves among the threads, and
 * whose stack Go moves as it grows. They are shown on the thread where the outermost one began.
 */
#ifndef SAMPLING_PROBES_GOROUTINES_H
#define SAMPLING_PROBES_GOROUTINES_H

#include "sampling/probes/family.h"

/* Starts zeroed. */
struct goroutines {
    struct keyset keys; /* a process and the address of Go's record; numbers `items` */
    struct family_thread *items;
    size_t count;
};

/* The goroutine in which a thread met a probe in Go's code. NULL if memory is short. */
struct family_thread *goroutine_at(struct goroutines *all, const struct family_thread *thread,
                                   const struct sample *sample);

/* For a probe at runtime.copystack: the stack pointers of that goroutine's open calls are void. */
void goroutines_note_move(struct goroutines *all, const struct family_thread *thread,
                          const struct sample *sample);

/* At a return from `target`: ends its innermost call, if that began before the stack moved. */
void goroutine_return(struct family *family, struct family_thread *goroutine, size_t target,
                      uint64_t time);

/* Ends the open calls in one process, or with 0 in all. */
void goroutines_end(struct goroutines *all, struct family *family, pid_t pid, uint64_t time);

void goroutines_clear(struct goroutines *all);

#endif
