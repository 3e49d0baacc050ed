/* The limit on open files. A command gets the former limit back: see launch/launch.h. */
#ifndef BASE_DESCRIPTORS_H
#define BASE_DESCRIPTORS_H

#include <sys/resource.h>

static inline rlim_t descriptors_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

/*
 * Raises the limit to the hard one, and returns it. Root gets more, if `needed` asks for more.
 * In a user's process, call it only once descriptors run short.
 */
static inline rlim_t descriptors_raise_limit(rlim_t needed)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
        (needed < limit.rlim_max ||
         setrlimit(RLIMIT_NOFILE, &(struct rlimit){2 * needed, 2 * needed}) < 0))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    return descriptors_limit();
}

#endif
