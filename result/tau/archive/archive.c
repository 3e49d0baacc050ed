#include "result/tau/archive/archive.h"

#include "base/escape.h"
#include "base/keyed.h"
#include "base/secrets.h"
#include "result/tau/archive/spool.h"

#include <math.h>

enum { USER_EVENTS = -1 };

/* A profile in the spool is a list of these. Rows are stored as they are, with their pointers. */
struct profile_part {
    long metric; /* or USER_EVENTS */
    struct spool_block rows;
};

/* Metadata in the spool is a chain: a block has the place of the one before, and then its texts. */
struct metadata_chain {
    struct spool_block last;
    size_t outdated; /* the blocks before this offset */
};

struct stored_thread {
    struct tau_id id;
    struct spool_block profile;
    struct metadata_chain metadata;
};

struct open_metric {
    bool is_begun;
    struct tau_timer *timers;
    size_t timer_count;
};

struct tau_archive {
    char *title;
    struct spool spool;
    struct keyset texts, metric_names, thread_ids;
    size_t text_bytes;
    struct stored_thread *threads;
    size_t thread_count;
    struct tau_id *ids; /* of `threads`, once they are in order */
    struct metadata_chain shared;
    bool shares_first, has_replaced;

    /* The profile that is being stored. */
    struct open_metric *metrics;
    size_t metric_count;
    struct tau_event *events;
    size_t event_count, row_count;
};

struct tau_archive *tau_archive_new(const char *title)
{
    struct tau_archive *archive = calloc(1, sizeof *archive);
    if (archive && (archive->title = strdup(title)))
        return archive;
    free(archive);
    return NULL;
}

void tau_archive_free(struct tau_archive *archive)
{
    if (!archive)
        return;
    for (size_t i = 0; i < archive->metric_count; i++)
        free(archive->metrics[i].timers);
    free(archive->metrics);
    free(archive->events);
    free(archive->threads);
    free(archive->ids);
    keyset_clear(&archive->texts);
    keyset_clear(&archive->metric_names);
    keyset_clear(&archive->thread_ids);
    spool_clear(&archive->spool);
    free(archive->title);
    free(archive);
}

const char *tau_archive_title(const struct tau_archive *archive)
{
    return archive->title;
}

/* ---- Storing ---- */

static const char *keep_text(struct tau_archive *archive, const char *text, struct error *err)
{
    enum { INDEX_BYTES = 64 };
    size_t size = strlen(text);
    long number = keyset_add(&archive->texts, text, size);
    if (number < 0)
        return error_null(err, "out of memory");
    if (archive->texts.added && (archive->text_bytes += size + INDEX_BYTES) > TAU_FILE_LIMIT)
        return error_null(err, "the names take more than the limit of %d bytes", TAU_FILE_LIMIT);
    return keyset_key(&archive->texts, number);
}

const char *tau_archive_text(struct tau_archive *archive, const char *text, struct error *err)
{
    if (!strpbrk(text, "\t\r\n"))
        return keep_text(archive, text, err);
    /* As in a profile file, a name stays on one line. */
    SCOPED_FREE char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (out)
        escape_terminal(out, text);
    return out && fclose(out) == 0 ? keep_text(archive, line, err)
                                   : error_null(err, "out of memory");
}

long tau_archive_metric(struct tau_archive *archive, const char *name, struct error *err)
{
    name = strcmp(name, "Time") == 0 ? "TIME" : name; /* as in old files */
    const struct open_metric *metric =
        KEYED_TEXT(&archive->metric_names, name, archive->metrics, archive->metric_count);
    if (!metric)
        return error_no_memory(err);
    if (archive->metric_count > TAU_ARCHIVE_MOST_METRICS)
        return error_set(err, "more than the limit of %d metrics", TAU_ARCHIVE_MOST_METRICS);
    return tau_archive_text(archive, name, err) ? metric - archive->metrics : -1;
}

static struct stored_thread *thread_of(struct tau_archive *archive, struct tau_id id,
                                       struct error *err)
{
    if (id.node < 0 || id.context < 0 || id.thread < 0 || id.thread > TAU_MOST_ID)
        return error_null(err, "%d.%d.%d is no thread's number", id.node, id.context, id.thread);
    struct stored_thread *thread =
        KEYED_ELEMENT(&archive->thread_ids, id, archive->threads, archive->thread_count);
    if (!thread)
        return error_null(err, "out of memory");
    if (archive->thread_count > TAU_ARCHIVE_MOST_THREADS)
        return error_null(err, "more than the limit of %d threads", TAU_ARCHIVE_MOST_THREADS);
    thread->id = id;
    return thread;
}

