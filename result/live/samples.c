#include "result/live/samples.h"

#include "base/host.h"
#include "base/keyed.h"
#include "result/live/inlined.h"
#include "result/live/loops.h"
#include "result/live/mapped.h"
#include "result/live/patience.h"
#include "result/unsampled.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { RETRY_MICROSECONDS = 500 };

/* ---- The file ---- */

static bool read_start(int fd, void *bytes, uint64_t size)
{
    return mapped_copy_start(fd, bytes, size) == size;
}

/* A process that is alive has its collector catch up before its record is read. */
static void await_collector(int fd, const struct live_header *owner)
{
    char host[sizeof owner->host] = "";
    struct samples_header header;
    host_name(host);
    if (strncmp(host, owner->host, sizeof host) != 0 || !read_start(fd, &header, sizeof header) ||
        header.collector <= 0)
        return;
    if (owner->finished || kill((pid_t)owner->pid, 0) == 0 || errno != ESRCH)
        return;
    struct patience patience = {0};
    while (flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK &&
           patience_lasts(&patience, header.collector, PATIENCE_FOR_ANSWER))
        usleep(RETRY_MICROSECONDS);
}

/* The header comes first, so a file that grows meanwhile has all that the header promises. */
static bool read_used(struct live_samples *samples, int fd)
{
    struct samples_header header;
    if (!read_start(fd, &header, sizeof header) ||
        memcmp(header.magic, SAMPLES_MAGIC, sizeof header.magic) != 0 ||
        header.used < sizeof header || mapped_size_up_to(fd, header.used) != header.used ||
        !(samples->bytes = malloc(header.used)) || !read_start(fd, samples->bytes, header.used))
        return false;
    samples->size = header.used;
    return true;
}

int live_samples_load(struct live_samples *samples, const char *record,
                      const struct live_header *owner, struct error *err)
{
    char path[PATH_MAX];
    int fd = live_samples_path(path, record) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return 0;
    await_collector(fd, owner);
    bool whole = read_used(samples, fd);
    close(fd);
    return whole ? 0 : error_set(err, "its samples cannot be read");
}

/* ---- Rows ---- */

struct sampled_thread {
    const struct samples_thread *entry;
    const struct samples_account *account; /* may be NULL */
    bool placed, has_samples;
    struct live_anchor root;
};

struct sampled_object {
    const char *path, *build;
};

struct sampled_row {
    size_t position; /* in its place */
    uint64_t samples;
};

/* The samples that fell on a frame's own instruction, and not in its callees. */
struct frame_share {
    size_t code;
    uint64_t samples;
};

struct merger {
    struct result *result;
    struct result_rank *rank;
    const struct samples_header *header;
    const struct live_anchor *anchors;
    size_t anchor_count;
    struct resolver *resolver;
    struct error *err;

    struct sampled_thread *threads;
    struct sampled_object *objects;
    struct live_anchor *frames;
    size_t thread_count, object_count, frame_count;
    struct keyset anchors_of_rows; /* numbers `rows` */
    struct sampled_row *rows;
    size_t row_count;
    struct keyset sites; /* an object and an offset; numbers `codes` */
    struct sampled_code *codes;
    struct frame_share *shares; /* for each frame */
    size_t code_count, share_count;
    struct live_loops loops;
    double samples;
};

static int damaged(struct merger *merger)
{
    return error_set(merger->err, "its samples are damaged");
}

static bool is_anchored(const struct merger *merger, int64_t node)
{
    return node >= 0 && (size_t)node < merger->anchor_count &&
           merger->anchors[node].path != RESULT_NONE;
}

static int add_place(struct merger *merger, struct sampled_thread *thread)
{
    struct result_rank *rank = merger->rank;
    int number = 0;
    for (size_t i = 0; i < rank->place_count; i++)
        if (rank->places[i].thread >= number && rank->places[i].thread < INT32_MAX)
            number = rank->places[i].thread + 1;
    thread->root.place = rank->place_count;
    struct result_place *place =
        result_add_place(rank, PLACE_THREAD, RESULT_NONE, number, merger->err);
    struct result_row *row = place ? result_add_row(merger->result, place, thread->root.path,
                                                    thread->root.group, merger->err)
                                   : NULL;
    if (!row)
        return -1;
    row->calls = 1;
    row->values[ROW_TIME] = value_measured(thread->entry->seconds);
    return 0;
}

