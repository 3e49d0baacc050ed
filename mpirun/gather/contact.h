/*
 * How ranks reach the front end: over TCP, as the launchers' own daemons do. A connection carries
 * one message, and the front end answers with one byte once it is safely stored.
 */
#ifndef MPIRUN_GATHER_CONTACT_H
#define MPIRUN_GATHER_CONTACT_H

#include "mpirun/gather/folder.h"

#include <netinet/in.h>
#include <stdint.h>

enum { CONTACT_SECRET_LENGTH = 32, CONTACT_ADDRESSES = 16 };

struct contact {
    char secret[CONTACT_SECRET_LENGTH + 1]; /* others on the network cannot add results */
    uint16_t port;
    struct in_addr addresses[CONTACT_ADDRESSES];
    size_t address_count; /* 0: the front end cannot be reached */
};

/* `size` bytes follow it: a run file, or with a status other than 0 any cause of that failure. */
struct message {
    char secret[CONTACT_SECRET_LENGTH];
    struct folder_slot slot;
    uint32_t status;
    uint64_t size;
};

/* Puts it into the environment, which other users cannot read as they can a command line. */
int contact_publish(const struct contact *contact, struct error *err);

/* Takes it out of the environment again. */
void contact_take(struct contact *contact);

#endif
