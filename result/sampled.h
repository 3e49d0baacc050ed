/*
 * A rank's metadata has one entry for each process whose groups or pages were sampled. Its key is
 * SAMPLED_KEY and a text that tells the processes apart. docs/formats.md describes its JSON.
 */
#ifndef RESULT_SAMPLED_H
#define RESULT_SAMPLED_H

#include <stdbool.h>
#include <string.h>

#define SAMPLED_KEY "Sampled Process "

/* What a row of a sampled group stands for. */
enum sampled_scope { SAMPLED_PROGRAM, SAMPLED_FUNCTION, SAMPLED_LOOP, SAMPLED_SCOPE_COUNT };

static inline bool sampled_is_key(const char *key)
{
    return strncmp(key, SAMPLED_KEY, strlen(SAMPLED_KEY)) == 0;
}

#endif