/* A thread that the record lacks gets a root like the first thread's. */
static int find_root(struct merger *merger, struct sampled_thread *thread)
{
    if (thread->placed)
        return 0;
    thread->placed = true;
    bool known = is_anchored(merger, thread->entry->node);
    thread->root = merger->anchors[known ? thread->entry->node : 0];
    while (merger->result->paths[thread->root.path].parent != RESULT_NONE)
        thread->root.path = merger->result->paths[thread->root.path].parent;
    return known ? 0 : add_place(merger, thread);
}

/* Valid until the next call; NULL on failure. */
static const struct sampled_code *code_of(struct merger *merger, int32_t number, uint64_t offset)
{
    uint64_t site[] = {(uint64_t)number, offset}, address = 0;
    struct sampled_code *code =
        KEYED_ELEMENT(&merger->sites, site, merger->codes, merger->code_count);
    if (!code)
        return error_null(merger->err, "out of memory");
    if (!merger->sites.added)
        return code;
    const char *path = merger->objects[number].path, *build = merger->objects[number].build;
    /* Without a build it is generated code, unless an older collector has left it out. */
    bool is_file = *build || (path[0] == '/' && path[1] != '/' && access(path, F_OK) == 0);
    struct object *object = is_file ? resolver_build(merger->resolver, path, build) : NULL;
    if (object && !object_address_of_offset(object, offset, &address))
        object = NULL;
    int status = live_define_sampled(code, merger->result, object, path, address,
                                     merger->header->resolution, merger->err);
    return status < 0 ? NULL : code;
}

static struct sampled_row *row_of(struct merger *merger, const struct live_anchor *at)
{
    struct result_place *place = &merger->rank->places[at->place];
    struct sampled_row *row =
        KEYED_ELEMENT(&merger->anchors_of_rows, *at, merger->rows, merger->row_count);
    if (!row) {
        error_no_memory(merger->err);
        return NULL;
    }
    if (!merger->anchors_of_rows.added)
        return row;
    row->position = place->row_count;
    return result_add_row(merger->result, place, at->path, at->group, merger->err) ? row : NULL;
}

/* The main thread goes on with the rows that it had before exec(). */
static int adopt_rows(struct merger *merger, size_t main_place)
{
    const struct result *result = merger->result;
    const struct result_place *place = &merger->rank->places[main_place];
    for (size_t i = 0; i < place->row_count; i++) {
        struct live_anchor at = {main_place, place->rows[i].path, place->rows[i].group};
        if (result->regions[result->paths[at.path].region].kind != REGION_SAMPLE)
            continue;
        struct sampled_row *row =
            KEYED_ELEMENT(&merger->anchors_of_rows, at, merger->rows, merger->row_count);
        if (!row)
            return error_no_memory(merger->err);
        row->position = i;
    }
    return 0;
}

static void add_amount(struct value *value, double amount)
{
    *value = value_measured((value->state == VALUE_MEASURED ? value->number : 0) + amount);
}

static void count_samples(struct merger *merger, size_t number)
{
    struct live_anchor at;
    memcpy(&at, keyset_key(&merger->anchors_of_rows, number), sizeof at);
    struct result_place *place = &merger->rank->places[at.place];
    uint64_t samples = merger->rows[number].samples;
    if (!samples)
        return;
    struct result_row *row = &place->rows[merger->rows[number].position];
    const struct samples_header *header = merger->header;
    const struct result_group *group = &merger->result->groups[row->group];
    if (header->resolution == SAMPLES_AS_ROUTINES)
        row->flags |= ROW_NO_CALLS;
    else
        row->calls += samples;
    if (header->seconds_per_sample > 0)
        add_amount(&row->values[ROW_TIME], (double)samples * header->seconds_per_sample);
    for (size_t i = 0; i < group->event_count; i++)
        if (strncasecmp(group->events[i].name, header->event, sizeof header->event) == 0)
            add_amount(&row->values[ROW_EVENTS + i], (double)samples * header->count_per_sample);
}

static int add_share(struct merger *merger, const struct samples_frame *frame,
                     const struct sampled_code *code)
{
    struct frame_share share = {(size_t)(code - merger->codes), frame->samples};
    if (ARRAY_PUSH(merger->shares, merger->share_count, share) < 0)
        return error_no_memory(merger->err);
    if (frame->key.caller != LIVE_NONE) {
        uint64_t *left = &merger->shares[frame->key.caller].samples;
        *left -= *left < frame->samples ? *left : frame->samples;
    }
    return 0;
}

static int add_inlined_rows(struct merger *merger, size_t frame)
{
    const struct frame_share *share = &merger->shares[frame];
    const struct sampled_code *code = &merger->codes[share->code];
    struct live_anchor at = merger->frames[frame];
    for (size_t i = 0; i < code->inlined_count && share->samples; i++) {
        at.path = result_path(merger->result, at.path, code->inlined[i], merger->err);
        struct sampled_row *row = at.path < 0 ? NULL : row_of(merger, &at);
        if (!row)
            return -1;
        row->samples += share->samples;
    }
    return 0;
}

