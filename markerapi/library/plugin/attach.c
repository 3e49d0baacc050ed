#include "markerapi/library/plugin/attach.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct library_markers *library_markers;

struct library_settings library_settings(void)
{
    return (struct library_settings){getenv("LIKWID_EVENTS"), getenv("LIKWID_THREADS"),
                                     getenv("LIKWID_FILEPATH"), getenv("LIKWID_PERF_PID")};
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

int library_fail(const struct error *err)
{
    library_say("%s", err->message);
    return err->code ? -err->code : -EINVAL;
}
