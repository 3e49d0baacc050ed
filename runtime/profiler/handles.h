/* What a program changes and asks about its timers and events. All of it takes a NULL region. */
#ifndef RUNTIME_PROFILER_HANDLES_H
#define RUNTIME_PROFILER_HANDLES_H

#include "runtime/core/private.h"

/* The one timer whose row is the name, a blank and the type; only the name without a type. */
struct region *handles_timer(const char *name, const char *type, unsigned long group,
                             const char *label);

/* Each text that is not NULL replaces the timer's. An event has only a name. */
void handles_rename(struct region *region, const char *name, const char *type, const char *label);

/* These texts live for ever, and are never NULL. */
const char *handles_name(const struct region *timer);
const char *handles_type(const struct region *timer);
const char *handles_label(const struct region *timer);

/* In a phase profile, the timer becomes a phase. Returns it. */
struct region *handles_make_phase(struct region *timer);

/* The timer that was last filed under a key, or NULL. */
void handles_file(unsigned long key, struct region *timer);
struct region *handles_find(unsigned long key);

/* A copy of a text that lives for ever; "" if memory is short. */
const char *handles_keep(const char *text, size_t length);

/* The mask of the group with this name, which is made if need be. */
unsigned long handles_group(const char *name);

/* How often the calling thread has asked this about the name before; -1 if memory is short. */
long handles_count_execution(const char *name);

#endif
