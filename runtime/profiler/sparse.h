/* An array for ranks or descriptors, whose pages appear when they are used. It takes no lock. */
#ifndef RUNTIME_PROFILER_SPARSE_H
#define RUNTIME_PROFILER_SPARSE_H

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

enum { SPARSE_PAGE = 4096, SPARSE_PAGES = 256 };

/* Starts zeroed, as do its elements. */
struct sparse {
    char *_Atomic pages[SPARSE_PAGES];
};

/* The element, or NULL if it is out of range or its page has not been made. */
static inline void *sparse_find(struct sparse *array, size_t index, size_t size)
{
    char *page = index / SPARSE_PAGE < SPARSE_PAGES ? array->pages[index / SPARSE_PAGE] : NULL;
    return page ? page + index % SPARSE_PAGE * size : NULL;
}

/* The element, or NULL if it is out of range or memory is short. Leaves errno alone. */
static inline void *sparse_at(struct sparse *array, size_t index, size_t size)
{
    void *element = sparse_find(array, index, size);
    if (element || index / SPARSE_PAGE >= SPARSE_PAGES)
        return element;
    int saved_errno = errno;
    char *none = NULL, *page = mmap(NULL, SPARSE_PAGE * size, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED &&
        !atomic_compare_exchange_strong(&array->pages[index / SPARSE_PAGE], &none, page))
        munmap(page, SPARSE_PAGE * size);
    errno = saved_errno;
    return sparse_find(array, index, size);
}

#endif
