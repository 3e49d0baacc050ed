/* The markers as Fortran calls them: arguments by address, and the lengths of strings last. */
#include "markerapi/likwid-marker.h"
#include "runtime/core/process.h"

#include <string.h>

/* Older compilers pass the length as 32 bits, and leave the rest of the register undefined. */
typedef unsigned text_length;

EXPORTED void likwid_markerinit_(void);
EXPORTED void likwid_markerthreadinit_(void);
EXPORTED void likwid_markerregisterregion_(const char *tag, text_length length);
EXPORTED void likwid_markerstartregion_(const char *tag, text_length length);
EXPORTED void likwid_markerstopregion_(const char *tag, text_length length);
EXPORTED void likwid_markergetregion_(const char *tag, int *nr_events, double *events, double *time,
                                      int *count, text_length length);
EXPORTED void likwid_markerdeclarework_(const char *tag, const double *flops, const double *bytes,
                                        text_length length);
EXPORTED void likwid_markerresetregion_(const char *tag, text_length length);
EXPORTED void likwid_markernextgroup_(void);
EXPORTED void likwid_markerwritefile_(const char *path, text_length length);
EXPORTED void likwid_markerclose_(void);

/* Without the blanks that pad it. One byte past the limit is enough to have a tag refused. */
static size_t trimmed_length(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length <= LIKWID_MARKER_MAX_TAG ? length : LIKWID_MARKER_MAX_TAG + 1;
}

static char *terminate(char *copy, const char *text, size_t length)
{
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

static void call_with_text(int (*function)(const char *), const char *text, size_t length)
{
    if (atomic_load_explicit(&process_state, memory_order_relaxed) == PROCESS_OFF)
        return;
    length = trimmed_length(text, length);
    char copy[length + 1];
    function(terminate(copy, text, length));
}

void likwid_markerinit_(void)
{
    likwid_markerInit();
}

void likwid_markerthreadinit_(void)
{
    likwid_markerThreadInit();
}

void likwid_markerregisterregion_(const char *tag, text_length length)
{
    call_with_text(likwid_markerRegisterRegion, tag, length);
}

void likwid_markerstartregion_(const char *tag, text_length length)
{
    call_with_text(likwid_markerStartRegion, tag, length);
}

void likwid_markerstopregion_(const char *tag, text_length length)
{
    call_with_text(likwid_markerStopRegion, tag, length);
}

void likwid_markergetregion_(const char *tag, int *nr_events, double *events, double *time,
                             int *count, text_length length)
{
    size_t used = trimmed_length(tag, length);
    char copy[used + 1];
    likwid_markerGetRegion(terminate(copy, tag, used), nr_events, events, time, count);
}

void likwid_markerdeclarework_(const char *tag, const double *flops, const double *bytes,
                               text_length length)
{
    size_t used = trimmed_length(tag, length);
    char copy[used + 1];
    likwid_markerDeclareWork(terminate(copy, tag, used), *flops, *bytes);
}

void likwid_markerresetregion_(const char *tag, text_length length)
{
    call_with_text(likwid_markerResetRegion, tag, length);
}

void likwid_markernextgroup_(void)
{
    likwid_markerNextGroup();
}

void likwid_markerwritefile_(const char *path, text_length length)
{
    call_with_text(likwid_markerWriteFile, path, length);
}

void likwid_markerclose_(void)
{
    likwid_markerClose();
}
