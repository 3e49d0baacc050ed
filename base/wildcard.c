#include "base/wildcard.h"

static const char *next_character(const char *text, const char *end)
{
    do
        text++;
    while (text < end && (*text & 0xc0) == 0x80);
    return text;
}

static bool covers(const char *pattern, char any_run, const char *text, size_t length, bool lowered)
{
    const char *end = text + length;
    /* Only the latest run ever needs to grow, so the time is at worst quadratic. */
    const char *after_run = NULL, *run_end = NULL;
    while (text < end) {
        if (*pattern == any_run) {
            after_run = ++pattern;
            run_end = text;
        } else if (*pattern == '?') {
            pattern++;
            text = next_character(text, end);
        } else if ((lowered ? wildcard_lower(*pattern) : *pattern) == *text) {
            pattern++;
            text++;
        } else if (after_run) {
            pattern = after_run;
            text = run_end = next_character(run_end, end);
        } else {
            return false;
        }
    }
    while (*pattern == any_run)
        pattern++;
    return !*pattern;
}

bool wildcard_covers(const char *pattern, char any_run, const char *text, size_t length)
{
    return covers(pattern, any_run, text, length, false);
}

bool wildcard_covers_lowered(const char *pattern, char any_run, const char *text, size_t length)
{
    return covers(pattern, any_run, text, length, true);
}
