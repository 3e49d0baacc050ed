#include "sampling/store.h"

#include "base/array.h"
#include "sampling/stacks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GROWTH = 64 << 10, LARGEST = 64 << 20 };

/* The blocks are allocated first, since writing to a mapped hole on a full disk is fatal. */
static int grow(struct store *store)
{
    int failure = store->allocated == LARGEST
                      ? EFBIG
                      : posix_fallocate(store->fd, (off_t)store->allocated, GROWTH);
    store->allocated += failure ? 0 : GROWTH;
    return failure;
}

int store_create(struct store *store, const char *record, struct error *err)
{
    char path[PATH_MAX];
    if (!live_samples_path(path, record))
        return error_system(err, ENAMETOOLONG, "cannot write beside %s", record);
    store->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (store->fd < 0)
        return error_system(err, errno, "cannot create %s", path);
    flock(store->fd, LOCK_EX);
    int failure = grow(store);
    void *bytes = mmap(NULL, LARGEST, PROT_READ | PROT_WRITE, MAP_SHARED, store->fd, 0);
    if (failure || bytes == MAP_FAILED) {
        error_format(err, failure ? failure : errno, "cannot write %s", path);
        unlink(path);
        close(store->fd);
        return -1;
    }
    store->header = bytes;
    *store->header = (struct samples_header){SAMPLES_MAGIC, sizeof *store->header, getpid()};
    return 0;
}

void *store_append(struct store *store, enum samples_type type, const void *body, size_t size)
{
    size_t padded = (sizeof(struct live_entry) + size + 7) / 8 * 8, used = store->header->used;
    if (used + padded > store->allocated && grow(store) != 0)
        return NULL;
    struct live_entry *entry = (struct live_entry *)((char *)store->header + used);
    *entry = (struct live_entry){type, (uint32_t)padded};
    memcpy(entry + 1, body, size);
    __atomic_store_n(&store->header->used, used + padded, __ATOMIC_RELEASE);
    return entry;
}

struct samples_thread *store_add_thread(struct store *store)
{
    struct samples_thread blank = {.node = LIVE_NONE};
    struct samples_thread *thread = STORE_APPEND(store, SAMPLES_THREAD, blank);
    store->thread_count += thread != NULL;
    return thread;
}

struct samples_account *store_add_account(struct store *store, int32_t thread)
{
    struct samples_account blank = {.thread = thread};
    return STORE_APPEND(store, SAMPLES_ACCOUNT, blank);
}

/* Objects have the numbers that `spaces` gave them. */
bool store_add_objects(struct store *store, const struct spaces *spaces)
{
    for (; (size_t)store->object_count < spaces->files.count; store->object_count++) {
        const char *path = keyset_key(&spaces->files, store->object_count);
        size_t size = strlen(path) + strlen(spaces_build(spaces, store->object_count)) + 2;
        if (!store_append(store, SAMPLES_OBJECT, path, size))
            return false;
    }
    return true;
}

static int32_t frame_of(struct store *store, const struct samples_key *key)
{
    long number = keyset_find(&store->keys, key, sizeof *key);
    if (number >= 0)
        return (int32_t)number;
    struct samples_frame blank = {.key = *key};
    if (store->keys.count != store->frame_count || !ARRAY_APPEND(store->frames, store->frame_count))
        return LIVE_NONE;
    /* After a failure the counts differ, and no more frames are added. */
    store->frames[store->frame_count - 1] = STORE_APPEND(store, SAMPLES_FRAME, blank);
    return store->frames[store->frame_count - 1]
               ? (int32_t)keyset_add(&store->keys, key, sizeof *key)
               : LIVE_NONE;
}

bool store_add_sample(struct store *store, const struct spaces *spaces, int32_t thread,
                      int32_t context, const struct site *frames, size_t count)
{
    int32_t numbers[STACKS_MOST_FRAMES], caller = LIVE_NONE;
    if (!count || !store_add_objects(store, spaces))
        return false;
    for (size_t i = count; i-- > 0;) {
        struct samples_key key = {thread, context, caller, (int32_t)frames[i].file,
                                  frames[i].offset};
        if ((caller = numbers[i] = frame_of(store, &key)) == LIVE_NONE)
            return false;
    }
    for (size_t i = count; i-- > 0;)
        store->frames[numbers[i]]->samples++;
    return true;
}

void store_restore(const struct store *store, const char *record)
{
    char path[PATH_MAX], temporary[PATH_MAX + sizeof ".part"];
    struct stat own, found;
    if (!live_samples_path(path, record) || access(record, F_OK) < 0 ||
        (fstat(store->fd, &own) == 0 && stat(path, &found) == 0 && own.st_ino == found.st_ino))
        return;
    snprintf(temporary, sizeof temporary, "%s.part", path);
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return;
    bool written = write(fd, store->header, store->header->used) == (ssize_t)store->header->used;
    if (close(fd) < 0 || !written || rename(temporary, path) < 0)
        unlink(temporary);
}

void store_close(struct store *store)
{
    if (store->header) {
        munmap(store->header, LARGEST);
        close(store->fd);
    }
    free(store->frames);
    keyset_clear(&store->keys);
    *store = (struct store){0};
}
