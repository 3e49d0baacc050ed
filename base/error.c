#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(struct error *err, const char *text)
{
    size_t used = strlen(err->message);
    snprintf(err->message + used, sizeof err->message - used, ": %.*s",
             (int)(sizeof err->message - 3), text);
}

void error_format(struct error *err, int code, const char *format, ...)
{
    int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->code = code;
    if (code) {
        char text[128];
        append(err, strerror_r(code, text, sizeof text));
    }
    errno = saved_errno;
}

void error_prepend(struct error *err, const char *format, ...)
{
    struct error cause = *err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    append(err, cause.message);
}

void scoped_free(void *pointer_address)
{
    void *pointer;
    memcpy(&pointer, pointer_address, sizeof pointer);
    free(pointer);
}
