/* Which file an address of this process came from. Needs no libdw. */
#ifndef SYMBOLS_LOADED_H
#define SYMBOLS_LOADED_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Gives the absolute path of the program or library that holds `pointer`, and the address in that
 * file. Ask before the library is unloaded. False if no file holds it. It takes the loader's lock,
 * so it is not for signal handlers, and it leaves errno alone.
 */
bool loaded_locate(const void *pointer, char path[static PATH_MAX], uint64_t *address);

/* A build is the start of a file's GNU build ID, in hexadecimal; "" if it has none. */
enum { BUILD_SIZE = 16 + 1 };
void loaded_format_build(char build[static BUILD_SIZE], const unsigned char *bytes, size_t count);

/* The build of the program or library that holds `pointer`, whatever is at its path by now. */
void loaded_build(const void *pointer, char build[static BUILD_SIZE]);

struct loaded_range {
    uintptr_t start, size;
};

/* The part of the program that is read-only, and stays so: it is never unloaded. */
struct loaded_range loaded_constants(void);

/* Whether the constants of the program or library that holds `pointer` have this text. */
bool loaded_has_text(const void *pointer, const char *text);

/* Whether any loaded object, but the one that holds `own`, names this dynamic symbol. */
bool loaded_imports(const char *symbol, const void *own);

#endif
