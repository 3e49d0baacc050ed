#include "runtime/core/record.h"

#include "base/output.h"
#include "runtime/core/arena.h"
#include "runtime/core/timebase.h"
#include "runtime/core/warn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Processors fetch cache lines in pairs. */
enum { WRITER_DISTANCE = 2 * CACHE_LINE, FIRST_CHUNK = 16384, LARGEST_STEP = 1 << 18 };
enum { INHERITED_METADATA = 128 };

/* What a forked child keeps. */
static struct {
    char folder[PATH_MAX];
    struct brief *brief;
    int rank;
    struct live_process process; /* as it begins */
    /* The first, which tell how the program was started and is measured. They stay mapped. */
    const struct live_text *metadata[INHERITED_METADATA];
    size_t metadata_count;
    uint32_t generation;
    struct arena overflow;
} origin;

struct chunk {
    const char *bytes;
    size_t size;
    struct chunk *next;
};

/* The file is mapped in chunks, which never move. */
static struct {
    char path[PATH_MAX];
    ino_t inode;
    bool is_removed; /* the chunks then live in memory, and the file is a copy */
    struct chunk *chunks, **last_chunk;
    struct live_header *header, unsaved_header;
    struct live_process *process, unsaved_process;
    char *next;
    size_t room, size;
    const void *last_writer;
    uint32_t counts[LIVE_TYPE_COUNT];
} file;

/* Passing the limit would bring SIGXFSZ. */
static bool may_grow_to(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) < 0 || size <= limit.rlim_cur;
}

/* Takes the blocks first: a write to a mapped hole on a full disk would raise SIGBUS. */
static int take_blocks(int fd, size_t size)
{
    int failure = may_grow_to(file.size + size) ? EINTR : EFBIG;
    while (failure == EINTR)
        failure = posix_fallocate(fd, (off_t)file.size, (off_t)size);
    return failure;
}

/* Without a descriptor, the chunk is plain memory. */
static int map_chunk(int fd, size_t needed)
{
    size_t size = file.size < LARGEST_STEP ? file.size : LARGEST_STEP;
    size = round_up(size > needed ? size : needed, (size_t)getpagesize());
    struct chunk *chunk = arena_allocate(&origin.overflow, sizeof *chunk);
    int failure = !chunk ? ENOMEM : fd < 0 ? 0 : take_blocks(fd, size);
    if (failure)
        return failure;
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_POPULATE | (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED), fd,
                       fd < 0 ? 0 : (off_t)file.size);
    if (bytes == MAP_FAILED)
        return errno;
    *chunk = (struct chunk){bytes, size};
    *(file.chunks ? file.last_chunk : &file.chunks) = chunk;
    file.last_chunk = &chunk->next;
    file.next = bytes;
    file.room = size;
    file.size += size;
    return 0;
}

static void advance(size_t size)
{
    file.next += size;
    file.room -= size;
    __atomic_store_n(&file.header->used, file.size - file.room, __ATOMIC_RELEASE);
}

static void pad(size_t size)
{
    if (size == 0)
        return;
    *(struct live_entry *)file.next = (struct live_entry){LIVE_PADDING, (uint32_t)size};
    advance(size);
}

static bool is_removed(void)
{
    struct stat status;
    if (!file.is_removed)
        file.is_removed = stat(file.path, &status) < 0 ? errno == ENOENT || errno == ENOTDIR
                                                       : status.st_ino != file.inode;
    return file.is_removed;
}

