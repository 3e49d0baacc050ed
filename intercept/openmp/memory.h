/* Memory that does not come from the program's malloc(). */
#ifndef INTERCEPT_OPENMP_MEMORY_H
#define INTERCEPT_OPENMP_MEMORY_H

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

/* Zeroed pages, which cause no page fault later; NULL if there are none. Leaves errno alone. */
static inline void *memory_map(size_t size)
{
    int saved_errno = errno;
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    errno = saved_errno;
    return pages == MAP_FAILED ? NULL : pages;
}

#endif
