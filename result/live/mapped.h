/* Reads a file that another process writes through a mapping. */
#ifndef RESULT_LIVE_MAPPED_H
#define RESULT_LIVE_MAPPED_H

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static inline size_t mapped_size_up_to(int fd, uint64_t most)
{
    struct stat status;
    return fstat(fd, &status) < 0            ? 0
           : most < (uint64_t)status.st_size ? most
                                             : (size_t)status.st_size;
}

/*
 * As pread(). On some network file systems, that misses what a running process wrote to its
 * mapping, so every look at such a file must come through here.
 */
static inline ssize_t mapped_read(int fd, void *copy, size_t size, size_t offset)
{
    size_t end = mapped_size_up_to(fd, (uint64_t)offset + size);
    char *mapped = end > offset ? mmap(NULL, end, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (mapped == MAP_FAILED)
        return pread(fd, copy, size, (off_t)offset);
    memcpy(copy, mapped + offset, end - offset);
    munmap(mapped, end);
    return (ssize_t)(end - offset);
}

/* Returns how many bytes there were. */
static inline size_t mapped_copy_start(int fd, void *copy, size_t size)
{
    ssize_t got = mapped_read(fd, copy, size, 0);
    return got < 0 ? 0 : (size_t)got;
}

#endif
