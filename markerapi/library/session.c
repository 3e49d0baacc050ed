#include "markerapi/library/session.h"

#include "runtime/core/variables.h"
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
    const struct environment *given = variables_of_round();
    if (given)
        return variables.result_file && (strcmp(given->events, variables.events) != 0 ||
                                         strcmp(given->threads, variables.threads) != 0);
    bool other_groups = differs_from_first(&first_groups, variables.events);
    return differs_from_first(&first_cpus, variables.threads) || other_groups;
}

void session_open(void)
{
    closing = 0;
    if (have_variables_changed())
        warn_user(
            "the markers go on with '%.200s' and add to their totals; other groups or CPUs need %s",
            session_groups(),
            variables_of_round() ? "a LIKWID_MARKER_CLOSE first" : "another process");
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
    const struct environment *given = variables_of_round();
    return given ? given->events : first_groups;
}

const char *session_cpus(void)
{
    const struct environment *given = variables_of_round();
    return given ? given->threads : first_cpus;
}
