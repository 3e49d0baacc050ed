/* What MPI_Init() has settled for all wrappers, which have no other way to it. See actions.h. */
#include "intercept/mpi/actions.h"

bool tracking_messages, synchronising, calls_overlap;
const struct message_listener *tracer;
pthread_mutex_t calls_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
