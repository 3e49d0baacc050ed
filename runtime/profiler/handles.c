#include "runtime/profiler/handles.h"

#include "base/keyed.h"
#include "base/text.h"
#include "result/tau/name.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/turn.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

/* TAU.h's masks are the low 32 bits. Groups that are made by name get the others. */
enum { FIRST_NAMED_BIT = 32, NAMED_GROUPS = sizeof(long) * CHAR_BIT - FIRST_NAMED_BIT };

/* These need the turn. */
static struct {
    struct keyset texts, group_names;
    struct keyset keys; /* numbers `filed` */
    struct region **filed;
    size_t filed_count;
} tables;

/* ---- Names ---- */

struct region *handles_timer(const char *name, const char *type, unsigned long group,
                             const char *label)
{
    if (!name || !type || !*type)
        return name ? profiler_timer(name, group, label) : NULL;
    int saved = profiler_shield();
    char *whole = text_format("%s %s", name, type);
    struct region *timer = whole ? profiler_timer(whole, group, label) : NULL;
    if (timer)
        timer->type_length = strlen(type);
    free(whole);
    profiler_unshield(saved);
    return timer;
}

/* A row's name in its two parts. */
struct spelling {
    const char *name, *type;
    int name_length;
};

static struct spelling spelling_of(const struct region *timer)
{
    const char *whole = timer ? __atomic_load_n(&timer->name, __ATOMIC_ACQUIRE) : "";
    size_t length = strlen(whole), type = timer ? timer->type_length : 0;
    if (!type || type >= length)
        return (struct spelling){whole, "", (int)length};
    return (struct spelling){whole, whole + length - type, (int)(length - type - 1)};
}

/* Needs the turn. */
static void change_label(struct region *timer, const char *label)
{
    bool lacks_mark = timer->traits & TRAIT_PHASE && !strstr(label, TAU_PHASE_MARK);
    SCOPED_FREE char *whole = text_format("%s%s", label, lacks_mark ? TAU_PHASE_MARK : "");
    corescope_rename(timer, NULL, whole);
}

/* Needs the turn. */
static void change_name(struct region *timer, const char *name, const char *type)
{
    struct spelling old = spelling_of(timer);
    type = type ? type : old.type;
    SCOPED_FREE char *whole = text_format("%.*s%s%s", name ? INT_MAX : old.name_length,
                                          name ? name : old.name, *type ? " " : "", type);
    if (!whole)
        return;
    corescope_rename(timer, whole, NULL);
    timer->type_length = strlen(type);
}

void handles_rename(struct region *region, const char *name, const char *type, const char *label)
{
    if (!region || !turn_take())
        return;
    if (name || type)
        change_name(region, name, type);
    if (label)
        change_label(region, label);
    turn_end();
}

const char *handles_name(const struct region *timer)
{
    struct spelling spelling = spelling_of(timer);
    return *spelling.type ? handles_keep(spelling.name, (size_t)spelling.name_length)
                          : spelling.name;
}

const char *handles_type(const struct region *timer)
{
    return spelling_of(timer).type;
}

const char *handles_label(const struct region *timer)
{
    return timer ? __atomic_load_n(&timer->label, __ATOMIC_ACQUIRE) : "";
}

struct region *handles_make_phase(struct region *timer)
{
    if (timer && profiler_settings.has_phases && !(timer->traits & TRAIT_PHASE) && turn_take()) {
        timer->traits |= TRAIT_PHASE | TRAIT_ALWAYS_TIMED;
        change_label(timer, timer->label);
        turn_end();
    }
    return timer;
}

/* ---- Tables ---- */

void handles_file(unsigned long key, struct region *timer)
{
    if (!turn_take())
        return;
    struct region **slot = KEYED_ELEMENT(&tables.keys, key, tables.filed, tables.filed_count);
    if (slot)
        *slot = timer;
    turn_end();
}

struct region *handles_find(unsigned long key)
{
    if (!turn_take())
        return NULL;
    long number = keyset_find(&tables.keys, &key, sizeof key);
    struct region *timer = number < 0 ? NULL : tables.filed[number];
    turn_end();
    return timer;
}

const char *handles_keep(const char *text, size_t length)
{
    if (!turn_take())
        return "";
    long number = keyset_add(&tables.texts, text, length);
    const char *copy = number < 0 ? "" : keyset_key(&tables.texts, (size_t)number);
    turn_end();
    return copy;
}

unsigned long handles_group(const char *name)
{
    if (!name || !turn_take())
        return GROUP_DEFAULT;
    long number = keyset_add(&tables.group_names, name, strlen(name));
    if (number >= NAMED_GROUPS && tables.group_names.added)
        profiler_note("more than %d groups have names: '%s' is switched with '%s'", NAMED_GROUPS,
                      name, (const char *)keyset_key(&tables.group_names, NAMED_GROUPS - 1));
    turn_end();
    if (number < 0)
        return GROUP_DEFAULT;
    return 1UL << (FIRST_NAMED_BIT + (number < NAMED_GROUPS ? number : NAMED_GROUPS - 1));
}

/* ---- Executions ---- */

/* How often each dynamic timer has run in one thread. */
struct executions {
    struct keyset names;
    long *counts;
    size_t count;
};

static pthread_key_t executions_key;

static void free_executions(void *pointer)
{
    struct executions *executions = pointer;
    keyset_clear(&executions->names);
    free(executions->counts);
    free(executions);
}

static void create_executions_key(void)
{
    pthread_key_create(&executions_key, free_executions);
}

long handles_count_execution(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = profiler_shield();
    pthread_once(&once, create_executions_key);
    struct executions *own = pthread_getspecific(executions_key);
    if (!own && (own = calloc(1, sizeof *own)))
        pthread_setspecific(executions_key, own);
    long *count = own ? KEYED_TEXT(&own->names, name, own->counts, own->count) : NULL;
    profiler_unshield(saved);
    return count ? (*count)++ : -1;
}
