#include "result/live/record.h"

#include "base/clock.h"
#include "base/keyed.h"
#include "base/secrets.h"
#include "result/live/events.h"
#include "result/live/mapped.h"
#include "result/live/places.h"
#include "result/live/start_up.h"
#include "result/live/waits.h"
#include "result/outcome.h"
#include "result/sampled.h"
#include "result/units.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process, over all the programs that it has been. */
struct filled_process {
    struct live_process outcome;
    long main_place;
};

/* A rank that records have added places to. Its places are put in order at the end. */
struct filled_rank {
    int rank;
    int32_t host;
    struct keyset cpus; /* in the order of the user's list */
    struct crowds crowds;
    struct keyset process_keys; /* numbers `processes` */
    struct filled_process *processes;
    size_t process_count;
};

struct record_reader {
    struct result *result;
    struct resolver resolver;
    struct live_samples samples; /* of the record at hand */
    struct filled_rank *filled;
    size_t filled_count;
};

/* Searches from the end, so that it finds the rank of the latest repeat. */
static struct result_rank *find_rank(const struct result *result, int number, int32_t host)
{
    for (size_t i = result->rank_count; i-- > 0;)
        if (result->ranks[i].rank == number && result->ranks[i].host == host)
            return &result->ranks[i];
    return NULL;
}

static struct result_rank *insert_rank(struct result *result, const struct live_header *header,
                                       int32_t machine, struct error *err)
{
    struct result_rank *rank = result_add_rank(result, header->rank, header->host, machine, err);
    for (; rank && rank > result->ranks && rank[-1].rank > header->rank; rank--) {
        struct result_rank later = rank[-1];
        rank[-1] = rank[0];
        rank[0] = later;
    }
    return rank;
}

/* Adds the entry if the rank has none yet. NULL if memory is short. */
static struct filled_rank *filled_rank_of(struct record_reader *reader,
                                          const struct result_rank *rank,
                                          const struct description *description)
{
    for (size_t i = reader->filled_count; i-- > 0;)
        if (reader->filled[i].rank == rank->rank && reader->filled[i].host == rank->host)
            return &reader->filled[i];
    struct filled_rank *filled = ARRAY_APPEND(reader->filled, reader->filled_count);
    if (!filled)
        return NULL;
    *filled = (struct filled_rank){rank->rank, rank->host};
    for (size_t i = 0; i < description->cpu_count; i++)
        if (keyset_add(&filled->cpus, &description->cpus[i], sizeof(int)) < 0)
            return NULL;
    return filled;
}

static int set_metadata(struct strlist *metadata, const char *key, const char *value)
{
    for (size_t i = 0; i + 1 < metadata->count; i += 2) {
        if (strcmp(metadata->items[i], key) != 0)
            continue;
        char *copy = strdup(value);
        if (!copy)
            return -1;
        free(metadata->items[i + 1]);
        metadata->items[i + 1] = copy;
        return 0;
    }
    return strlist_add(metadata, key) < 0 ? -1 : strlist_add(metadata, value);
}

static int add_waits(struct record_reader *reader, const struct live_entries *entries,
                     struct result_rank *rank)
{
    char *text = live_waits_text(entries, &reader->resolver);
    int status = text ? waits_keep(&rank->metadata, text) : -1;
    free(text);
    return status;
}

static int add_events(struct record_reader *reader, const struct live_header *header,
                      struct result_rank *rank, struct error *err)
{
    SCOPED_FREE char *text = NULL;
    char key[sizeof SAMPLED_KEY + 48];
    if (live_events_text(&text, &reader->samples, &reader->resolver, err) < 0)
        return -1;
    snprintf(key, sizeof key, SAMPLED_KEY "%d.%" PRIu64, (int)header->pid, header->started);
    return text && set_metadata(&rank->metadata, key, text) < 0 ? error_no_memory(err) : 0;
}

/* Returns where the place of its main thread is kept; NULL if memory is short. */
static long *add_process(struct result *result, struct result_rank *rank,
                         struct filled_rank *filled, const struct live_entries *entries)
{
    const struct live_process *next = entries->process;
    int64_t key[] = {next->context, entries->header->pid};
    struct filled_process *process = KEYED_BYTES(&filled->process_keys, key, sizeof key,
                                                 filled->processes, filled->process_count);
    if (!process)
        return NULL;
    if (filled->process_keys.added || !next->image)
        process->main_place = RESULT_NONE;
    /* Another process may have had the same number. */
    if (!filled->process_keys.added && !next->image && process->outcome.ending != LIVE_REPLACED) {
        outcome_add(result, rank, &process->outcome);
        process->outcome = *next;
    }
    outcome_go_on(&process->outcome, next);
    return &process->main_place;
}

