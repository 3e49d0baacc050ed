#include "profile/output/xml.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/escape.h"
#include "base/number.h"
#include "result/tau/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct document {
    const struct profile *profile;
    const struct result_place *place;
    struct keyset *taken;   /* the numbers of its definitions */
    struct tau_file *files; /* one for each metric; they list the same timers */
    char thread[64];
    FILE *out;
};

static void write_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    escape_xml(out, text);
    fprintf(out, "</%s>", tag);
}

static void write_thread(const struct document *document, int context)
{
    const struct result_rank *rank = document->profile->rank;
    FILE *out = document->out;
    fprintf(out, "<thread id=\"%s\" node=\"%d\" context=\"%d\" thread=\"%d\">\n<metadata>\n",
            document->thread, rank->rank, context, document->place->thread);
    for (size_t i = 0; i + 1 < rank->metadata.count; i += 2) {
        tau_write_attribute(out, rank->metadata.items[i], rank->metadata.items[i + 1]);
        putc('\n', out);
    }
    fputs("</metadata>\n</thread>\n", out);
}

/*
 * Opens a definition, and returns its number or -1. The number comes from the name, so that it is
 * the same in all documents, whichever process writes them.
 */
static long define(const struct document *document, const char *tag, const char *name)
{
    long number = (long)(keyset_hash(name, strlen(name)) % (INT32_MAX / 2));
    while (keyset_find(document->taken, &number, sizeof number) >= 0)
        number++;
    fprintf(document->out, "<%s id=\"%ld\">", tag, number);
    write_element(document->out, "name", name);
    return keyset_add(document->taken, &number, sizeof number) < 0 ? -1 : number;
}

/* How many of these metrics the row has. Untimed calls say by their group that they have none. */
static size_t count_values(const struct document *document, size_t row, size_t first, size_t end)
{
    size_t count = 0;
    for (const struct tau_file *file = document->files + first; file < document->files + end;
         file++)
        count += !isnan(file->timers[row].exclusive + file->timers[row].inclusive) ||
                 strcmp(file->timers[row].group, TAU_UNTIMED_GROUP) == 0;
    return count;
}

/* The rows that have all of the metrics from `first` to before `end`. */
static void write_rows(const struct document *document, const long *numbers, size_t first,
                       size_t end, FILE *data)
{
    fprintf(data, "<interval_data metrics=\"%zu", first);
    for (size_t i = first + 1; i < end; i++)
        fprintf(data, " %zu", i);
    fputs("\">\n", data);
    for (size_t row = 0; row < document->files->timer_count; row++) {
        const struct tau_timer *timer = &document->files->timers[row];
        if (count_values(document, row, first, end) < end - first)
            continue;
        fprintf(data, "%ld %.0f %.0f", numbers[row], fmax(timer->calls, 0),
                fmax(timer->child_calls, 0));
        for (size_t i = first; i < end; i++)
            fprintf(data, " %.16G %.16G", fmax(document->files[i].timers[row].exclusive, 0),
                    fmax(document->files[i].timers[row].inclusive, 0));
        putc('\n', data);
    }
    fputs("</interval_data>\n", data);
}

/* These two write the definitions to the document, and the lines that use them to `data`. */
static int write_timers(const struct document *document, FILE *data)
{
    size_t metric_count = document->profile->metrics.count, together = metric_count;
    SCOPED_FREE long *numbers = array_new(document->files->timer_count, sizeof *numbers);
    if (!numbers)
        return -1;
    for (size_t row = 0; row < document->files->timer_count; row++) {
        const struct tau_timer *timer = &document->files->timers[row];
        size_t values = count_values(document, row, 0, metric_count);
        if (!values)
            continue;
        /* The format has no word for a value that was not measured, so each metric gets a list. */
        if (values < metric_count)
            together = 1;
        if ((numbers[row] = define(document, "event", timer->name)) < 0)
            return -1;
        write_element(document->out, "group", timer->group);
        fputs("</event>\n", document->out);
    }
    for (size_t first = 0; first < metric_count; first += together)
        write_rows(document, numbers, first, first + together, data);
    return 0;
}

static int write_user_events(const struct document *document, FILE *data)
{
    fputs("<atomic_data>\n", data);
    for (size_t i = 0; i < document->files->event_count; i++) {
        const struct tau_event *event = &document->files->events[i];
        long number = define(document, "userevent", event->name);
        if (number < 0)
            return -1;
        fputs("</userevent>\n", document->out);
        fprintf(data, "%ld %.0f %.16G %.16G %.16G %.16G\n", number, event->count, event->maximum,
                event->minimum, event->mean, event->sum_of_squares);
    }
    fputs("</atomic_data>\n", data);
    return 0;
}

