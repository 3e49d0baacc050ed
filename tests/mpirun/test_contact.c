/* A receiver on the loopback interface, and what ranks send to it. */
#include "mpirun/gather/receiver.h"
#include "mpirun/gather/sender.h"
#include "tests/support/unit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct link {
    struct strlist stores;
    struct receiver receiver;
    struct contact contact;
};

static void link_open(struct link *link, const char *name)
{
    struct error err;
    link->stores = (struct strlist){0};
    strlist_add(&link->stores, unit_path(name));
    ck_assert_int_eq(receiver_open(&link->receiver, &link->stores, 4, false, &err), 0);
    contact_take(&link->contact);
    ck_assert_int_eq(receiver_start(&link->receiver, &err), 0);
}

static void link_close(struct link *link)
{
    receiver_close(&link->receiver);
    strlist_clear(&link->stores);
}

START_TEST(a_confirmed_result_is_stored_whole)
{
    enum { SIZE = 3 << 20 };
    static char data[SIZE];
    struct link link;
    struct error err;
    struct stat status;
    link_open(&link, "whole");
    ck_assert_int_eq(send_result(&link.contact, &(struct folder_slot){3, 2, "b"}, data, SIZE, &err),
                     0);
    ck_assert_int_eq(stat(unit_path("whole/host-2.b/rank-3.run"), &status), 0);
    ck_assert_int_eq(status.st_size, SIZE);
    link_close(&link);
}
END_TEST

START_TEST(the_first_failure_stands)
{
    struct link link;
    struct error err;
    link_open(&link, "failures");
    ck_assert_int_eq(send_failure(&link.contact, 2, 43, "first", &err), 0);
    ck_assert_int_eq(send_failure(&link.contact, 0, 1, "second", &err), 0);
    link_close(&link);
    ck_assert_int_eq(link.receiver.first_failure, 43);
    ck_assert_str_eq(link.receiver.first_cause.message, "first");
    ck_assert_int_eq(link.receiver.results, 0);
}
END_TEST

START_TEST(what_is_not_from_the_job_is_dropped)
{
    struct link link;
    struct error err;
    link_open(&link, "strangers");
    ck_assert_int_eq(send_result(&link.contact, &(struct folder_slot){4}, "x", 1, &err), -1);
    link.contact.secret[0] = 'x';
    ck_assert_int_eq(send_result(&link.contact, &(struct folder_slot){0}, "x", 1, &err), -1);
    ck_assert_int_eq(send_failure(&link.contact, 0, 9, "", &err), -1);
    link_close(&link);
    ck_assert_int_eq(link.receiver.first_failure, 0);
    ck_assert_int_eq(access(unit_path("strangers"), F_OK), -1);
}
END_TEST

static int call(const struct contact *contact, const void *words, size_t size)
{
    struct sockaddr_in peer = {AF_INET, htons(contact->port), contact->addresses[0]};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(connection, (struct sockaddr *)&peer, sizeof peer), 0);
    ck_assert_int_eq(send(connection, words, size, 0), size);
    return connection;
}

/* They are more than the receiver has room for, and stay open until the rank has its answer. */
START_TEST(callers_that_fall_silent_hold_nothing_up)
{
    enum { STRANGERS = 200 };
    int connections[STRANGERS + 1];
    struct link link;
    struct error err;
    link_open(&link, "silent");
    struct message stalled = {.slot.rank = 1, .size = 100};
    memcpy(stalled.secret, link.contact.secret, sizeof stalled.secret);
    connections[STRANGERS] = call(&link.contact, &stalled, sizeof stalled);
    for (int i = 0; i < STRANGERS; i++)
        connections[i] = call(&link.contact, "GET /\r\n", 7);
    ck_assert_int_eq(send_result(&link.contact, &(struct folder_slot){0}, "x", 1, &err), 0);
    link_close(&link);
    ck_assert_int_eq(link.receiver.results, 1);
    for (int i = 0; i <= STRANGERS; i++)
        close(connections[i]);
}
END_TEST

START_TEST(what_the_folder_cannot_take_goes_to_a_spare)
{
    struct link link = {0};
    struct error err;
    strlist_add(&link.stores, unit_path("missing/folder"));
    strlist_add(&link.stores, unit_path("spare"));
    ck_assert_int_eq(receiver_open(&link.receiver, &link.stores, 1, false, &err), 0);
    contact_take(&link.contact);
    ck_assert_int_eq(receiver_start(&link.receiver, &err), 0);
    ck_assert_int_eq(send_result(&link.contact, &(struct folder_slot){0, 0, "a"}, "x", 1, &err), 0);
    link_close(&link);
    ck_assert_int_eq(access(unit_path("spare/host-0.a/rank-0.run"), F_OK), 0);
}
END_TEST

UNIT_SUITE("contact", callers_that_fall_silent_hold_nothing_up,
           what_the_folder_cannot_take_goes_to_a_spare, a_confirmed_result_is_stored_whole,
           the_first_failure_stands, what_is_not_from_the_job_is_dropped)
