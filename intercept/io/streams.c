/* The wrappers of stdio. Its own system calls happen inside the C library, and count no more. */
#include "intercept/io/files.h"
#include "intercept/io/measure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { IS_DIRECT = false };

/* Negative for a stream in memory. */
static int fd_of(FILE *stream)
{
    int saved_errno = errno, fd = stream ? fileno(stream) : -1;
    errno = saved_errno;
    return fd;
}

/* Negative for a pipe or terminal. */
static off_t position_of(FILE *stream)
{
    int saved_errno = errno;
    off_t position = ftello(stream);
    errno = saved_errno;
    return position;
}

#define OPEN(symbol)                                                                               \
    WRAP(FILE *, symbol, "fopen", IO_OTHER, (const char *path, const char *mode), (path, mode),    \
         files_opened(fd_of(result), path))
#define REOPEN(symbol)                                                                             \
    WRAP_AFTER(files_forget(fd_of(stream)), FILE *, symbol, "freopen", IO_OTHER,                   \
               (const char *path, const char *mode, FILE *stream), (path, mode, stream),           \
               files_opened(fd_of(result), path))
#define CLOSE(symbol)                                                                              \
    WRAP_AFTER(files_forget(fd_of(stream)), int, symbol, #symbol, IO_OTHER, (FILE * stream),       \
               (stream), )
#define SEEK(symbol)                                                                               \
    WRAP(int, symbol, "fseek", IO_OTHER, (FILE * stream, off_t offset, int origin),                \
         (stream, offset, origin), )
#define FLUSH(symbol) WRAP(int, symbol, "fflush", IO_OTHER, (FILE * stream), (stream), )

#define BLOCKS(symbol, name, kind)                                                                 \
    WRAP(size_t, symbol, name, kind, (void *data, size_t size, size_t count, FILE *stream),        \
         (data, size, count, stream), MOVED(fd_of(stream), (result * size)))
#define BLOCKS_CHECKED(symbol)                                                                     \
    WRAP(size_t, symbol, "fread", IO_READ,                                                         \
         (void *data, size_t room, size_t size, size_t count, FILE *stream),                       \
         (data, room, size, count, stream), MOVED(fd_of(stream), (result * size)))
#define GET_LINE(symbol)                                                                           \
    WRAP(char *, symbol, "fgets", IO_READ, (char *line, int size, FILE *stream),                   \
         (line, size, stream), MOVED(fd_of(stream), result ? strlen(line) : 0))
#define GET_LINE_CHECKED(symbol)                                                                   \
    WRAP(char *, symbol, "fgets", IO_READ, (char *line, size_t room, int size, FILE *stream),      \
         (line, room, size, stream), MOVED(fd_of(stream), result ? strlen(line) : 0))
#define GET_DELIMITED(symbol)                                                                      \
    WRAP(ssize_t, symbol, "getline", IO_READ, (char **line, size_t *room, int end, FILE *stream),  \
         (line, room, end, stream), MOVED(fd_of(stream), result < 0 ? 0 : result))
#define PUT_TEXT(symbol)                                                                           \
    WRAP(int, symbol, "fputs", IO_WRITE, (const char *text, FILE *stream), (text, stream),         \
         MOVED(fd_of(stream), result < 0 ? -1 : (ssize_t)strlen(text)))
#define GET_CHARACTER(symbol)                                                                      \
    WRAP(int, symbol, "fgetc", IO_READ, (FILE * stream), (stream),                                 \
         MOVED(fd_of(stream), result != EOF))
#define PUT_CHARACTER(symbol)                                                                      \
    WRAP(int, symbol, "fputc", IO_WRITE, (int character, FILE *stream), (character, stream),       \
         MOVED(fd_of(stream), result == EOF ? -1 : 1))

#define WITH_ARGUMENTS(symbol, parameters, body)                                                   \
    WRAPPER(int, symbol, parameters)                                                               \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        int outcome = body;                                                                        \
        va_end(list);                                                                              \
        return outcome;                                                                            \
    }
#define PRINTED(name, fd, call) MEASURED(name, IO_WRITE, call, MOVED(fd, result))

