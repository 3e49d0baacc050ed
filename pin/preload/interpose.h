/* For defining a function that stands in front of the one of the same name in a later library. */
#ifndef PIN_PRELOAD_INTERPOSE_H
#define PIN_PRELOAD_INTERPOSE_H

#include <dlfcn.h>

#define INTERPOSED __attribute__((visibility("default")))

/* For what a sanitizer's start, or another library's, may call before the sanitizer can check. */
#define RUNS_EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

/* The hidden function. It is looked up once, as dlsym() takes the loader's lock. */
#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static __typeof__(name) *_Atomic next;                                                     \
        if (!next)                                                                                 \
            next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                    \
        (__typeof__(name) *)next;                                                                  \
    })

#endif