static int extend_chain(struct spool *spool, struct metadata_chain *chain,
                        const struct strlist *pairs, struct error *err)
{
    size_t size = sizeof chain->last, count = pairs->count - pairs->count % 2;
    for (size_t i = 0; i < count; i++)
        size += strlen(pairs->items[i]) + 1;
    SCOPED_FREE char *bytes = array_new(size, 1);
    if (!bytes || pairs->failed)
        return error_no_memory(err);
    char *end = mempcpy(bytes, &chain->last, sizeof chain->last);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, pairs->items[i]) + 1;
    return spool_add(spool, bytes, size, &chain->last, err);
}

int tau_archive_add_metadata(struct tau_archive *archive, const struct tau_id *id,
                             struct strlist *pairs, struct error *err)
{
    struct stored_thread *thread = id ? thread_of(archive, *id, err) : NULL;
    if (id && !thread)
        return -1;
    secrets_hide_pairs(pairs);
    return extend_chain(&archive->spool, thread ? &thread->metadata : &archive->shared, pairs, err);
}

void tau_archive_share_first_metadata(struct tau_archive *archive)
{
    archive->shares_first = true;
}

int tau_archive_begin_metric(struct tau_archive *archive, long metric, struct error *err)
{
    if (archive->metrics[metric].is_begun)
        return error_set(err, "a thread has the metric %s twice",
                         (const char *)keyset_key(&archive->metric_names, metric));
    archive->metrics[metric].is_begun = true;
    return 0;
}

static int count_row(struct tau_archive *archive, struct error *err)
{
    enum { MOST_ROWS = 1 << 24 };
    if (++archive->row_count > MOST_ROWS)
        return error_set(err, "a thread has more than the limit of %d rows", MOST_ROWS);
    return 0;
}

int tau_archive_add_timer(struct tau_archive *archive, long metric, struct tau_timer timer,
                          struct error *err)
{
    struct open_metric *open = &archive->metrics[metric];
    bool is_counted = !strstr(timer.group, TAU_UNCOUNTED_GROUP);
    if (is_counted &&
        !(timer.calls >= 0 && timer.child_calls >= 0 && isfinite(timer.calls + timer.child_calls)))
        return error_set(err, "the calls of '%.200s' are no count", timer.name);
    /* An archive may list the timers that a thread never ran; a profile file does not. */
    if (!isfinite(timer.exclusive + timer.inclusive) ||
        (is_counted && timer.calls == 0 && timer.inclusive == 0 && timer.exclusive == 0))
        return 0;
    tau_timer_mark_unmeasured(&timer);
    if (count_row(archive, err) < 0)
        return -1;
    return ARRAY_PUSH(open->timers, open->timer_count, timer) < 0 ? error_no_memory(err) : 0;
}

int tau_archive_add_event(struct tau_archive *archive, struct tau_event event, struct error *err)
{
    if (event.count == 0)
        return 0;
    if (!(event.count > 0))
        return error_set(err, "the samples of '%.200s' are no count", event.name);
    if (count_row(archive, err) < 0)
        return -1;
    return ARRAY_PUSH(archive->events, archive->event_count, event) < 0 ? error_no_memory(err) : 0;
}

/* Empties the open profile into the spool. */
static int store_profile(struct tau_archive *archive, struct spool_block *block, struct error *err)
{
    SCOPED_FREE struct profile_part *parts = array_new(archive->metric_count + 1, sizeof *parts);
    if (!parts)
        return error_no_memory(err);
    struct profile_part *part = parts;
    part->metric = USER_EVENTS;
    if (spool_add(&archive->spool, archive->events, archive->event_count * sizeof *archive->events,
                  &part->rows, err) < 0)
        return -1;
    for (size_t i = 0; i < archive->metric_count; i++) {
        struct open_metric *open = &archive->metrics[i];
        if (!open->is_begun)
            continue;
        (++part)->metric = (long)i;
        if (spool_add(&archive->spool, open->timers, open->timer_count * sizeof *open->timers,
                      &part->rows, err) < 0)
            return -1;
        free(open->timers);
        *open = (struct open_metric){0};
    }
    archive->event_count = archive->row_count = 0;
    if (part == parts)
        return error_set(err, "a thread has no metric");
    return spool_add(&archive->spool, parts, (size_t)(part + 1 - parts) * sizeof *parts, block,
                     err);
}

int tau_archive_end_profile(struct tau_archive *archive, struct tau_id id, struct error *err)
{
    struct stored_thread *thread = thread_of(archive, id, err);
    if (!thread)
        return -1;
    archive->has_replaced |= thread->profile.size > 0;
    if (thread->metadata.last.offset > thread->profile.offset)
        thread->metadata.outdated = thread->profile.offset;
    return store_profile(archive, &thread->profile, err);
}

static int compare_metrics(const void *left, const void *right)
{
    const struct tau_folder *a = left, *b = right;
    int time = !strcmp(b->metric, "TIME") - !strcmp(a->metric, "TIME");
    return time ? time : strcmp(a->metric, b->metric);
}

