#include "pin/preload/pinning.h"

#include "pin/openmp.h"
#include "pin/preload/hook.h"
#include "pin/preload/messages.h"
#include "pin/preload/origin.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/*
 * The program and each library go through the list by themselves, so that one's helpers or idle
 * workers do not shift another's.
 */
struct pool {
    uintptr_t library;
    size_t threads;
};

enum { MOST_POOLS = 256 };

/* Constant after start(). */
static const struct cpulist *cpus;
static char *skip_mask;
static bool active;
static pthread_key_t thread_end;

/* A forked child starts these afresh. */
static struct process {
    pthread_mutex_t lock;
    size_t threads;                /* created so far */
    size_t skippable;              /* those that the skip mask counts */
    struct pool pools[MOST_POOLS]; /* not allocated: a child would leak them */
    size_t pool_count;
    bool main_is_placed;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

static atomic_bool has_pinned; /* we or OpenMP may have bound threads to single CPUs */
static atomic_bool has_openmp;

static void note_thread_end(void *cpu_plus_one)
{
    pthread_mutex_lock(&process.lock);
    messages_thread_ended((int)(intptr_t)cpu_plus_one - 1);
    pthread_mutex_unlock(&process.lock);
}

static void start_forked_child(void)
{
    pinning_suspend();
    has_pinned = false;
    process = (struct process){.lock = PTHREAD_MUTEX_INITIALIZER};
    messages_forget_threads();
}

static void start(void)
{
    int saved_errno = errno;
    const char *mask = getenv("LIKWID_SKIP");
    cpus = mask_init(getenv("LIKWID_PIN"));
    if (cpus && !getenv("LIKWID_SILENT"))
        messages_enable(cpus);
    skip_mask = mask ? strdup(mask) : NULL;
    /* A narrower mask is the choice of something like taskset, between likwid-pin and here. */
    active = cpus && mask_covers_list(0) && pthread_key_create(&thread_end, note_thread_end) == 0 &&
             pthread_atfork(NULL, NULL, start_forked_child) == 0;
    errno = saved_errno;
}

/* Other libraries' constructors run before ours, and may start threads. */
bool pinning_is_active(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return active;
}

__attribute__((constructor)) static void start_before_main(void)
{
    pinning_is_active();
}

__attribute__((destructor)) static void finish(void)
{
    if (pthread_mutex_trylock(&process.lock) != 0)
        return;
    messages_process_ends();
    pthread_mutex_unlock(&process.lock);
}

static bool is_skipped(size_t bit)
{
    size_t length = skip_mask ? strlen(skip_mask) : 0;
    if (bit / 4 >= length)
        return false;
    const char digit[] = {skip_mask[length - 1 - bit / 4], '\0'};
    return strtol(digit, NULL, 16) >> bit % 4 & 1;
}

static int next_cpu(uintptr_t library)
{
    size_t i = 0;
    while (i < process.pool_count && process.pools[i].library != library)
        i++;
    if (i == MOST_POOLS)
        return SEVERAL_CPUS;
    process.pool_count += i == process.pool_count;
    process.pools[i].library = library;
    return cpus->ids[++process.pools[i].threads % cpus->count];
}

/*
 * LLVM's runtime reads the mask at any time up to its first team, so the main thread must keep the
 * list until then. If the program has bound that thread itself, its choice stays.
 */
static void place_main_thread(bool team_starts)
{
    pid_t main_thread = getpid();
    if (process.main_is_placed)
        return;
    if (mask_covers_list(main_thread)) {
        if (has_openmp && !team_starts)
            return;
        mask_set(main_thread, cpus->ids[0]);
    }
    process.main_is_placed = true;
    messages_thread_placed(0, "", mask_only_cpu(main_thread));
}

void corescope_pin_main_thread(void)
{
    if (!pinning_is_active())
        return;
    int saved_errno = errno;
    has_pinned = true;
    pthread_mutex_lock(&process.lock);
    place_main_thread(false);
    pthread_mutex_unlock(&process.lock);
    errno = saved_errno;
}

static int place_thread(pthread_t thread, const pthread_attr_t *attributes, struct origin origin)
{
    bool is_openmp = origin.kind == ORIGIN_OPENMP;
    const char *remark = is_openmp ? " (OpenMP)" : "";
    int cpu = SEVERAL_CPUS;
    if (mask_in_attributes(attributes, &cpu)) {
        remark = is_openmp ? remark : " (bound by its creator)";
    } else {
        if (!is_openmp && is_skipped(process.skippable++))
            remark = " (skipped)";
        else if (origin.kind == ORIGIN_SERVICE)
            remark = " (a library's helper)";
        else
            cpu = next_cpu(origin.library);
        if (!mask_set_pthread(thread, cpu)) {
            remark = " (the kernel refused its CPU)";
            cpu = SEVERAL_CPUS;
        }
    }
    messages_thread_placed(++process.threads, remark, cpu);
    return cpu;
}

int pinning_place(pthread_t thread, const pthread_attr_t *attributes, uintptr_t routine)
{
    int saved_errno = errno;
    struct origin origin = origin_of(routine);
    has_pinned = true;
    pthread_mutex_lock(&process.lock);
    place_main_thread(origin.kind == ORIGIN_OPENMP);
    int cpu = place_thread(thread, attributes, origin);
    pthread_mutex_unlock(&process.lock);
    errno = saved_errno;
    return cpu;
}

void pinning_thread_runs(int cpu)
{
    pthread_setspecific(thread_end, (void *)(intptr_t)(cpu + 1));
}

/* A script may have changed OpenMP's variables, so they are set again before they are read. */
static void renew_openmp_settings(void)
{
    int saved_errno = errno;
    struct strlist changes = {0}, notes = {0};
    openmp_place(cpus, environ, &changes, &notes);
    for (size_t i = 0; i < changes.count; i++) {
        char *value = changes.items[i];
        const char *name = strsep(&value, "=");
        if (value)
            setenv(name, value, true);
        else
            unsetenv(name);
    }
    strlist_clear(&changes);
    for (size_t i = 0; i < notes.count; i++)
        messages_say("%s", notes.items[i]);
    strlist_clear(&notes);
    errno = saved_errno;
}

void pinning_openmp_starts(void)
{
    pinning_suspend();
    if (!atomic_exchange(&has_openmp, true) && pinning_is_active())
        renew_openmp_settings();
    has_pinned = true;
}

bool pinning_has_begun(void)
{
    /* No pthread_once(): ThreadSanitizer could not take that in a thread it has not yet met. */
    return has_pinned && active;
}

int pinning_suspend(void)
{
    if (!pinning_is_active() || !has_pinned)
        return SEVERAL_CPUS;
    int saved_errno = errno, cpu = mask_only_cpu(0);
    if (cpu != SEVERAL_CPUS)
        mask_set(0, SEVERAL_CPUS);
    errno = saved_errno;
    return cpu;
}

void pinning_resume(int cpu)
{
    int saved_errno = errno;
    if (cpu != SEVERAL_CPUS)
        mask_set(0, cpu);
    errno = saved_errno;
}
