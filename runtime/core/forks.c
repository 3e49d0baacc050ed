#include "runtime/core/forks.h"

#include "runtime/core/lock.h"
#include "runtime/core/private.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_HANDLERS = 16 };

static void (*_Atomic handlers[MOST_HANDLERS])(void);
static volatile bool *_Atomic is_parent;
static pid_t known_pid;
static __thread bool locked_for_fork __attribute__((tls_model("initial-exec")));

static void after_fork(void)
{
    if (!locked_for_fork)
        return;
    locked_for_fork = false;
    lock_release();
}

void *forks_map_behind_wiped(size_t size)
{
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, page + size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, page, MADV_WIPEONFORK);
    return memory + page;
}

void forks_unmap(void *memory, size_t size)
{
    munmap((char *)memory - getpagesize(), (size_t)getpagesize() + size);
}

void corescope_on_fork(void (*handler)(void))
{
    for (size_t i = 1; i < MOST_HANDLERS; i++) {
        void (*none)(void) = NULL;
        if (atomic_compare_exchange_strong(&handlers[i], &none, handler))
            return;
    }
}

static void become_child(void)
{
    int saved_errno = errno;
    if (is_parent)
        *is_parent = true;
    known_pid = getpid();
    after_fork();
    lock_renew();
    for (size_t i = 0; i < MOST_HANDLERS && handlers[i]; i++)
        handlers[i]();
    errno = saved_errno;
}

void forks_notice(void)
{
    if (is_parent && !*is_parent)
        become_child();
}

static void before_fork(void)
{
    forks_notice();
    locked_for_fork = lock_take();
}

/* Another library's handler may have come first, and called us. */
static void after_fork_in_child(void)
{
    if (getpid() != known_pid)
        become_child();
    forks_notice();
}

void forks_watch(void (*first)(void))
{
    handlers[0] = first;
    bool *behind = forks_map_behind_wiped(0);
    if (behind) {
        behind[-1] = true;
        is_parent = behind - 1;
    }
    known_pid = getpid();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}
