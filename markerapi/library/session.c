#include "markerapi/library/session.h"

#include "runtime/core/environment.h"
#include "runtime/core/warn.h"

#include <errno.h>
#include <stdatomic.h>

static char *_Atomic first_groups, *_Atomic first_cpus;
static atomic_uint closings, closing;

/* Keeps the first value, and returns whether this one is another. */
static bool differs_from_first(char *_Atomic *first, const char *value)
{
    if (value && !*first) {
        int saved = errno;
        char *none = NULL, *copy = strdup(value);
        if (!atomic_compare_exchange_strong(first, &none, copy))
            free(copy);
        errno = saved;
    }
    return value && *first && strcmp(*first, value) != 0;
}

static bool have_variables_changed(void)
{
    struct environment variables = environment_read();
    bool other_groups = differs_from_first(&first_groups, variables.events);
    return differs_from_first(&first_cpus, variables.threads) || other_groups;
}

void session_open(void)
{
    closing = 0;
    if (have_variables_changed())
        warn_user("markers are set up once in a process, so they go on with '%.200s' and add to "
                  "their totals; other groups or CPUs need another process",
                  session_groups());
}

void session_close(void)
{
    have_variables_changed();
    closing = ++closings;
}

unsigned session_closing(void)
{
    return closing;
}

const char *session_groups(void)
{
    return first_groups;
}

const char *session_cpus(void)
{
    return first_cpus;
}
