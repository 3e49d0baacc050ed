#ifndef TRACE_MESSAGE_H
#define TRACE_MESSAGE_H

#include <stdint.h>

/* A point-to-point message, as one of its two ends sees it. */
struct profiler_message {
    int32_t peer; /* in MPI_COMM_WORLD */
    int32_t tag;
    uint64_t bytes;
    uint64_t communicator; /* an identity that all its ranks agree on */
};

#endif