/* Only the stream's position tells how much it has read. */
#define SCAN(symbol, with_list)                                                                    \
    REAL(int, with_list, (FILE *, const char *, va_list))                                          \
    WITH_ARGUMENTS(symbol, (FILE * stream, const char *format, ...), ({                            \
                       off_t before = position_of(stream);                                         \
                       MEASURED(                                                                   \
                           "fscanf", IO_READ, real_##with_list()(stream, format, list),            \
                           MOVED(fd_of(stream), before < 0 ? -1 : position_of(stream) - before));  \
                   }))

/* clang-format off */
OPEN(fopen) OPEN(fopen64) REOPEN(freopen) REOPEN(freopen64) CLOSE(fclose) CLOSE(pclose)
SEEK(fseek) SEEK(fseeko) SEEK(fseeko64) FLUSH(fflush) FLUSH(fflush_unlocked)

BLOCKS(fread, "fread", IO_READ)    BLOCKS(fread_unlocked, "fread", IO_READ)
BLOCKS(fwrite, "fwrite", IO_WRITE) BLOCKS(fwrite_unlocked, "fwrite", IO_WRITE)
BLOCKS_CHECKED(__fread_chk) BLOCKS_CHECKED(__fread_unlocked_chk)
GET_LINE(fgets) GET_LINE(fgets_unlocked)
GET_LINE_CHECKED(__fgets_chk) GET_LINE_CHECKED(__fgets_unlocked_chk)
GET_DELIMITED(getdelim) GET_DELIMITED(__getdelim)
GET_CHARACTER(fgetc) GET_CHARACTER(getc) GET_CHARACTER(fgetc_unlocked) GET_CHARACTER(getc_unlocked)
PUT_CHARACTER(fputc) PUT_CHARACTER(putc) PUT_CHARACTER(fputc_unlocked) PUT_CHARACTER(putc_unlocked)
PUT_TEXT(fputs) PUT_TEXT(fputs_unlocked)

WRAP(ssize_t, getline, "getline", IO_READ, (char **line, size_t *room, FILE *stream),
     (line, room, stream), MOVED(fd_of(stream), result < 0 ? 0 : result))
WRAP(int, getchar, "getchar", IO_READ, (void), (), MOVED(fd_of(stdin), result != EOF))
WRAP(int, putchar, "putchar", IO_WRITE, (int character), (character),
     MOVED(fd_of(stdout), result == EOF ? -1 : 1))
WRAP(int, puts, "puts", IO_WRITE, (const char *text), (text),
     MOVED(fd_of(stdout), result < 0 ? -1 : (ssize_t)strlen(text) + 1))

WRAP(int, vprintf, "vprintf", IO_WRITE, (const char *format, va_list list), (format, list),
     MOVED(fd_of(stdout), result))
WRAP(int, vfprintf, "vfprintf", IO_WRITE, (FILE *stream, const char *format, va_list list),
     (stream, format, list), MOVED(fd_of(stream), result))
WRAP(int, __vfprintf_chk, "vfprintf", IO_WRITE,
     (FILE *stream, int level, const char *format, va_list list), (stream, level, format, list),
     MOVED(fd_of(stream), result))
REAL(int, vdprintf, (int, const char *, va_list))
REAL(int, __vdprintf_chk, (int, int, const char *, va_list))

WITH_ARGUMENTS(printf, (const char *format, ...),
    PRINTED("printf", fd_of(stdout), real_vfprintf()(stdout, format, list)))
WITH_ARGUMENTS(__printf_chk, (int level, const char *format, ...),
    PRINTED("printf", fd_of(stdout), real___vfprintf_chk()(stdout, level, format, list)))
WITH_ARGUMENTS(fprintf, (FILE *stream, const char *format, ...),
    PRINTED("fprintf", fd_of(stream), real_vfprintf()(stream, format, list)))
WITH_ARGUMENTS(__fprintf_chk, (FILE *stream, int level, const char *format, ...),
    PRINTED("fprintf", fd_of(stream), real___vfprintf_chk()(stream, level, format, list)))
WITH_ARGUMENTS(dprintf, (int fd, const char *format, ...),
    PRINTED("dprintf", fd, real_vdprintf()(fd, format, list)))
WITH_ARGUMENTS(__dprintf_chk, (int fd, int level, const char *format, ...),
    PRINTED("dprintf", fd, real___vdprintf_chk()(fd, level, format, list)))

SCAN(fscanf, vfscanf)
SCAN(__isoc99_fscanf, __isoc99_vfscanf)
#if __GLIBC_PREREQ(2, 38)
SCAN(__isoc23_fscanf, __isoc23_vfscanf)
#endif
