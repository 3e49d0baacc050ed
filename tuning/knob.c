#include "tuning/knob.h"

#include "base/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *cure(int cause)
{
    switch (cause) {
    case EACCES:
        return "run it as root, have root make that file writable, or ask the batch system "
               "(srun --cpu-freq)";
    case EROFS:
        return "/sys is mounted read-only, as in a container; run it on the host";
    case EPERM:
        return "the firmware or the driver's mode forbids it; see the BIOS setup and dmesg";
    case ENOENT:
        return "this driver has no such setting; likwid-setFrequencies -p shows what there is";
    default:
        return "the driver refuses; likwid-setFrequencies -l -m lists what it takes, and dmesg may "
               "say more";
    }
}

static int refuse(const char *path, int cause, struct error *err)
{
    error_format(err, 0, "cannot write %.700s: %s; %s", path, strerror(cause), cure(cause));
    err->code = cause;
    return -1;
}

int knob_check(const char *folder, const char *file, struct error *err)
{
    char path[PATH_MAX];
    int fd = sysfs_path(path, "%s/%s", folder, file) < 0 ? -1 : open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return refuse(path, errno, err);
    close(fd);
    return 0;
}

int knob_write(const char *folder, const char *file, const char *text, struct error *err)
{
    char path[PATH_MAX];
    int fd = sysfs_path(path, "%s/%s", folder, file) < 0
                 ? -1
                 : open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    int cause = fd < 0 || write(fd, text, strlen(text)) < 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    return cause ? refuse(path, cause, err) : 0;
}

int knob_write_number(const char *folder, const char *file, long number, struct error *err)
{
    char text[32];
    snprintf(text, sizeof text, "%ld", number);
    return knob_write(folder, file, text, err);
}

const char *knob_gigahertz(long khz, char text[static 32])
{
    if (khz < 0)
        return "-";
    int length = snprintf(text, 32, "%ld.%06ld", khz / 1000000, khz % 1000000);
    while (text[length - 1] == '0' && text[length - 2] != '.')
        text[--length] = '\0';
    return text;
}
