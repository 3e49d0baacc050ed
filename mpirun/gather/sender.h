/* A rank's end of the contact. These succeed only if the front end has confirmed the message. */
#ifndef MPIRUN_GATHER_SENDER_H
#define MPIRUN_GATHER_SENDER_H

#include "mpirun/gather/contact.h"

int send_result(const struct contact *contact, const struct folder_slot *slot, const char *data,
                size_t size, struct error *err);

/* `status` is not 0. `cause` may be "". */
int send_failure(const struct contact *contact, long rank, int status, const char *cause,
                 struct error *err);

#endif
