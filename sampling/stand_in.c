#include "sampling/stand_in.h"

#include "base/clock.h"
#include "base/host.h"
#include "result/live/keys.h"
#include "result/tau/name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The start of the file, which is written again as it changes. The metadata follows. */
struct stand_in_image {
    struct live_header header;
    struct live_process process;
    _Alignas(8) char region[sizeof(struct live_region) + 32];
    char layout[sizeof(struct live_layout) + 2 * sizeof(uint64_t)];
    char node[sizeof(struct live_node) + 2 * sizeof(uint64_t)];
};

static void fill(struct stand_in_image *image, const struct roster *roster, pid_t pid)
{
    static const char ROOT[] = TAU_ROOT_NAME "\0\0TAU_UTILITY";
    _Static_assert(sizeof(struct live_region) + sizeof ROOT <= sizeof image->region, "no room");
    image->header = (struct live_header){.magic = LIVE_MAGIC,
                                         .format = LIVE_FORMAT,
                                         .rank = roster->rank,
                                         .used = sizeof *image,
                                         .started = clock_nanoseconds(CLOCK_REALTIME),
                                         .seconds_per_tick = 1.0 / NANOSECONDS_PER_SECOND,
                                         .pid = pid};
    host_name(image->header.host);
    image->process = (struct live_process){.entry = {LIVE_PROCESS, sizeof image->process},
                                           .run = roster->run,
                                           .context = roster->context,
                                           .is_descendant = roster->is_descendant,
                                           .exit_status = LIVE_NONE};
    struct live_region region = {{LIVE_REGION, sizeof image->region}, LIVE_TIMER};
    struct live_layout layout = {{LIVE_LAYOUT, sizeof image->layout}, .cpu = LIVE_NONE, .width = 1};
    struct live_node node = {{LIVE_NODE, sizeof image->node},
                             .parent = LIVE_NONE,
                             .flags = LIVE_ROOT,
                             .width = 1,
                             .calls = 1};
    memcpy(mempcpy(image->region, &region, sizeof region), ROOT, sizeof ROOT);
    memcpy(image->layout, &layout, sizeof layout);
    memcpy(image->node, &node, sizeof node);
}

static bool write_at(const struct stand_in *record, const void *bytes, size_t size, uint64_t at)
{
    errno = ENOSPC;
    return pwrite(record->fd, bytes, size, (off_t)at) == (ssize_t)size;
}

static bool add_pair(struct stand_in *record, const char *key, const char *value)
{
    size_t size = (sizeof(struct live_text) + strlen(key) + strlen(value) + 2 + 7) / 8 * 8;
    struct live_text *text = calloc(1, size);
    if (!text)
        return false;
    text->entry = (struct live_entry){LIVE_METADATA, (uint32_t)size};
    stpcpy(stpcpy(text->strings, key) + 1, value);
    bool written = write_at(record, text, size, record->image->header.used);
    record->image->header.used += size;
    free(text);
    return written;
}

static bool add_number(struct stand_in *record, const char *key, int number)
{
    char text[sizeof "-2147483648"];
    snprintf(text, sizeof text, "%d", number);
    return add_pair(record, key, text);
}

static bool write_all(struct stand_in *record, const struct strlist *metadata)
{
    const struct stand_in_image *image = record->image;
    bool written = add_number(record, "pid", (int)image->header.pid) &&
                   add_number(record, KEY_CONTEXT, image->process.context);
    for (size_t i = 0; written && i + 1 < metadata->count; i += 2)
        written = add_pair(record, metadata->items[i], metadata->items[i + 1]);
    return written && write_at(record, image, sizeof *image, 0);
}

int stand_in_create(struct stand_in *record, char path[static PATH_MAX], const char *folder,
                    struct roster *roster, pid_t pid, const struct strlist *metadata,
                    struct error *err)
{
    char host[HOST_NAME_SIZE];
    if (snprintf(path, PATH_MAX, "%s/" LIVE_NAME_START "%d-%llx" LIVE_SUFFIX, folder, roster->rank,
                 host_name(host), (int)pid,
                 (unsigned long long)clock_nanoseconds(CLOCK_REALTIME)) >= PATH_MAX)
        return error_system(err, ENAMETOOLONG, "cannot write in %s", folder);
    if ((record->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0)
        return error_system(err, errno, "cannot create %s", path);
    fcntl(record->fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    roster_sign(roster, path);
    if ((record->image = calloc(1, sizeof *record->image)))
        fill(record->image, roster, pid);
    if (record->image && write_all(record, metadata))
        return 0;
    error_format(err, errno, "cannot write %s", path);
    unlink(path);
    close(record->fd);
    free(record->image);
    record->image = NULL;
    return -1;
}

void stand_in_set_lifetime(struct stand_in *record, uint64_t nanoseconds)
{
    if (!record->image)
        return;
    memcpy(record->image->node + sizeof(struct live_node), &nanoseconds, sizeof nanoseconds);
    write_at(record, record->image, sizeof *record->image, 0);
}

void stand_in_close(struct stand_in *record, int exit_status)
{
    if (!record->image)
        return;
    record->image->header.finished = true;
    record->image->process.ending = LIVE_EXITED;
    record->image->process.exit_status = exit_status;
    write_at(record, record->image, sizeof *record->image, 0);
    close(record->fd);
    free(record->image);
    record->image = NULL;
}
