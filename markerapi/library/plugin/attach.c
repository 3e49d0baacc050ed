#include "markerapi/library/plugin/attach.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct library_markers *library_markers;

struct library_settings library_settings(void)
{
    return (struct library_settings){getenv("LIKWID_EVENTS"), getenv("LIKWID_THREADS"),
                                     getenv("LIKWID_FILEPATH"), getenv("LIKWID_PERF_PID"),
                                     getenv("LIKWID_SILENT")};
}

void library_say(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "liblikwid: %s\n", text);
}

void library_say_notes(struct strlist *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        library_say("%s", notes->items[i]);
    strlist_clear(notes);
}

static int as_errno(const struct error *err)
{
    return err->code ? -err->code : -EINVAL;
}

int library_fail(const struct error *err)
{
    library_say("%s", err->message);
    return as_errno(err);
}

int library_fail_once(const struct error *err)
{
    enum { MOST_CAUSES = 64 };
    static struct strlist said;
    size_t before = said.count;
    if (before < MOST_CAUSES)
        strlist_add_once(&said, "%s", err->message);
    if (said.count > before)
        library_say("%s", err->message);
    return as_errno(err);
}
