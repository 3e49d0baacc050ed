/* Which sources are headers. Their functions are mostly tiny, and get no rows. */
#ifndef PROFILE_WRAPPER_HEADERS_H
#define PROFILE_WRAPPER_HEADERS_H

#include "profile/select/selection.h"

/* With `system_only`, these leave the user's own headers in. */

/* Adds GCC's flags that leave out their hooks before inlining, yet not those of the `sources`. */
void headers_add_flags(struct strlist *command, const struct strlist *sources, bool system_only);

/* Adds them to the selection's excluded files. */
void headers_exclude(struct selection *selection, bool system_only);

#endif
