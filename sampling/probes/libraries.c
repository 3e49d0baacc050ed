#include "sampling/probes/libraries.h"

#include "launch/capture.h"

#include <string.h>

/* "\tlibm.so.6 => /lib/libm.so.6 (0x7f00)", or without the first name */
static void read_line(struct strlist *paths, const char *line)
{
    const char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
    const char *path = arrow ? arrow + strlen(" => ") : line + strspn(line, "\t ");
    if (address && address > path && strncmp(address, "(0x", 3) == 0 &&
        (arrow || strchr(path, '/')))
        strlist_addf(paths, "%.*s", (int)(address - 1 - path), path);
}

int libraries_list(struct strlist *paths, const char *program, struct error *err)
{
    struct strlist lines = {0};
    int status = capture_lines(&lines, (char *[]){"ldd", "--", (char *)program, NULL}, err);
    for (size_t i = 0; i < lines.count; i++)
        read_line(paths, lines.items[i]);
    strlist_clear(&lines);
    return paths->failed ? error_no_memory(err) : status;
}