static int add_frame(struct merger *merger, const struct samples_frame *frame)
{
    const struct samples_key *key = &frame->key;
    if (frame->entry.size < sizeof *frame || !merger->threads || !merger->objects ||
        (size_t)key->thread >= merger->thread_count ||
        (size_t)key->object >= merger->object_count ||
        (key->caller != LIVE_NONE &&
         (!merger->frames || (size_t)key->caller >= merger->frame_count)))
        return damaged(merger);
    if (find_root(merger, &merger->threads[key->thread]) < 0 ||
        live_loops_add_frame(&merger->loops, frame, merger->objects[key->object].path,
                             merger->objects[key->object].build, merger->err) < 0)
        return -1;
    struct live_anchor at = key->caller != LIVE_NONE            ? merger->frames[key->caller]
                            : is_anchored(merger, key->context) ? merger->anchors[key->context]
                                                                : merger->threads[key->thread].root;
    const struct sampled_code *code = code_of(merger, key->object, key->offset);
    if (!code || (at.path = result_path(merger->result, at.path, code->region, merger->err)) < 0 ||
        add_share(merger, frame, code) < 0)
        return -1;
    struct sampled_row *row = row_of(merger, &at);
    if (!row)
        return -1;
    row->samples += frame->samples;
    merger->threads[key->thread].has_samples = true;
    merger->samples += key->caller == LIVE_NONE ? (double)frame->samples : 0;
    if (!ARRAY_APPEND(merger->frames, merger->frame_count))
        return error_no_memory(merger->err);
    merger->frames[merger->frame_count - 1] = at;
    return 0;
}

static int find_account(struct merger *merger, const struct samples_account *account)
{
    if (account->entry.size < sizeof *account || !merger->threads ||
        (size_t)account->thread >= merger->thread_count)
        return damaged(merger);
    merger->threads[account->thread].account = account;
    return 0;
}

/* A row's calls are its periods, and at least one. */
static int add_account(struct merger *merger, struct sampled_thread *thread, double least_periods)
{
    static const char *const NAMES[] = {[UNSAMPLED_KERNEL] = UNSAMPLED_KERNEL_ROW,
                                        [UNSAMPLED_RUNNING] = UNSAMPLED_RUNNING_ROW,
                                        [UNSAMPLED_WAITING] = UNSAMPLED_WAITING_ROW,
                                        [UNSAMPLED_ASLEEP] = UNSAMPLED_ASLEEP_ROW};
    const struct samples_account *account = thread->account;
    for (size_t i = 0; i < UNSAMPLED_COUNT; i++) {
        double periods = account->seconds[i] / merger->header->seconds_per_sample;
        if (!(periods >= least_periods && periods < (double)INT64_MAX))
            continue;
        if (find_root(merger, thread) < 0)
            return -1;
        struct live_anchor at = thread->root;
        struct result_region own = {NAMES[i], REGION_SAMPLE, .label = "TAU_SAMPLE"};
        int32_t region = result_region(merger->result, &own, merger->err);
        if (region < 0 || (at.path = result_path(merger->result, at.path, region, merger->err)) < 0)
            return -1;
        const struct sampled_row *found = row_of(merger, &at);
        if (!found)
            return -1;
        struct result_row *row = &merger->rank->places[at.place].rows[found->position];
        row->calls += periods < 1 ? 1 : (uint64_t)periods;
        add_amount(&row->values[ROW_TIME], account->seconds[i]);
    }
    return 0;
}

/* The CPU time, in periods, of a thread that ended before its first sample; else 0. */
static double brief_periods(const struct merger *merger, const struct sampled_thread *thread)
{
    if (!thread->account || thread->has_samples)
        return 0;
    const double *seconds = thread->account->seconds;
    double periods = (seconds[UNSAMPLED_KERNEL] + seconds[UNSAMPLED_RUNNING]) /
                     merger->header->seconds_per_sample;
    return periods < 1 ? periods : 0;
}

/*
 * Less than a period is within the error of the samples, and gets no row. But a thread's first
 * sample comes after a whole period, so the errors of brief threads add up and do not cancel.
 */
