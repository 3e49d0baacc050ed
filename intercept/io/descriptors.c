/* The wrappers of calls on descriptors. */
#include "intercept/io/files.h"
#include "intercept/io/measure.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/uio.h>

enum { IS_DIRECT = true };

/* A name under another folder than the current one is left to the kernel. */
static void opened_at(int fd, int folder, const char *path)
{
    files_opened(fd, fd >= 0 && (folder == AT_FDCWD || *path == '/') ? path : NULL);
}

/* The mode is passed as if it were always there, which the calling conventions allow. */
#define OPEN(symbol)                                                                               \
    WRAP(int, symbol, "open", IO_OTHER, (const char *path, int flags, mode_t mode),                \
         (path, flags, mode), files_opened(result, path))
#define OPEN_AT(symbol)                                                                            \
    WRAP(int, symbol, "openat", IO_OTHER, (int folder, const char *path, int flags, mode_t mode),  \
         (folder, path, flags, mode), opened_at(result, folder, path))
#define CREATE(symbol)                                                                             \
    WRAP(int, symbol, "creat", IO_OTHER, (const char *path, mode_t mode), (path, mode),            \
         files_opened(result, path))
#define SEEK(symbol)                                                                               \
    WRAP(off_t, symbol, "lseek", IO_OTHER, (int fd, off_t offset, int origin),                     \
         (fd, offset, origin), )

#define TRANSFER(symbol, name, kind, parameters, arguments)                                        \
    WRAP(ssize_t, symbol, name, kind, parameters, arguments, MOVED(fd, result))
#define PLAIN(symbol, name, kind)                                                                  \
    TRANSFER(symbol, name, kind, (int fd, void *data, size_t size), (fd, data, size))
#define PLACED(symbol, name, kind)                                                                 \
    TRANSFER(symbol, name, kind, (int fd, void *data, size_t size, off_t offset),                  \
             (fd, data, size, offset))
#define PLACED_CHECKED(symbol)                                                                     \
    TRANSFER(symbol, "pread", IO_READ,                                                             \
             (int fd, void *data, size_t size, off_t offset, size_t room),                         \
             (fd, data, size, offset, room))
#define PLACED_FLAGGED(symbol, name, kind)                                                         \
    TRANSFER(symbol, name, kind, (int fd, void *data, int count, off_t offset, int flags),         \
             (fd, data, count, offset, flags))

/* Data that was only peeked at will be received again. */
#define SOCKET(symbol, name, kind, parameters, arguments)                                          \
    WRAP(ssize_t, symbol, name, kind, parameters, arguments,                                       \
         MOVED(fd, flags &MSG_PEEK ? -1 : result))

#define COPY(symbol, name, parameters, arguments)                                                  \
    WRAP(ssize_t, symbol, name, IO_WRITE, parameters, arguments,                                   \
         (io_count(IO_READ, from, result, began), MOVED(to, result)))
#define SEND_FILE(symbol)                                                                          \
    COPY(symbol, "sendfile", (int to, int from, off_t *offset, size_t size),                       \
         (to, from, offset, size))

/* clang-format off */
OPEN(open) OPEN(open64) OPEN(__open_2) OPEN(__open64_2)
OPEN_AT(openat) OPEN_AT(openat64) OPEN_AT(__openat_2) OPEN_AT(__openat64_2)
CREATE(creat) CREATE(creat64)
SEEK(lseek) SEEK(lseek64)
WRAP(int, fsync, "fsync", IO_OTHER, (int fd), (fd), )
WRAP(int, fdatasync, "fdatasync", IO_OTHER, (int fd), (fd), )
WRAP(int, dup, "dup", IO_OTHER, (int fd), (fd), files_copied(result, fd))
WRAP(int, dup2, "dup2", IO_OTHER, (int fd, int to), (fd, to), files_copied(result, fd))
WRAP(int, dup3, "dup3", IO_OTHER, (int fd, int to, int flags), (fd, to, flags),
     files_copied(result, fd))

WRAP_AFTER(files_forget(fd), int, close, "close", IO_OTHER, (int fd), (fd), )
WRAP_AFTER(files_forget(folder ? dirfd(folder) : -1), int, closedir, "closedir", IO_OTHER,
           (DIR *folder), (folder), )

PLAIN(read, "read", IO_READ)         PLAIN(write, "write", IO_WRITE)
PLAIN(readv, "readv", IO_READ)       PLAIN(writev, "writev", IO_WRITE)
PLACED(pread, "pread", IO_READ)      PLACED(pwrite, "pwrite", IO_WRITE)
PLACED(pread64, "pread", IO_READ)    PLACED(pwrite64, "pwrite", IO_WRITE)
PLACED(preadv, "preadv", IO_READ)    PLACED(pwritev, "pwritev", IO_WRITE)
PLACED(preadv64, "preadv", IO_READ)  PLACED(pwritev64, "pwritev", IO_WRITE)
PLACED_FLAGGED(preadv2, "preadv", IO_READ)    PLACED_FLAGGED(pwritev2, "pwritev", IO_WRITE)
PLACED_FLAGGED(preadv64v2, "preadv", IO_READ) PLACED_FLAGGED(pwritev64v2, "pwritev", IO_WRITE)
PLACED_CHECKED(__pread_chk) PLACED_CHECKED(__pread64_chk)
TRANSFER(__read_chk, "read", IO_READ, (int fd, void *data, size_t size, size_t room),
         (fd, data, size, room))

SOCKET(send, "send", IO_WRITE, (int fd, void *data, size_t size, int flags),
       (fd, data, size, flags))
SOCKET(recv, "recv", IO_READ, (int fd, void *data, size_t size, int flags),
       (fd, data, size, flags))
SOCKET(__recv_chk, "recv", IO_READ, (int fd, void *data, size_t size, size_t room, int flags),
       (fd, data, size, room, flags))
SOCKET(sendto, "sendto", IO_WRITE,
       (int fd, void *data, size_t size, int flags, void *peer, socklen_t length),
       (fd, data, size, flags, peer, length))
SOCKET(recvfrom, "recvfrom", IO_READ,
       (int fd, void *data, size_t size, int flags, void *peer, socklen_t *length),
       (fd, data, size, flags, peer, length))
SOCKET(sendmsg, "sendmsg", IO_WRITE, (int fd, void *message, int flags), (fd, message, flags))
SOCKET(recvmsg, "recvmsg", IO_READ, (int fd, void *message, int flags), (fd, message, flags))

SEND_FILE(sendfile) SEND_FILE(sendfile64)
COPY(copy_file_range, "copy_file_range",
     (int from, off_t *from_offset, int to, off_t *to_offset, size_t size, unsigned flags),
     (from, from_offset, to, to_offset, size, flags))

/* A program that finds these at run time must not find them where the C library has none. */
#if __GLIBC_PREREQ(2, 34)
WRAP_AFTER(files_forget_range(first, last), int, close_range, "close_range", IO_OTHER,
           (unsigned first, unsigned last, int flags), (first, last, flags), )
WRAP_AFTER(files_forget_range((unsigned)first, UINT_MAX), int, closefrom, "closefrom", IO_OTHER,
           (int first), (first), )
#endif
