#include "runtime/plugin/pool.h"

#include "base/output.h"
#include "launch/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The holder of a lock may be stopped, and the program must still end. */
enum { PATIENCE_MILLISECONDS = 20000, LONGEST_PAUSE = 200 };

/* The bytes that are locked. */
enum { POOL_APPENDING, POOL_WRITING };

/* The parts follow it. What a killed program has left beyond `size` is overwritten. */
struct pool_heading {
    uint64_t size;    /* of the whole parts */
    uint64_t written; /* how much of that the result file has */
};

/* Where there are no locks, it does without. */
static bool try_lock(int fd, off_t byte, short type)
{
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

static bool pause_once(int *waited)
{
    int pause = *waited / 4 < LONGEST_PAUSE ? *waited / 4 + 1 : LONGEST_PAUSE;
    usleep((useconds_t)pause * 1000);
    errno = ETIMEDOUT;
    return (*waited += pause) < PATIENCE_MILLISECONDS;
}

bool pool_lock(int fd, off_t byte)
{
    for (int waited = 0; !try_lock(fd, byte, F_WRLCK);)
        if (!pause_once(&waited))
            return false;
    return true;
}

/* The next four return false with errno set. */
static bool put(int fd, const void *bytes, size_t size, size_t offset)
{
    for (ssize_t done; size; size -= done, offset += done, bytes = (const char *)bytes + done)
        if ((done = pwrite(fd, bytes, size, (off_t)offset)) < 0)
            return false;
    return true;
}

/* Adds the part, notes what is written, and gives the heading. Each may be 0. */
static bool update(int fd, const char *part, size_t size, uint64_t written,
                   struct pool_heading *heading)
{
    *heading = (struct pool_heading){0};
    if (!pool_lock(fd, POOL_APPENDING))
        return false;
    bool done = pread(fd, heading, sizeof *heading, 0) >= 0 &&
                put(fd, part, size, sizeof *heading + heading->size);
    heading->size += size;
    heading->written = written ? written : heading->written;
    done = done && ((!size && !written) || put(fd, heading, sizeof *heading, 0));
    try_lock(fd, POOL_APPENDING, F_UNLCK);
    return done;
}

static bool append(int fd, struct part_name name, const struct marker_file *totals,
                   struct pool_heading *heading)
{
    char *part = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&part, &size);
    if (out)
        parts_write(out, name, totals);
    bool done = out && fclose(out) == 0 && update(fd, part, size, 0, heading);
    free(part);
    return done;
}

/* Until this program may write the result file, or another has written it up to `needed`. */
static bool await_turn(int fd, uint64_t needed, struct pool_heading *heading)
{
    for (int waited = 0;;) {
        bool is_turn = try_lock(fd, POOL_WRITING, F_WRLCK);
        if (!update(fd, NULL, 0, 0, heading))
            return false;
        if (is_turn || heading->written >= needed)
            return true;
        if (!pause_once(&waited))
            return false;
    }
}

/* A shelf's sorter has no context. The runtime's lock is held meanwhile. */
static const char *result_name;

static enum shelf_item sort_result(const char *name)
{
    return strcmp(name, result_name) == 0 ? SHELF_RESULT : SHELF_OTHER;
}

static int shelve(const struct roster *roster, const char *result_file,
                  const struct marker_file *file, struct error *err)
{
    char results[PATH_MAX], path[2 * PATH_MAX];
    struct shelf shelf;
    result_name = basename(result_file);
    snprintf(results, sizeof results, "%.*s", (int)(result_name - result_file), result_file);
    if (shelf_open(&shelf, results, roster->folder, roster->run, sort_result, err) < 0)
        return -1;
    snprintf(path, sizeof path, "%s/%s%s", shelf.folder, shelf.prefix, result_name);
    int status = marker_file_write(file, *shelf.prefix ? path : result_file, err);
    shelf_close(&shelf);
    return status;
}

static int write_result(int fd, size_t size, const struct roster *roster, const char *result_file,
                        struct error *err)
{
    struct marker_file file = {0};
    char *parts = malloc(size);
    int status = !parts ? error_no_memory(err)
                 : pread(fd, parts, size, sizeof(struct pool_heading)) != (ssize_t)size
                     ? error_set(err, "cannot read the run's totals in %s", roster->folder)
                     : parts_merge(&file, parts, size, err);
    free(parts);
    if (status == 0)
        status = shelve(roster, result_file, &file, err);
    marker_file_clear(&file);
    return status;
}

int pool_add(const struct roster *roster, const char *result_file, struct part_name name,
             const struct marker_file *totals, struct error *err)
{
    if (!*roster->folder)
        return marker_file_write(totals, result_file, err);
    char path[PATH_MAX + 2 * RUN_ID_SIZE], run[RUN_ID_SIZE];
    int length =
        snprintf(path, sizeof path, "%s/%s", roster->folder, run_id_format(run, roster->run));
    /* The program may have cleaned its folder. */
    if (output_make_folder(path, err) < 0)
        return -1;
    snprintf(path + length, RUN_ID_SIZE, "/parts");
    struct pool_heading own, now;
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666), status = 0;
    if (fd < 0 || !append(fd, name, totals, &own) || !await_turn(fd, own.size, &now))
        status = error_system(err, errno, "cannot write %s", result_file);
    else if (now.written < own.size &&
             (status = write_result(fd, now.size, roster, result_file, err)) == 0)
        update(fd, NULL, 0, now.size, &own);
    if (fd >= 0)
        close(fd);
    return status;
}
