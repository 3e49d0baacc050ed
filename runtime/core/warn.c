#include "runtime/core/warn.h"

#include "base/escape.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 1400, LONGEST_QUOTE = 200 };

void warn_user(const char *format, ...)
{
    int saved_errno = errno;
    char text[LONGEST_LINE], line[4 * LONGEST_LINE + 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* One write keeps the line whole among those of other threads and ranks. */
    FILE *out = fmemopen(line, sizeof line, "w");
    if (out) {
        fputs("liblikwid: ", out);
        escape_terminal(out, text);
        putc('\n', out);
        fclose(out);
        (void)!write(STDERR_FILENO, line, strlen(line));
    } else {
        warn_of_short_memory();
    }
    errno = saved_errno;
}

static atomic_bool was_short;

void warn_of_short_memory(void)
{
    static const char line[] =
        "liblikwid: out of memory, so new regions and threads may not be measured\n";
    int saved_errno = errno;
    if (!atomic_exchange(&was_short, true))
        (void)!write(STDERR_FILENO, line, sizeof line - 1);
    errno = saved_errno;
}

bool warn_was_memory_short(void)
{
    return was_short;
}

void warn_misuse(struct region *region, enum misuse misuse)
{
    static const char *const texts[] = {
        [MISUSE_STOP] = "was stopped by a thread that had not started it",
        [MISUSE_RESET_UNKNOWN] = "was reset by a thread that had not used it",
        [MISUSE_RESET_RUNNING] = "cannot be reset while it runs",
        [MISUSE_WORK] = "was given work that is negative or no number",
    };
    unsigned bit = 1U << misuse;
    if (!region || __atomic_fetch_or(&region->warnings, bit, __ATOMIC_RELAXED) & bit)
        return;
    warn_user("region '%.*s%s' %s; such calls are ignored", LONGEST_QUOTE, region->name,
              strlen(region->name) > LONGEST_QUOTE ? "..." : "", texts[misuse]);
}
