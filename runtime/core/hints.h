/* Tells the compiler which paths are hot. */
#ifndef RUNTIME_CORE_HINTS_H
#define RUNTIME_CORE_HINTS_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For a variable that other files of its library use: they then need not look its address up. */
#define HIDDEN __attribute__((visibility("hidden")))

#endif
