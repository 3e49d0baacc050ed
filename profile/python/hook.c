/*
 * Times Python's calls; tau_python.py loads it. It declares the few functions of the interpreter
 * that it needs, which are alike in all CPythons from 3.9, so one build serves them all.
 */
#include "base/keyed.h"
#include "profile/api/TAU.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>

struct python;

typedef int python_hook(struct python *data, struct python *frame, int event,
                        struct python *argument);

void PyEval_SetProfile(python_hook *hook, struct python *data);
struct python *PyFrame_GetCode(struct python *frame);
struct python *PyObject_CallFunctionObjArgs(struct python *function, ...);
const char *PyBytes_AsString(struct python *bytes);
void Py_IncRef(struct python *object);
void Py_DecRef(struct python *object);

/* The other events of a profile function end a call. */
enum { CALL = 0, BUILTIN_CALL = 4 };

/* `namer` gives a code object's or a built-in's name, as bytes. */
EXPORTED void profiler_python_prepare(struct python *namer, size_t object_header_size);
EXPORTED void profiler_python_start(void);
EXPORTED void profiler_python_stop(void);

static struct {
    struct python *namer;
    size_t object_header_size;
    pthread_mutex_t lock; /* for an interpreter without the global one */
    struct keyset keys;   /* numbers `timers` */
    struct region **timers;
    size_t timer_count;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The calls that were entered here: others were under way before the start. */
static __thread size_t depth;

static struct region *recall(const void *key)
{
    pthread_mutex_lock(&known.lock);
    long number = keyset_find(&known.keys, &key, sizeof key);
    struct region *timer = number < 0 ? NULL : known.timers[number];
    pthread_mutex_unlock(&known.lock);
    return timer;
}

static void remember(const void *key, struct region *timer)
{
    pthread_mutex_lock(&known.lock);
    struct region **slot = KEYED_ELEMENT(&known.keys, key, known.timers, known.timer_count);
    if (slot)
        *slot = timer;
    pthread_mutex_unlock(&known.lock);
}

/* The namer may run signal handlers, so its exception, such as KeyboardInterrupt, is passed on. */
static int define(const void *key, struct python *function, struct region **timer)
{
    struct python *name = PyObject_CallFunctionObjArgs(known.namer, function, NULL);
    if (!name)
        return -1;
    *timer = profiler_timer(PyBytes_AsString(name), TAU_DEFAULT, "TAU_PYTHON");
    Py_DecRef(name);
    int saved = profiler_shield();
    if (*timer)
        remember(key, *timer);
    profiler_unshield(saved);
    return 0;
}

static int on_event(struct python *data, struct python *frame, int event, struct python *argument)
{
    (void)data;
    bool entering = event == CALL || event == BUILTIN_CALL;
    if (!entering && !depth)
        return 0;
    /* A built-in method is a new object at each call. Its first field is its definition. */
    bool built_in = event >= BUILTIN_CALL;
    struct python *function = built_in ? argument : PyFrame_GetCode(frame);
    const void *key = built_in ? *(void **)((char *)function + known.object_header_size) : function;
    struct region *timer = recall(key);
    bool is_new = !timer && entering;
    int status = is_new ? define(key, function, &timer) : 0;
    /* A code object that is a key stays, so that no other gets its address. */
    if (!built_in && !is_new)
        Py_DecRef(function);
    depth += entering ? 1 : -1;
    (entering ? profiler_enter : profiler_leave)(timer);
    return status;
}

static void unlock_in_child(void)
{
    pthread_mutex_init(&known.lock, NULL);
}

void profiler_python_prepare(struct python *namer, size_t object_header_size)
{
    Py_IncRef(namer);
    known.namer = namer;
    known.object_header_size = object_header_size;
    corescope_on_fork(unlock_in_child);
}

void profiler_python_start(void)
{
    PyEval_SetProfile(on_event, NULL);
}

void profiler_python_stop(void)
{
    PyEval_SetProfile(NULL, NULL);
}