static int add_accounts(struct merger *merger)
{
    static const double NOTABLE_PERIODS = 5, NOTABLE_SHARE = 0.1, LEAST_OF_BRIEF = 0.001;
    double brief = 0;
    for (size_t i = 0; i < merger->thread_count; i++)
        brief += brief_periods(merger, &merger->threads[i]);
    bool is_notable =
        brief >= NOTABLE_PERIODS && brief >= NOTABLE_SHARE * (brief + merger->samples);
    if (is_notable)
        strlist_add_once(&merger->result->notes,
                         "much of the CPU time is in threads that ended before their first sample, "
                         "and has no place in the code; lower TAU_EBS_PERIOD");
    for (size_t i = 0; i < merger->thread_count; i++) {
        struct sampled_thread *thread = &merger->threads[i];
        double least = is_notable && brief_periods(merger, thread) > 0 ? LEAST_OF_BRIEF : 1;
        if (thread->account && add_account(merger, thread, least) < 0)
            return -1;
    }
    return 0;
}

static int add_entry(struct merger *merger, const struct live_entry *entry)
{
    if (entry->type >= SAMPLES_GROUP && entry->type <= SAMPLES_MAPPING)
        return 0; /* events.c reads these */
    if (entry->type == SAMPLES_ACCOUNT)
        return find_account(merger, (const struct samples_account *)entry);
    if (entry->type == SAMPLES_FRAME)
        return add_frame(merger, (const struct samples_frame *)entry);
    if (entry->type == SAMPLES_THREAD && entry->size >= sizeof(struct samples_thread)) {
        if (!ARRAY_APPEND(merger->threads, merger->thread_count))
            return error_no_memory(merger->err);
        merger->threads[merger->thread_count - 1].entry = (const struct samples_thread *)entry;
        return 0;
    }
    if (entry->type != SAMPLES_OBJECT || !memchr(entry + 1, 0, entry->size - sizeof *entry))
        return damaged(merger);
    if (!ARRAY_APPEND(merger->objects, merger->object_count))
        return error_no_memory(merger->err);
    const char *path = (const char *)(entry + 1), *build = path + strlen(path) + 1;
    bool has_build = memchr(build, 0, (size_t)((const char *)entry + entry->size - build));
    merger->objects[merger->object_count - 1] =
        (struct sampled_object){path, has_build ? build : ""};
    return 0;
}

static void note_gaps(struct strlist *notes, const struct samples_header *header)
{
    if (header->lost)
        strlist_add_once(notes,
                         "%" PRIu64 " samples were lost for lack of room; raise TAU_EBS_PERIOD, "
                         "or the limit on locked memory (ulimit -l)",
                         header->lost);
    if (header->throttled)
        strlist_add_once(notes, "samples are missing, because the kernel limited their rate; raise "
                                "TAU_EBS_PERIOD");
    if (header->without_context)
        strlist_add_once(notes,
                         "%" PRIu64 " samples are shown under their thread's root, because the "
                         "timer that they fell in is not known",
                         header->without_context);
}

int live_add_samples(struct result *result, struct result_rank *rank,
                     const struct live_samples *samples, const struct live_anchor *anchors,
                     size_t anchor_count, struct resolver *resolver, struct error *err)
{
    struct merger merger = {result,   rank, (const void *)samples->bytes, anchors, anchor_count,
                            resolver, err};
    if (samples->size < sizeof *merger.header || !is_anchored(&merger, 0))
        return 0;
    note_gaps(&result->notes, merger.header);
    int status = adopt_rows(&merger, anchors->place);
    for (size_t at = sizeof *merger.header; status == 0 && at < samples->size;) {
        const struct live_entry *entry = (const void *)(samples->bytes + at);
        size_t left = samples->size - at;
        if (left < sizeof *entry || entry->size < sizeof *entry || entry->size > left ||
            entry->size % sizeof(uint64_t)) {
            status = damaged(&merger);
        } else {
            status = add_entry(&merger, entry);
            at += entry->size;
        }
    }
    if (status == 0)
        status = add_accounts(&merger);
    for (size_t i = 0; status == 0 && i < merger.frame_count; i++)
        status = add_inlined_rows(&merger, i);
    for (size_t i = 0; i < merger.row_count; i++)
        count_samples(&merger, i);
    /* Where only chosen routines were kept, a frame's own samples may have fallen in its callees.
     */
    if (status == 0 && merger.header->resolution != SAMPLES_AS_ROUTINES)
        status = live_loops_describe(&merger.loops, merger.header, result, rank, resolver, err);
    live_loops_clear(&merger.loops);
    free(merger.threads);
    free(merger.objects);
    free(merger.frames);
    free(merger.rows);
    free(merger.codes);
    free(merger.shares);
    keyset_clear(&merger.sites);
    keyset_clear(&merger.anchors_of_rows);
    return status;
}
