#include "profile/library/filter.h"

#include "base/array.h"
#include "profile/library/routines.h"
#include "profile/select/selection.h"
#include "runtime/profiler/profiler.h"
#include "symbols/loaded.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct filter {
    char *object;          /* the program or library whose functions it judges; NULL for all */
    const char *text;      /* where that holds the selection */
    struct keyset sources; /* the base names of the files that it judges; "" stands for all */
    struct selection selection;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct filter *filters;
static size_t filter_count;
static atomic_bool any_filter;

static void acquire(void)
{
    pthread_mutex_lock(&lock);
}

static void release(void)
{
    pthread_mutex_unlock(&lock);
}

/* Needs the lock, and takes over the selection. NULL if memory is short. */
static struct filter *add_filter(const char *object, struct selection *selection)
{
    char *copy = object ? strdup(object) : NULL;
    struct filter *filter = copy || !object ? ARRAY_APPEND(filters, filter_count) : NULL;
    if (filter) {
        *filter = (struct filter){copy, .selection = *selection};
        any_filter = true;
    } else {
        free(copy);
        selection_clear(selection);
    }
    return filter;
}

void filter_add_file(const char *variable, const char *path)
{
    struct selection selection = {0};
    struct error err;
    if (!path)
        return;
    if (selection_load(&selection, path, &err) < 0) {
        profiler_note("%s is ignored: %s", variable, err.message);
        selection_clear(&selection);
        return;
    }
    routines_prepare_for_allocator();
    acquire();
    add_filter(NULL, &selection);
    release();
}

void filter_start(void)
{
    routines_start();
    pthread_atfork(acquire, release, release);
}

/* Needs the lock. */
static struct filter *built_in_filter(const char *object, const char *text)
{
    struct selection selection = {0};
    struct error ignored;
    for (size_t i = 0; i < filter_count; i++)
        if (filters[i].text == text && strcmp(filters[i].object, object) == 0)
            return &filters[i];
    if (selection_parse(&selection, text, object, &ignored) < 0) {
        selection_clear(&selection);
        return NULL;
    }
    struct filter *filter = add_filter(object, &selection);
    if (filter)
        filter->text = text;
    return filter;
}

static void add_built_in(void *argument)
{
    const char *const *texts = argument, *text = texts[0], *source = texts[1];
    char object[PATH_MAX];
    uint64_t address;
    if (!loaded_locate(text, object, &address))
        return;
    routines_prepare_for_allocator();
    acquire();
    struct filter *filter = built_in_filter(object, text);
    if (filter)
        keyset_add(&filter->sources, source, strlen(source));
    release();
}

void Tau_add_selection(const char *text, const char *source)
{
    int saved = profiler_shield();
    corescope_aside(add_built_in, (const char *[]){text, source});
    profiler_unshield(saved);
}

static bool lists_source(const struct filter *filter, const char *path)
{
    const char *name = path ? basename(path) : "";
    return keyset_find(&filter->sources, name, strlen(name)) >= 0;
}

static bool may_apply(const struct filter *filter, const struct region *region)
{
    return !filter->object ||
           (region->kind == LIVE_CODE && strcmp(filter->object, region->file) == 0);
}

static bool any_may_apply(const struct region *region)
{
    bool found = false;
    acquire();
    for (size_t i = 0; i < filter_count; i++)
        found |= may_apply(&filters[i], region);
    release();
    return found;
}

/* Clang gives an inline function of a system header the address of the library's copy. */
static bool is_in_system_library(const struct region *region)
{
    static const char *const libraries[] = {"/libc.so.", "/libm.so.", "/libstdc++.so.",
                                            "/libc++.so."};
    for (size_t i = 0; region->kind == LIVE_CODE && i < ARRAY_LENGTH(libraries); i++)
        if (strstr(region->file, libraries[i]))
            return true;
    return false;
}

struct inquiry {
    const struct region *region;
    enum verdict verdict;
    char *name;
};

static void judge(void *argument)
{
    const struct region *region = ((struct inquiry *)argument)->region;
    enum verdict verdict = VERDICT_ADMITTED;
    if (!any_may_apply(region))
        return;
    struct routine routine = routines_describe(region);
    acquire();
    for (size_t i = 0; i < filter_count && verdict != VERDICT_EXCLUDED; i++) {
        if (!may_apply(&filters[i], region) ||
            (filters[i].object && !lists_source(&filters[i], "") &&
             !lists_source(&filters[i], routine.file)))
            continue;
        const struct selection *selection = &filters[i].selection;
        if (!selection_admits_file(selection, routine.file) ||
            !selection_admits_routine(selection, routine.name, routine.symbol, routine.fortran))
            verdict = VERDICT_EXCLUDED;
        else if (selection->patterns[SELECT_INCLUDED_ROUTINES].count)
            verdict = VERDICT_NAMED;
    }
    release();
    ((struct inquiry *)argument)->verdict = verdict;
}

enum verdict filter_judge(const struct region *region)
{
    struct inquiry inquiry = {region, VERDICT_ADMITTED};
    if (is_in_system_library(region))
        return VERDICT_EXCLUDED;
    int saved = profiler_shield();
    if (any_filter)
        corescope_aside(judge, &inquiry);
    profiler_unshield(saved);
    return inquiry.verdict;
}

static void find_name(void *argument)
{
    struct inquiry *inquiry = argument;
    inquiry->name = strdup(routines_describe(inquiry->region).name);
}

char *filter_name_of(const struct region *region)
{
    struct inquiry inquiry = {region};
    corescope_aside(find_name, &inquiry);
    return inquiry.name;
}