static int write_contents(const struct document *document, const char *label)
{
    const struct metrics *metrics = &document->profile->metrics;
    FILE *out = document->out;
    char *lines;
    size_t size;
    FILE *data = open_memstream(&lines, &size);
    if (!data)
        return -1;
    fprintf(out, "<definitions thread=\"%s\">\n", document->thread);
    for (size_t i = 0; i < metrics->count; i++) {
        fprintf(out, "<metric id=\"%zu\">", i);
        write_element(out, "name", metrics->items[i].name);
        fputs("</metric>\n", out);
    }
    int status = write_timers(document, data) < 0 ? -1 : write_user_events(document, data);
    if (fclose(data))
        return -1;
    fprintf(out, "</definitions>\n<profile thread=\"%s\">\n", document->thread);
    write_element(out, "name", label);
    fprintf(out, "\n<timestamp>%" PRIu64 "</timestamp>\n%s</profile>\n",
            clock_nanoseconds(CLOCK_REALTIME) / 1000, lines);
    free(lines);
    return status;
}

static int write_document(struct document *document, const char *label, struct error *err)
{
    const struct profile *profile = document->profile;
    int context = (int)profile_number(profile, KEY_CONTEXT);
    snprintf(document->thread, sizeof document->thread, "%d.%d.%d.%lld", profile->rank->rank,
             context, document->place->thread, profile_number(profile, "pid"));
    locale_t users_locale = uselocale(number_locale());
    fputs("<profile_xml>\n", document->out);
    write_thread(document, context);
    int status = write_contents(document, label);
    fputs("</profile_xml>\n", document->out);
    uselocale(users_locale);
    return status < 0 ? error_no_memory(err) : 0;
}

static int export_and_write(struct document document, const char *label, struct error *err)
{
    const struct profile *profile = document.profile;
    const struct metrics *metrics = &profile->metrics;
    if (!(document.files = calloc(metrics->count, sizeof *document.files)))
        return error_no_memory(err);
    int status = 0;
    document.taken = &(struct keyset){0};
    for (size_t i = 0; status == 0 && i < metrics->count; i++)
        status = tau_export(&document.files[i], profile->result, document.place, metrics->group,
                            &metrics->items[i], profile_callpath_depth(profile), err);
    if (status == 0)
        status = write_document(&document, label, err);
    for (size_t i = 0; i < metrics->count; i++)
        tau_file_clear(&document.files[i]);
    free(document.files);
    keyset_clear(document.taken);
    return status;
}

/* Others add to the file too, so a failure takes back what it wrote. */
static int add_to_file(const char *path, const char *text, size_t size, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_system(err, errno, "cannot write %s", path);
    fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    off_t start = lseek(fd, 0, SEEK_END);
    ssize_t written = 0;
    for (; size && (written = write(fd, text, size)) > 0; size -= (size_t)written)
        text += written;
    int status = size ? error_system(err, errno, "cannot write %s", path) : 0;
    if (size)
        (void)!ftruncate(fd, start);
    return close(fd) < 0 && !status ? error_system(err, errno, "cannot write %s", path) : status;
}

static int append(struct document *document, size_t place_count, const char *path,
                  const char *label, struct error *err)
{
    char *text = NULL;
    size_t size;
    if (!(document->out = open_memstream(&text, &size)))
        return error_no_memory(err);
    int status = 0;
    for (size_t i = 0; status == 0 && i < place_count; i++, document->place++)
        status = export_and_write(*document, label, err);
    if (fclose(document->out) != 0 && status == 0)
        status = error_no_memory(err);
    if (status == 0)
        status = add_to_file(path, text, size, err);
    free(text);
    return status;
}

int xml_add_snapshot(const struct profile *profile, const struct result_place *place,
                     const struct shelf *shelf, const char *label, struct error *err)
{
    char path[PATH_MAX + 96];
    snprintf(path, sizeof path, "%s/%ssnapshot.%d.%lld.%d", shelf->folder, shelf->prefix,
             profile->rank->rank, profile_number(profile, KEY_CONTEXT), place->thread);
    return append(&(struct document){profile, place}, 1, path, label, err);
}

int xml_add_merged(const struct profile *profile, const struct shelf *shelf, struct error *err)
{
    char path[PATH_MAX + 96];
    snprintf(path, sizeof path, "%s/%s" TAU_MERGED_FILE, shelf->folder, shelf->prefix);
    return append(&(struct document){profile, profile->rank->places}, profile->rank->place_count,
                  path, "final", err);
}