/* No descriptor is kept, since programs close those that they do not know. */
static void grow(size_t needed)
{
    pad(file.room);
    int fd = is_removed() ? -1 : open(file.path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    file.header->lost = fd < 0 && !file.is_removed ? errno : map_chunk(fd, needed);
    if (fd >= 0)
        close(fd);
    if (file.header->lost)
        warn_user("cannot extend %s: %s; new regions and threads are not recorded from here on",
                  file.path, strerror(file.header->lost));
}

static bool write_chunks(int fd)
{
    for (const struct chunk *chunk = file.chunks; chunk; chunk = chunk->next)
        if (write(fd, chunk->bytes, chunk->size) != (ssize_t)chunk->size)
            return false;
    return true;
}

void record_restore(void)
{
    static char temporary[PATH_MAX + sizeof ".part"];
    if (!file.size || !is_removed() || !may_grow_to(file.size))
        return;
    output_make_path(origin.folder);
    snprintf(temporary, sizeof temporary, "%s.part", file.path);
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return;
    bool written = write_chunks(fd);
    if (close(fd) < 0 || !written || rename(temporary, file.path) < 0)
        unlink(temporary);
}

static int create_file(const char *host)
{
    if (snprintf(file.path, sizeof file.path, "%s/" LIVE_NAME_START "%d-XXXXXX" LIVE_SUFFIX,
                 origin.folder, origin.rank, host, (int)getpid()) >= (int)sizeof file.path)
        return ENAMETOOLONG;
    int fd = mkostemps(file.path, strlen(LIVE_SUFFIX), O_CLOEXEC);
    if (fd < 0)
        return errno;
    struct stat status;
    /* The mapping holds the lock, which thus tells others that the process is alive. */
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    file.inode = fstat(fd, &status) == 0 ? status.st_ino : 0;
    int failure = map_chunk(fd, FIRST_CHUNK);
    close(fd);
    if (failure) {
        unlink(file.path);
        return failure;
    }
    file.header = (struct live_header *)file.next;
    file.header->format = LIVE_FORMAT;
    file.header->rank = origin.rank;
    file.header->pid = getpid();
    file.header->started = clock_nanoseconds(CLOCK_REALTIME);
    file.header->seconds_per_tick = timebase_seconds_per_tick();
    memcpy(file.header->host, host, sizeof file.header->host);
    file.process = (struct live_process *)(file.header + 1);
    *file.process = origin.process;
    advance(sizeof *file.header + sizeof *file.process);
    memcpy(file.header->magic, LIVE_MAGIC, sizeof LIVE_MAGIC);
    return 0;
}

static int begin(struct error *err)
{
    size_t inherited = origin.metadata_count;
    origin.metadata_count = 0;
    origin.generation++;
    int failure = create_file(origin.brief->host);
    /* The program may have removed the folder. */
    if (failure == ENOENT && output_make_path(origin.folder) == 0)
        failure = create_file(origin.brief->host);
    if (failure) {
        file.unsaved_header = (struct live_header){
            .rank = origin.rank, .seconds_per_tick = timebase_seconds_per_tick(), .lost = failure};
        file.header = &file.unsaved_header;
        file.process = &file.unsaved_process;
        origin.brief->lost = failure;
        return error_system(err, failure, "cannot make a record in %s", origin.folder);
    }
    __atomic_fetch_add(&origin.brief->record_count, 1, __ATOMIC_RELAXED);
    if (origin.brief->description)
        record_text(LIVE_DESCRIPTION, brief_description(origin.brief), "");
    for (size_t i = 0; i < inherited; i++) {
        const char *key = origin.metadata[i]->strings;
        record_text(LIVE_METADATA, key, key + strlen(key) + 1);
    }
    return 0;
}

int record_create(const char *folder, struct brief *brief, int rank, struct run_id run, int context,
                  struct error *err)
{
    if (*folder == '/' || !realpath(folder, origin.folder))
        snprintf(origin.folder, sizeof origin.folder, "%s", folder);
    memset(&file, 0, sizeof file);
    origin.brief = brief;
    origin.rank = rank;
    origin.process = (struct live_process){
        {LIVE_PROCESS, sizeof origin.process}, run, .context = context, .exit_status = LIVE_NONE};
    return begin(err);
}

void record_abandon(void)
{
    origin.process.is_descendant = true;
    memset(&file, 0, sizeof file);
}

const char *record_path(void)
{
    return file.size ? file.path : NULL;
}

struct live_header *record_header(void)
{
    struct error err;
    if (!file.header && begin(&err) < 0)
        warn_user("%s", err.message);
    return file.header;
}

struct live_process *record_process(void)
{
    record_header();
    return file.process;
}

void record_note_shortage(void)
{
    if (file.header && !file.header->lost && warn_was_memory_short())
        file.header->lost = ENOMEM;
}

void record_set_rank(int rank)
{
    origin.rank = rank;
    if (file.header)
        file.header->rank = rank;
}

void *record_reserve(enum live_type type, size_t size, const void *writer)
{
    size = round_up(size, sizeof(uint64_t));
    if (!record_header()->lost && writer && writer != file.last_writer) {
        pad(file.room % WRITER_DISTANCE);
        file.last_writer = writer;
    }
    if (!file.header->lost && size > file.room)
        grow(size);
    struct live_entry *entry =
        file.header->lost ? arena_allocate(&origin.overflow, size) : (void *)file.next;
    if (!entry)
        return NULL;
    /* The page faults of the first writes come now, not in a region. */
    memset(entry, 0, size);
    *entry = (struct live_entry){type, (uint32_t)size};
    return entry;
}

uint32_t record_commit(void *entry)
{
    const struct live_entry *heading = entry;
    if (!file.header->lost)
        advance(heading->size);
    return file.counts[heading->type]++;
}

static size_t size_of_region(const struct region *region)
{
    return sizeof(struct live_region) + strlen(region->name) + strlen(region->file) +
           strlen(region->label) + 3;
}

static void describe_region(struct live_region *entry, struct region *region)
{
    region->entry = entry;
    entry->kind = region->is_discarded ? LIVE_DISCARDED : region->kind;
    entry->line = region->line;
    entry->address = region->address;
    stpcpy(stpcpy(stpcpy(entry->strings, region->name) + 1, region->file) + 1, region->label);
}

int32_t record_region(struct region *region)
{
    record_header();
    if (region->record_generation == origin.generation)
        return (int32_t)region->number;
    struct live_region *entry = record_reserve(LIVE_REGION, size_of_region(region), NULL);
    if (!entry)
        return LIVE_NONE;
    describe_region(entry, region);
    region->number = record_commit(entry);
    region->record_generation = origin.generation;
    return (int32_t)region->number;
}

void record_renaming(struct region *region)
{
    record_header();
    if (region->record_generation != origin.generation)
        return;
    size_t size = size_of_region(region);
    struct live_renaming *renaming = record_reserve(LIVE_RENAMING, sizeof *renaming + size, NULL);
    if (!renaming)
        return;
    struct live_region *entry = (struct live_region *)(renaming + 1);
    renaming->region = region->number;
    entry->entry = (struct live_entry){LIVE_REGION, (uint32_t)size};
    describe_region(entry, region);
    record_commit(renaming);
}

void record_text(enum live_type type, const char *first, const char *second)
{
    struct live_text *entry =
        record_reserve(type, sizeof *entry + strlen(first) + strlen(second) + 2, NULL);
    if (!entry)
        return;
    stpcpy(stpcpy(entry->strings, first) + 1, second);
    if (type == LIVE_METADATA && origin.metadata_count < INHERITED_METADATA)
        origin.metadata[origin.metadata_count++] = entry;
    record_commit(entry);
}