static int add_record(struct record_reader *reader, const struct live_entries *entries,
                      const struct description *description, struct error *err)
{
    struct result *result = reader->result;
    const struct live_header *header = entries->header;
    int32_t host = result_text(result, header->host, err);
    struct result_rank *rank = host < 0 ? NULL : find_rank(result, header->rank, host);
    if (!rank && (host < 0 || !(rank = insert_rank(result, header, description->machine, err))))
        return -1;
    if (!result->start_time)
        result->start_time = (int64_t)(header->started / NANOSECONDS_PER_SECOND);
    for (size_t i = 0; i < entries->metadata_count; i++) {
        const char *key = entries->metadata[i]->strings;
        if (set_metadata(&rank->metadata, key, live_next_string(key)) < 0)
            return error_no_memory(err);
    }
    secrets_hide_pairs(&rank->metadata);
    struct filled_rank *filled = filled_rank_of(reader, rank, description);
    if (!filled || (entries->site_count && add_waits(reader, entries, rank) < 0))
        return error_no_memory(err);
    if (add_events(reader, header, rank, err) < 0)
        return -1;
    long unshared = RESULT_NONE;
    long *main_place = entries->process ? add_process(result, rank, filled, entries) : &unshared;
    if (!main_place)
        return error_no_memory(err);
    return live_add_places(result, rank, entries, description, &reader->samples, &reader->resolver,
                           &filled->crowds, main_place, err);
}

static int parse(struct record_reader *reader, const void *bytes, size_t size, struct error *err)
{
    struct live_entries entries = {0};
    struct description description = {0};
    struct error later;
    int status = live_entries_scan(&entries, bytes, size, err);
    if (status == 0 && entries.header && entries.header->lost)
        status = error_system(err, entries.header->lost,
                              "regions are missing, because the record could not grow");
    /* Damage that took the description must not make the record pass for one of time alone. */
    struct error *next = status < 0 ? &later : err;
    if (entries.header && (status == 0 || entries.layout_count > 0) &&
        (description_read(&description, entries.description, reader->result, next) < 0 ||
         add_record(reader, &entries, &description, next) < 0))
        status = -1;
    description_clear(&description);
    live_entries_clear(&entries);
    return status;
}

/* The header comes first, so a record that grows meanwhile has all that the header promises. */
static int read_file(struct record_reader *reader, const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(err, "%s: not a live record", path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_system(err, errno, "cannot read %s", path);
    struct live_header header = {0};
    size_t size = mapped_copy_start(fd, &header, sizeof header);
    size_t wanted =
        size == sizeof header && header.used > size ? mapped_size_up_to(fd, header.used) : size;
    char *bytes = malloc(sizeof header + wanted);
    if (bytes) {
        size = mapped_copy_start(fd, bytes, wanted);
        memcpy(bytes, &header, sizeof header);
    }
    close(fd);
    int sampled = live_samples_load(&reader->samples, path, &header, err);
    if (bytes)
        start_up_take_off(path, bytes, size, &reader->samples);
    int outcome = bytes ? parse(reader, bytes, size, err) : error_no_memory(err);
    free(bytes);
    free(reader->samples.bytes);
    reader->samples = (struct live_samples){0};
    return outcome < 0 || sampled < 0 ? error_context(err, "%s", path) : 0;
}

static long column_of(const struct result_place *place, const struct keyset *cpus)
{
    long position = keyset_find(cpus, &place->cpu, sizeof place->cpu);
    return position < 0 || place->cpu == RESULT_NONE ? LONG_MAX : position;
}

/* Pinned threads come first, in the order in which `cpus` numbers their CPUs; then by number. */
static int compare_places(const void *left, const void *right, void *cpus)
{
    const struct result_place *a = left, *b = right;
    long first = column_of(a, cpus), second = column_of(b, cpus);
    if (first != second)
        return first < second ? -1 : 1;
    return (a->thread > b->thread) - (a->thread < b->thread);
}

static int finish(struct record_reader *reader, int status, struct error *err)
{
    struct result *result = reader->result;
    struct error later;
    size_t first_rank = result->rank_count; /* those before it are of earlier repeats */
    for (size_t i = 0; i < reader->filled_count; i++) {
        struct filled_rank *filled = &reader->filled[i];
        struct result_rank *rank = find_rank(result, filled->rank, filled->host);
        if ((size_t)(rank - result->ranks) < first_rank)
            first_rank = (size_t)(rank - result->ranks);
        if (crowds_set_spans(&filled->crowds, result, rank, status < 0 ? &later : err) < 0)
            status = -1;
        if (rank->place_count > 1)
            qsort_r(rank->places, rank->place_count, sizeof *rank->places, compare_places,
                    &filled->cpus);
        for (size_t k = 0; k < filled->process_count; k++)
            outcome_add(result, rank, &filled->processes[k].outcome);
        crowds_clear(&filled->crowds);
        keyset_clear(&filled->cpus);
        keyset_clear(&filled->process_keys);
        free(filled->processes);
    }
    if (!result->expected_ranks && units_add_up(result, first_rank, status < 0 ? &later : err) < 0)
        status = -1;
    for (size_t i = 0; i < reader->resolver.notes.count; i++)
        strlist_add_once(&result->notes, "%s", reader->resolver.notes.items[i]);
    resolver_clear(&reader->resolver);
    free(reader->filled);
    return status;
}

int live_read(struct result *result, const char *path, struct error *err)
{
    struct record_reader reader = {result};
    return finish(&reader, read_file(&reader, path, err), err);
}

int live_read_all(struct result *result, const struct strlist *paths, struct error *err)
{
    return live_read_running(result, paths, NULL, err);
}

int live_read_running(struct result *result, const struct strlist *paths, const char *program,
                      struct error *err)
{
    struct record_reader reader = {result, {.running_program = program}};
    struct error later;
    int status = 0;
    for (size_t i = 0; i < paths->count; i++)
        if (read_file(&reader, paths->items[i], status < 0 ? &later : err) < 0)
            status = -1;
    return finish(&reader, status, err);
}
