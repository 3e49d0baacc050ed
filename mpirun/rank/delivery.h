/*
 * The way of a rank's counts to the front end. The rank's keeper opens and closes the delivery, and
 * the tool that it forks sends the result. If the tool is killed, the keeper stands in for it.
 */
#ifndef MPIRUN_RANK_DELIVERY_H
#define MPIRUN_RANK_DELIVERY_H

#include "mpirun/gather/contact.h"
#include "mpirun/rank/role.h"
#include "report/journal.h"

/* Starts zeroed. */
struct delivery {
    char records[PATH_MAX]; /* the folder for them; "" if there are to be none */
    struct strlist remarks; /* for the user; the caller prints and clears them */

    /* Private. */
    const struct contact *contact;
    struct folder_slot slot;
    struct strlist stores;
    bool is_shared; /* the front end sees the first store */
    bool is_of_many;
    struct journal timeline;
    bool *is_done; /* in memory that the keeper and the tool share */
};

/* It borrows the contact. Close the delivery even after a failure. */
int delivery_open(struct delivery *delivery, const struct mpirun_request *request,
                  const struct role *role, const struct rank_position *position,
                  const struct contact *contact, struct error *err);

/* Keeps the latest interval of the result's rank among the records, until the result is sent. */
void delivery_keep_interval(struct delivery *delivery, struct result *result);

/* Without a way to the front end, the result goes to its folder, or else to a local one. */
void delivery_send(struct delivery *delivery, const struct result *result);

bool delivery_is_done(const struct delivery *delivery);

/* Removes the folder for records if it is empty. */
void delivery_tidy_up(const struct delivery *delivery);

/* If the tool has sent nothing, and the front end cannot see the records, sends what they hold. */
void delivery_close(struct delivery *delivery);

#endif
