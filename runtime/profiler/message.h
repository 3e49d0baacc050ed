/* MPI's messages, on their way from the wrappers to a trace. */
#ifndef RUNTIME_PROFILER_MESSAGE_H
#define RUNTIME_PROFILER_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

/* A point-to-point message, as one of its two ends sees it. */
struct profiler_message {
    int32_t peer; /* in MPI_COMM_WORLD */
    int32_t tag;
    uint64_t bytes;
    uint64_t communicator; /* an identity that all its ranks agree on */
};

struct message_listener {
    void (*world)(int rank, int size);
    /* `members` are world ranks. */
    void (*communicator)(uint64_t identity, const int32_t *members, int count);
    /* Ignores a message whose peer is negative. */
    void (*message)(const struct profiler_message *message, bool sent);
};

#endif
