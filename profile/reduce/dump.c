#include "profile/reduce/dump.h"

#include "base/keyed.h"
#include "base/number.h"
#include "base/strlist.h"
#include "profile/select/timer_name.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LIMIT = 1 << 20 };

/* The line `WHO INDEX "NAME" excl|incl VALUE PERCENT GROUP="..."`, which a table row follows. */
struct dump_entry {
    char who; /* 't' for the total, 'm' for the mean, or the first digit of a thread */
    char *name, *groups;
    bool inclusive, untimed;
    double value, percent, calls, child_calls;
};

struct dump_reader {
    FILE *in;
    size_t line;
    char *entry_text, *row_text; /* of LINE_LIMIT bytes */
    bool in_total;
};

/* 1 for a line, 0 at the end. */
static int read_line(struct dump_reader *reader, char *text, struct error *err)
{
    text[LINE_LIMIT - 1] = '.';
    if (!fgets(text, LINE_LIMIT, reader->in))
        return 0;
    reader->line++;
    return text[LINE_LIMIT - 1] ? 1 : error_set(err, "the line is longer than 1 MB");
}

static char *find_last(char *text, const char *part)
{
    char *last = NULL;
    for (; (text = strstr(text, part)); text++)
        last = text;
    return last;
}

/* Takes two numbers from the words of `text`, after the first `skipped` words. */
static int parse_pair(const char *text, size_t skipped, double *first, double *second,
                      struct error *err)
{
    SCOPED(strlist_clear) struct strlist words = {0};
    strlist_split(&words, text, " \t\r\n");
    if (words.count < skipped + 2)
        return error_set(err, "numbers are missing");
    return number_parse_real(words.items[skipped], first, err) < 0
               ? -1
               : number_parse_real(words.items[skipped + 1], second, err);
}

/* Names may hold quotes, so the line is taken apart from the right. */
static int parse_entry(struct dump_entry *entry, char *text, char *groups, struct error *err)
{
    *groups = '\0';
    entry->groups = groups + strlen(" GROUP=\"");
    cut_at(entry->groups, "\"");
    char *opening = strchr(text, '"'), *closing = strrchr(text, '"');
    if (opening == closing)
        return error_set(err, "the name is not in quotes");
    *closing = '\0';
    entry->who = text[0];
    entry->name = opening + 1;
    entry->inclusive = strstr(closing + 1, "incl");
    entry->untimed = strstr(entry->name, TAU_UNTIMED_MARK);
    /* Calls that were only counted have no values. */
    return entry->untimed ? 0 : parse_pair(closing + 1, 1, &entry->value, &entry->percent, err);
}

static int add_entry(struct dump *dump, struct dump_entry *entry, struct error *err)
{
    if (strstr(entry->name, TAU_PATH_SEPARATOR))
        return 0;
    timer_name_strip(entry->name);
    if (strcmp(entry->name, TAU_ROOT_NAME) == 0)
        return 0;
    struct dump_routine *routine =
        KEYED_TEXT(&dump->names, entry->name, dump->routines, dump->count);
    if (dump->names.added)
        *routine =
            (struct dump_routine){keyset_key(&dump->names, dump->count - 1), strdup(entry->groups)};
    if (!routine || !routine->groups)
        return error_no_memory(err);
    if (!entry->inclusive) {
        routine->exclusive += entry->value;
        return 0;
    }
    routine->inclusive += entry->value;
    routine->percent += entry->percent;
    routine->calls += entry->calls;
    routine->timed_calls += entry->untimed ? 0 : entry->calls;
    routine->child_calls += entry->child_calls;
    return 0;
}

static int read_entry(struct dump *dump, struct dump_reader *reader, char *groups,
                      struct error *err)
{
    struct dump_entry entry = {0};
    if (parse_entry(&entry, reader->entry_text, groups, err) < 0)
        return -1;
    int status = read_line(reader, reader->row_text, err);
    if (status <= 0)
        return status < 0 ? -1 : error_set(err, "the dump ends too early");
    if (parse_pair(reader->row_text, 3, &entry.calls, &entry.child_calls, err) < 0)
        return -1;
    /* The total, if there is one, follows the threads and replaces them. */
    if (entry.who == 't' && !reader->in_total) {
        reader->in_total = true;
        dump_clear(dump);
    }
    return entry.who == 'm' ? 0 : add_entry(dump, &entry, err);
}

int dump_read(struct dump *dump, FILE *in, const char *name, struct error *err)
{
    struct dump_reader reader = {in, .entry_text = malloc(LINE_LIMIT),
                                 .row_text = malloc(LINE_LIMIT)};
    bool recognised = false;
    int status = reader.entry_text && reader.row_text ? 0 : error_no_memory(err);
    while (status >= 0 && (status = read_line(&reader, reader.entry_text, err)) > 0) {
        char *groups = find_last(reader.entry_text, " GROUP=\"");
        if (!recognised)
            recognised = strstr(reader.entry_text, "default.dep");
        else if (groups)
            status = read_entry(dump, &reader, groups, err);
    }
    if (ferror(in))
        status = error_system(err, errno, "cannot read %s", name);
    else if (status < 0)
        status = error_context(err, "%s:%zu", name, reader.line);
    else if (!recognised)
        status = error_set(err, "%s is not the output of pprof -d", name);
    free(reader.entry_text);
    free(reader.row_text);
    return status;
}

void dump_clear(struct dump *dump)
{
    for (size_t i = 0; i < dump->count; i++)
        free(dump->routines[i].groups);
    free(dump->routines);
    keyset_clear(&dump->names);
    *dump = (struct dump){0};
}
