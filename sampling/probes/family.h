/* The threads of a command and its descendants, and their call trees, as a result. */
#ifndef SAMPLING_PROBES_FAMILY_H
#define SAMPLING_PROBES_FAMILY_H

#include "result/result.h"
#include "sampling/feed.h"
#include "sampling/probes/choice.h"

struct open_call {
    int32_t path;
    size_t target;
    uint64_t stack_pointer, start;
    bool return_seen; /* a probe waits where it returns to */
    bool handed_over; /* it has jumped to another routine, which will return for it */
};

struct family_thread {
    struct task task;
    bool alive;
    uint64_t born;
    size_t process; /* numbers `ranks` */
    long place;     /* -1 until it has a row */
    struct open_call *calls;
    size_t depth;
    bool is_goroutine; /* see goroutines.h */
};

/* A process becomes a rank of the result with its first row. Each has the same rank number. */
struct family {
    const struct choice *choice;
    struct result *result;
    int node;
    int32_t machine, group, root;
    int32_t *regions; /* for each target */
    bool failed;      /* memory ran short */

    struct keyset tids; /* numbers `members` */
    struct family_thread *members;
    size_t member_count;
    long *ranks; /* -1 for none yet */
    size_t process_count;
    struct keyset rows; /* numbers `positions` */
    size_t *positions, position_count;
};

int family_start(struct family *family, const struct choice *choice, int node, pid_t first,
                 struct error *err);

/* NULL if the thread is not the command's, or has ended. Valid until a thread is added. */
struct family_thread *family_member(const struct family *family, pid_t tid);

/* The path of a call from `caller`, which may be `root`. */
int32_t family_path(struct family *family, int32_t caller, size_t target);

/* Adds to the member's row of that path. */
void family_count(struct family *family, struct family_thread *member, int32_t path, uint64_t calls,
                  uint64_t nanoseconds);

/* Ends the innermost open call. */
void family_leave(struct family *family, struct family_thread *member, uint64_t time);

/* Ends the open calls whose stack pointer at entry was at most `limit`. */
void family_unwind(struct family *family, struct family_thread *member, uint64_t limit,
                   uint64_t time);

/* For a feed_listener, whose context starts with a pointer to the family. */
void family_on_birth(void *context, struct task task, struct task parent, uint64_t time);
void family_on_death(void *context, struct task task, uint64_t time);
void family_on_exec(void *context, struct task task, uint64_t time);

/* Ends the members that are still alive. */
void family_finish(struct family *family, uint64_t time);

void family_clear(struct family *family);

#endif
