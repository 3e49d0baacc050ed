#include "perfctr/events/group_text.h"

#include "base/array.h"
#include "base/text.h"
#include "perfctr/events/event.h"

#include <stdio.h>
#include <string.h>

/* It is a comment to other readers of LIKWID's format. */
#define MEANING_KEYWORD "#@meaning"

static const char BLANKS[] = " \t";

enum section { SECTION_NONE, SECTION_EVENTS, SECTION_METRICS };

struct group_reader {
    struct textfile file;
    struct group_text *group;
    enum section section;
    bool has_eventset;
};

/* Text that was pasted from a web page has no-break spaces. */
static char *tidy(char *line)
{
    static const char NO_BREAK_SPACE[] = "\xc2\xa0";
    char *out = line;
    for (const char *in = line; *in; out++) {
        bool no_break = text_starts_with(in, NO_BREAK_SPACE);
        *out = no_break ? ' ' : *in;
        in += no_break ? strlen(NO_BREAK_SPACE) : 1;
    }
    *out = '\0';
    return text_trim(line);
}

/* What follows the keyword, or NULL. "Long jumps PMC0" is a metric, so there the case matters. */
static const char *after_keyword(const struct group_reader *reader, const char *line,
                                 const char *keyword)
{
    size_t length = strcspn(line, BLANKS);
    bool exact = line[length] && reader->section == SECTION_METRICS;
    if (length != strlen(keyword) || (exact ? strncmp : strncasecmp)(line, keyword, length) != 0)
        return NULL;
    return line + length + strspn(line + length, BLANKS);
}

static int read_event(struct group_reader *reader, char *line, struct error *err)
{
    char *rest;
    const char *counter = strtok_r(line, BLANKS, &rest), *name = strtok_r(NULL, BLANKS, &rest);
    const char *extra = strtok_r(NULL, BLANKS, &rest);
    if (!name || (extra && *extra != '#'))
        return error_set(err, "expected a counter and an event, as in 'PMC0 INSTRUCTIONS'");
    return group_text_add_event(reader->group, name, counter, reader->file.line, err);
}

/* "Big PMC0 > 5" has the shape of a name and the formula 5. "Time <ns>" is a true name. */
static bool ends_in_comparison(const char *name)
{
    const char *end = name + strlen(name), *word = end;
    while (word > name && !strchr(BLANKS, word[-1]))
        word--;
    if (end[-1] == '=')
        return end - word > 1 && strchr("<>=!", end[-2]);
    return end[-1] == '<' || (end[-1] == '>' && !strchr(name, '<') && !strstr(word, "->"));
}

static int read_metric(struct group_reader *reader, char *line, struct error *err)
{
    struct group_text *group = reader->group;
    char *formula = line + strlen(line);
    while (formula > line && !strchr(BLANKS, formula[-1]))
        formula--;
    if (formula == line)
        return error_set(err, "expected a metric's name and then its formula");
    formula[-1] = '\0';
    const char *name = tidy(line);
    if ((strchr("+-*/^(,", name[strlen(name) - 1]) || ends_in_comparison(name)) &&
        strpbrk(name, BLANKS))
        return error_set(err, "a formula must be one word, without blanks");
    if (group->metric_count == EVENT_SET_MAX_METRICS)
        return error_set(err, "more than the limit of %d metrics", EVENT_SET_MAX_METRICS);

    struct metric_request *metric = ARRAY_APPEND(group->metrics, group->metric_count);
    if (!metric)
        return error_no_memory(err);
    *metric = (struct metric_request){strdup(name), strdup(formula), NULL, reader->file.line};
    return metric->name && metric->formula ? 0 : error_no_memory(err);
}

static int read_meaning(struct group_text *group, const char *words, struct error *err)
{
    struct metric_request *metric =
        group->metric_count ? &group->metrics[group->metric_count - 1] : NULL;
    if (!metric || metric->words)
        return error_set(err, "a line '" MEANING_KEYWORD "' must follow its metric, once");
    if (meaning_parse(&(struct meaning){0}, words, err) < 0)
        return -1;
    return (metric->words = strdup(words)) ? 0 : error_no_memory(err);
}

static int read_help(struct group_reader *reader, const char *start, struct error *err)
{
    size_t size;
    FILE *help = open_memstream(&reader->group->help, &size);
    if (!help)
        return error_no_memory(err);
    if (*start)
        fprintf(help, "%s\n", start);
    for (const char *line; (line = textfile_next(&reader->file));)
        fprintf(help, "%s\n", line);
    return fclose(help) == 0 ? 0 : error_no_memory(err);
}

static int read_line(struct group_reader *reader, char *line, struct error *err)
{
    const char *rest;
    if (strncasecmp(line, MEANING_KEYWORD, strlen(MEANING_KEYWORD)) == 0)
        return read_meaning(reader->group, tidy(line + strlen(MEANING_KEYWORD)), err);
    if (!*line || *line == '#')
        return 0;
    if (!reader->group->summary && (rest = after_keyword(reader, line, "SHORT"))) {
        reader->group->summary = strdup(rest);
        return reader->group->summary ? 0 : error_no_memory(err);
    }
    if ((rest = after_keyword(reader, line, "LONG")))
        return read_help(reader, rest, err);

    if (after_keyword(reader, line, "REQUIRE_NOHT")) {
        reader->group->needs_smt_off = true;
    } else if (after_keyword(reader, line, "EVENTSET")) {
        reader->section = SECTION_EVENTS;
        reader->has_eventset = true;
    } else if (after_keyword(reader, line, "METRICS")) {
        reader->section = SECTION_METRICS;
    } else if (reader->section != SECTION_NONE) {
        return (reader->section == SECTION_EVENTS ? read_event : read_metric)(reader, line, err);
    }
    /* Like LIKWID, pass over other text before the first section, such as a title. */
    return 0;
}

int group_text_read(struct group_text *group, const char *path, struct error *err)
{
    struct group_reader reader = {.group = group};
    int status = textfile_open(&reader.file, path, GROUP_FILE_SIZE_LIMIT, err);
    for (char *line; status == 0 && (line = textfile_next(&reader.file));)
        if (read_line(&reader, tidy(line), err) < 0)
            status = error_context(err, "%s:%zu", path, reader.file.line);
    if (status == 0 && !reader.has_eventset)
        status = error_set(err, "%s is not a group file: it has no line 'EVENTSET'", path);
    textfile_close(&reader.file);
    return status;
}
