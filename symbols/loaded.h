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

/*
 * A build is the start of a file's GNU build ID, in hexadecimal. For a file without one it is a
 * hash of its size and time. Code without a file has "", as have such files in older records.
 */
enum { BUILD_SIZE = 16 + 1 };

/* For a file that was gone before it could be looked at. No file is of this build. */
#define BUILD_GONE "0"

void loaded_format_build(char build[static BUILD_SIZE], const unsigned char *bytes, size_t count);

/* The build of the program or library that holds `pointer`, whatever is at its path by now. */
void loaded_build(const void *pointer, char build[static BUILD_SIZE]);

/* The build of an open file. */
void loaded_file_build(int fd, char build[static BUILD_SIZE]);

/* Removes the kernel's mark from the path of a file that was deleted, and says whether it had one.
 */
bool loaded_strip_deleted(char *path);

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