static int list_folders(const struct tau_archive *archive, struct tau_folders *folders,
                        struct error *err)
{
    for (size_t i = 0; i < archive->metric_count; i++)
        if (ARRAY_PUSH(folders->items, folders->count,
                       {.metric = keyset_key(&archive->metric_names, i),
                        .ids = archive->ids,
                        .count = archive->thread_count}) < 0)
            return error_no_memory(err);
    ARRAY_SORT(folders->items, folders->count, compare_metrics);
    return 0;
}

int tau_archive_finish(struct tau_archive *archive, struct tau_folders *folders,
                       struct strlist *notes, struct error *err)
{
    long first = keyset_find(&archive->thread_ids, &(struct tau_id){0}, sizeof(struct tau_id));
    if (archive->shares_first && first >= 0)
        archive->shared = archive->threads[first].metadata;
    keyset_clear(&archive->thread_ids);
    size_t kept = 0;
    for (size_t i = 0; i < archive->thread_count; i++)
        if (archive->threads[i].profile.size)
            archive->threads[kept++] = archive->threads[i];
    if (!(archive->thread_count = kept))
        return error_set(err, "%s holds no profile of TAU's", archive->title);
    qsort(archive->threads, kept, sizeof *archive->threads, tau_compare_ids);
    if (!(archive->ids = array_new(kept, sizeof *archive->ids)))
        return error_no_memory(err);
    for (size_t i = 0; i < kept; i++)
        archive->ids[i] = archive->threads[i].id;
    if (archive->shares_first && archive->ids->node)
        strlist_addf(notes, "%s lacks rank 0, which TAU writes last: it may be cut short",
                     archive->title);
    if (archive->has_replaced)
        strlist_addf(notes, "%s has several snapshots of a thread; the last one is shown",
                     archive->title);
    return list_folders(archive, folders, err);
}

/* ---- Reading ---- */

/* `taken` has the keys of the blocks that stand before this one. A block may repeat its own. */
static void take_pairs(struct strlist *pairs, struct keyset *taken, const char *at, const char *end,
                       bool starts_process)
{
    long known = (long)taken->count;
    for (const char *value; at < end; at = value + strlen(value) + 1) {
        long number = keyset_add(taken, at, strlen(at));
        value = at + strlen(at) + 1;
        pairs->failed |= number < 0;
        if (number >= known && (starts_process || !tau_is_process_key(at)))
            strlist_add_all(pairs, (char *[]){(char *)at, (char *)value, NULL});
    }
}

static int read_metadata(const struct tau_archive *archive, const struct stored_thread *thread,
                         struct tau_file *file, struct error *err)
{
    SCOPED(keyset_clear) struct keyset taken = {0};
    const struct metadata_chain *chains[] = {&thread->metadata, &archive->shared};
    bool starts_process = thread == archive->threads || thread[-1].id.node != thread->id.node ||
                          thread[-1].id.context != thread->id.context;
    strlist_add_all(&file->pairs, (char *[]){TAU_METRIC_KEY, (char *)file->metric, NULL});
    file->pairs.failed |= keyset_add(&taken, TAU_METRIC_KEY, strlen(TAU_METRIC_KEY)) < 0;
    for (size_t i = 0; i < ARRAY_LENGTH(chains); i++)
        for (struct spool_block block = chains[i]->last;
             block.size && block.offset >= chains[i]->outdated;) {
            SCOPED_FREE char *bytes = spool_load(&archive->spool, block, err);
            if (!bytes)
                return -1;
            take_pairs(&file->pairs, &taken, bytes + sizeof block, bytes + block.size,
                       starts_process);
            memcpy(&block, bytes, sizeof block);
        }
    return file->pairs.failed ? error_no_memory(err) : 0;
}

static int read_rows(const struct tau_archive *archive, const struct stored_thread *thread,
                     struct tau_file *file, struct error *err)
{
    long metric = keyset_find(&archive->metric_names, file->metric, strlen(file->metric));
    SCOPED_FREE struct profile_part *parts = spool_load(&archive->spool, thread->profile, err);
    for (size_t i = 1; parts && i < thread->profile.size / sizeof *parts; i++) {
        if (parts[i].metric != metric)
            continue;
        file->timer_count = parts[i].rows.size / sizeof *file->timers;
        file->event_count = parts->rows.size / sizeof *file->events;
        return (file->timers = spool_load(&archive->spool, parts[i].rows, err)) &&
                       (file->events = spool_load(&archive->spool, parts->rows, err))
                   ? 1
                   : -1;
    }
    return parts ? 0 : -1;
}

int tau_archive_read(const struct tau_archive *archive, const struct tau_folder *folder,
                     struct tau_id id, struct tau_file *file, struct error *err)
{
    const struct stored_thread *thread =
        bsearch(&id, archive->threads, archive->thread_count, sizeof *thread, tau_compare_ids);
    *file = (struct tau_file){.metric = folder->metric};
    if (!thread)
        return 0;
    int status =
        read_metadata(archive, thread, file, err) < 0 ? -1 : read_rows(archive, thread, file, err);
    if (status < 0)
        tau_file_clear(file);
    return status;
}
