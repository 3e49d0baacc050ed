/* Writes the file of samples (result/live/sample_format.h). */
#ifndef SAMPLING_STORE_H
#define SAMPLING_STORE_H

#include "base/error.h"
#include "result/live/sample_format.h"
#include "sampling/spaces.h"

/* Starts zeroed. Nothing in the file moves. */
struct store {
    struct samples_header *header;
    int fd;
    size_t allocated;
    int32_t thread_count, object_count;
    struct keyset keys; /* numbers `frames` */
    struct samples_frame **frames;
    size_t frame_count;
};

/* Creates and locks the file that belongs to a record. */
int store_create(struct store *store, const char *record, struct error *err);

/* The entry of a new thread, whose number is the former `thread_count`; NULL without room. */
struct samples_thread *store_add_thread(struct store *store);

/* NULL without room. */
struct samples_account *store_add_account(struct store *store, int32_t thread);

/* Counts a sample, whose frames come innermost first. False if there is no room for it. */
bool store_add_sample(struct store *store, const struct spaces *spaces, int32_t thread,
                      int32_t context, const struct site *frames, size_t count);

/* Appends a copy of `body`, which is what follows the entry's heading; NULL without room. */
void *store_append(struct store *store, enum samples_type type, const void *body, size_t size);

#define STORE_APPEND(store, type, whole)                                                           \
    store_append(store, type, &(whole).entry + 1, sizeof(whole) - sizeof((whole).entry))

/* Makes the files of `spaces` the store's objects, with the same numbers. False without room. */
bool store_add_objects(struct store *store, const struct spaces *spaces);

/* If the program has removed the file, this puts a copy beside the record. */
void store_restore(const struct store *store, const char *record);

/* Tells readers that the file is whole. */
void store_close(struct store *store);

#endif
