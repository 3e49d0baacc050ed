#include "runtime/plugin/marker_file.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/number.h"
#include "base/output.h"
#include "base/textfile.h"
#include "perfctr/events/event_set.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30 };

struct value *marker_file_add_thread(struct filed_region *region, int cpu, uint64_t calls)
{
    struct filed_thread *thread = ARRAY_APPEND(region->threads, region->thread_count);
    if (!thread)
        return NULL;
    *thread = (struct filed_thread){
        cpu, calls, calloc(ROW_EVENTS + region->event_count, sizeof *thread->values)};
    return thread->values;
}

/* ---- Reading ---- */

static char *next_word(char **line)
{
    char *word = strtok_r(NULL, " \t", line);
    return word ? word : "";
}

static int take_integer(char **line, long low, long high, long *value, struct error *err)
{
    return number_parse_integer(next_word(line), low, high, value, err);
}

static int take_value(char **line, struct value *value, struct error *err)
{
    const char *word = next_word(line);
    double number;
    if (strcmp(word, "-") == 0 || strcasecmp(word + (*word == '-'), "nan") == 0)
        return 0;
    if (number_parse_real(word, &number, err) < 0)
        return -1;
    *value = value_measured(number);
    return 0;
}

/* Undoes escape_terminal(), which keeps a tag on its line. */
static char *unescape(char *tag)
{
    char *out = tag;
    for (const char *in = tag; *in; out++) {
        bool coded = in[0] == '\\' && in[1] == 'x' && isxdigit((unsigned char)in[2]) &&
                     isxdigit((unsigned char)in[3]);
        long byte = coded ? strtol((char[]){in[2], in[3], '\0'}, NULL, 16) : 0;
        coded = byte && (byte < ' ' || byte > '~');
        *out = (char)(coded ? byte : *in);
        in += coded ? 4 : 1;
    }
    *out = '\0';
    return tag;
}

/* ID:TAG-GROUP */
static int read_region(struct marker_file *file, char *line, struct error *err)
{
    char *id = strsep(&line, ":"), *dash = line ? strrchr(line, '-') : NULL;
    long number, group, expected = (long)file->region_count;
    if (!dash || number_parse_integer(id, expected, expected, &number, err) < 0 ||
        number_parse_integer(dash + 1, 0, INT_MAX, &group, err) < 0)
        return error_set(err, "expected %ld:TAG-GROUP", expected);
    *dash = '\0';
    struct filed_region *region = ARRAY_APPEND(file->regions, file->region_count);
    if (region)
        *region = (struct filed_region){strdup(unescape(line)), (int)group};
    return region && region->tag ? 0 : error_no_memory(err);
}

/* ID GROUP CPU CALLS SECONDS COUNT VALUE... [SPAN...] */
static int read_thread(struct marker_file *file, char *line, struct error *err)
{
    long id, group, cpu, calls, count;
    struct value seconds = {0};
    if (take_integer(&line, 0, (long)file->region_count - 1, &id, err) < 0)
        return error_context(err, "region");
    struct filed_region *region = &file->regions[id];
    if (take_integer(&line, region->group, region->group, &group, err) < 0 ||
        take_integer(&line, -1, INT_MAX, &cpu, err) < 0 ||
        take_integer(&line, 0, LONG_MAX, &calls, err) < 0 || take_value(&line, &seconds, err) < 0 ||
        take_integer(&line, 0, EVENT_SET_MAX_EVENTS, &count, err) < 0)
        return -1;
    if (region->thread_count && (size_t)count != region->event_count)
        return error_set(err, "the region has %zu events on an earlier line", region->event_count);
    region->event_count = count;
    struct value *values = marker_file_add_thread(region, (int)cpu, calls);
    if (!values)
        return error_no_memory(err);
    values[ROW_TIME] = seconds;
    for (long i = 0; i < count; i++)
        if (take_value(&line, &values[ROW_EVENTS + i], err) < 0)
            return -1;
    for (long i = 0; i < count && line[strspn(line, " \t")]; i++) {
        struct value span = {0};
        if (take_value(&line, &span, err) < 0)
            return -1;
        values[ROW_EVENTS + i].span = (float)span.number;
    }
    return 0;
}

static int read_lines(struct marker_file *file, struct textfile *text, struct error *err)
{
    char *line = textfile_next(text);
    long threads, regions;
    if (!line || take_integer(&line, 0, INT_MAX, &threads, err) < 0 ||
        take_integer(&line, 0, INT_MAX, &regions, err) < 0)
        return error_set(err, "expected the numbers of threads, regions and groups");
    while ((line = textfile_next(text)))
        if (*line &&
            ((long)file->region_count < regions ? read_region : read_thread)(file, line, err))
            return -1;
    return (long)file->region_count < regions ? error_set(err, "the file ends too early") : 0;
}

int marker_file_read(struct marker_file *file, const char *path, struct error *err)
{
    struct textfile text;
    if (textfile_open(&text, path, LARGEST_FILE, err) < 0)
        return -1;
    int status = read_lines(file, &text, err);
    if (status < 0) {
        error_prepend(err, "%s:%zu", path, text.line);
        marker_file_clear(file);
    }
    textfile_close(&text);
    return status;
}

/* ---- Writing ---- */

static void write_thread(size_t id, const struct filed_region *region,
                         const struct filed_thread *thread, FILE *out)
{
    const struct value *events = thread->values + ROW_EVENTS;
    bool has_spans = false;
    fprintf(out, "%zu %d %d %" PRIu64 " %.9Le %zu", id, region->group, thread->cpu, thread->calls,
            value_number(thread->values[ROW_TIME]), region->event_count);
    for (size_t i = 0; i < region->event_count; i++) {
        fprintf(out, " %.16Le", value_number(events[i]));
        has_spans |= events[i].span > 0;
    }
    for (size_t i = 0; has_spans && i < region->event_count; i++)
        fprintf(out, " %.6e", events[i].span);
    putc('\n', out);
}

int marker_file_write(const struct marker_file *file, const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    FILE *out = output.stream;
    locale_t former = uselocale(number_locale());
    fprintf(out, "%zu %zu %zu\n", file->thread_count, file->region_count, file->group_count);
    for (size_t id = 0; id < file->region_count; id++) {
        fprintf(out, "%zu:", id);
        escape_terminal(out, file->regions[id].tag);
        fprintf(out, "-%d\n", file->regions[id].group);
    }
    for (size_t id = 0; id < file->region_count; id++)
        for (size_t i = 0; i < file->regions[id].thread_count; i++)
            write_thread(id, &file->regions[id], &file->regions[id].threads[i], out);
    uselocale(former);
    return output_commit(&output, err);
}

void marker_file_clear(struct marker_file *file)
{
    for (size_t i = 0; i < file->region_count; i++) {
        struct filed_region *region = &file->regions[i];
        for (size_t k = 0; k < region->thread_count; k++)
            free(region->threads[k].values);
        free(region->threads);
        free(region->tag);
    }
    free(file->regions);
    *file = (struct marker_file){0};
}
