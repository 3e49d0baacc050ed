/* Which file each descriptor stands for. All of it leaves errno alone. */
#ifndef INTERCEPT_IO_FILES_H
#define INTERCEPT_IO_FILES_H

enum { FILES_LONGEST_NAME = 1024 };

/* Add IO_READ or IO_WRITE to the first two. */
enum file_event { FILE_BYTES = 0, FILE_BANDWIDTH = 2, FILE_EVENT_COUNT = 4 };

struct file {
    const char *_Atomic name; /* lives for ever; NULL if it is not known */
    struct region *_Atomic events[FILE_EVENT_COUNT];
};

/* The kernel names a descriptor that was not seen being opened. NULL if memory is short. */
struct file *files_at(int fd);

/* These take a negative descriptor, from a call that failed. */
void files_opened(int fd, const char *path);
void files_copied(int fd, int original);
void files_forget(int fd);
void files_forget_range(unsigned first, unsigned last);

#endif
