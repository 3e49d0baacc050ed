#include "findings/thread_time.h"

#include "base/keyed.h"
#include "base/text.h"
#include "result/code_labels.h"
#include "result/flat.h"
#include "result/parallel.h"
#include "result/unsampled.h"

/* The most of an I/O call that is taken to be CPU time, before any is taken to be sleep. */
static const double SYSTEM_CALL_SECONDS = 5e-6;

/* An I/O call that was throttled at less than this only fills a buffer. */
static const double BUFFERED_SECONDS = 0.5e-6;

struct timer {
    int32_t region;
    enum activity activity;
    bool is_parallel;
    double calls, seconds, sampled;
};

struct reading {
    struct thread_time *time;
    const struct result *result;
    bool has_fragments; /* see `partial_paths` */
    struct keyset keys; /* numbers `timers` */
    struct timer *timers;
    size_t timer_count;
    /* Of each activity: the timers' time, and what of that has samples. */
    double timed[ACTIVITY_COUNT], sampled[ACTIVITY_COUNT];
    double in_kernel, unsampled, cpu_wait, asleep; /* the rows of result/unsampled.h */
    double measuring;                              /* samples in our own code, between the timers */
    double polling;                                /* see PARALLEL_POLLING_TIME */
    bool failed;
};

static const struct result_region *region_at(const struct reading *reading, int32_t path)
{
    return &reading->result->regions[reading->result->paths[path].region];
}

static int32_t parent_of(const struct reading *reading, int32_t path)
{
    return reading->result->paths[path].parent;
}

static double seconds_of(const struct value *values)
{
    return values[ROW_TIME].state == VALUE_MEASURED ? (double)values[ROW_TIME].number : 0;
}

/* ---- Timers ---- */

static enum activity activity_of(const struct result_region *region)
{
    switch (region->role) {
    case REGION_MPI_SETUP:
        return ACTIVITY_SETUP;
    case REGION_MPI_CALL:
    case REGION_MPI_WAIT:
        return ACTIVITY_MPI;
    case REGION_OPENMP_IDLE:
        return ACTIVITY_IDLE;
    case REGION_OPENMP_WAIT:
        return text_starts_with(region->name, PARALLEL_REGION_ROW)  ? ACTIVITY_FORK
               : text_starts_with(region->name, PARALLEL_MUTEX_ROW) ? ACTIVITY_LOCK
                                                                    : ACTIVITY_BARRIER;
    default:
        return text_has_word(region->label, "| ", "TAU_IO") ? ACTIVITY_IO : ACTIVITY_WORK;
    }
}

static bool is_parallel(const struct reading *reading, int32_t path)
{
    for (; path != RESULT_NONE; path = parent_of(reading, path))
        if (text_starts_with(region_at(reading, path)->name, PARALLEL_ROW))
            return true;
    return false;
}

/* TAU's files tell a sample's timer by name alone, so there the name is the key. */
static long timer_number(struct reading *reading, int32_t path, bool adds)
{
    const struct result_region *region = region_at(reading, path);
    const char *name = region->name;
    if (region->role == REGION_CONTEXT)
        name = strchr(name, ' ') + 1;
    uint64_t key[] = {keyset_hash(name, strlen(name)), (uintptr_t)region->file,
                      (uint64_t)region->line};
    if (!reading->has_fragments)
        *key = (uint64_t)path;
    if (!adds)
        return keyset_find(&reading->keys, key, sizeof key);
    struct timer *timer = KEYED_ELEMENT(&reading->keys, key, reading->timers, reading->timer_count);
    reading->failed |= !timer;
    return timer ? timer - reading->timers : -1;
}

static void add_timer(struct reading *reading, const struct total *total)
{
    const struct result_region *region = region_at(reading, total->path);
    /* TAU's own [SUMMARY] rows repeat samples, and a parameter's rows a timer. */
    if (region->kind == REGION_SAMPLE || region->role == REGION_CONTEXT ||
        text_starts_with(region->label, "TAU_SAMPLE") ||
        (reading->has_fragments && parent_of(reading, total->path) != RESULT_NONE))
        return;
    long number = timer_number(reading, total->path, true);
    if (number < 0)
        return;
    struct timer *timer = &reading->timers[number];
    timer->region = total->region;
    timer->activity = activity_of(region);
    if (timer->activity == ACTIVITY_IO && total->untimed_calls &&
        seconds_of(total->exclusive) < BUFFERED_SECONDS * (double)total->calls)
        timer->activity = ACTIVITY_WORK;
    timer->is_parallel = is_parallel(reading, total->path);
    timer->calls += (double)total->calls;
    timer->seconds += seconds_of(total->exclusive);
    reading->timed[timer->activity] += seconds_of(total->exclusive);
    reading->time->is_worker |= timer->activity == ACTIVITY_IDLE;
    reading->time->starts_mpi |= timer->activity == ACTIVITY_SETUP;
}

/* ---- Samples ---- */

/* Without a label, a relative path is taken for one of a system library's debugging data. */
static bool is_own(const struct result_region *region)
{
    return region->role == REGION_OWN && *region->file &&
           !text_has_word(region->label, "|", LABEL_LIBRARY) &&
           (text_has_word(region->label, "|", LABEL_OPTIMISED) ||
            text_has_word(region->label, "|", LABEL_UNOPTIMISED) ||
            !(text_starts_with(region->file, "/usr/lib") ||
              text_starts_with(region->file, "/lib") || text_starts_with(region->file, "./")));
}

static bool is_frame(const struct reading *reading, int32_t path)
{
    return path != RESULT_NONE && region_at(reading, path)->kind == REGION_SAMPLE &&
           region_at(reading, path)->role != REGION_CONTEXT;
}

/* A sampled timer reads the C library's clock, which calls the kernel's. */
static bool is_measuring(const struct reading *reading, int32_t path)
{
    while (is_frame(reading, path) && (strstr(region_at(reading, path)->name, "[vdso]") ||
                                       strstr(region_at(reading, path)->name, "clock_gettime")))
        path = parent_of(reading, path);
    return path != RESULT_NONE && region_at(reading, path)->placeholder == PLACEHOLDER_MEASURING;
}

static void add_unsampled(struct reading *reading, enum region_role role, double seconds)
{
    reading->time->is_accounted = true;
    *(role == REGION_IN_KERNEL  ? &reading->in_kernel
      : role == REGION_RUNNING  ? &reading->unsampled
      : role == REGION_CPU_WAIT ? &reading->cpu_wait
                                : &reading->asleep) += seconds;
}

static void add_sample(struct reading *reading, const struct total *total)
{
    const struct result_path *paths = reading->result->paths;
    const struct result_region *region = region_at(reading, total->path);
    int32_t at = parent_of(reading, total->path);
    struct piece piece = {RESULT_NONE, total->region, seconds_of(total->exclusive)};
    if (!is_frame(reading, total->path) || at == RESULT_NONE || !(piece.seconds > 0))
        return;
    if (region_is_unsampled(region) && !is_frame(reading, at)) {
        add_unsampled(reading, region->role, piece.seconds);
        return;
    }
    piece.is_in_kernel = region->role == REGION_IN_KERNEL;
    if (piece.is_in_kernel)
        piece.leaf = paths[at].region;
    bool is_in_mpi = false;
    for (at = total->path; is_frame(reading, at); at = parent_of(reading, at)) {
        if (piece.region == RESULT_NONE && is_own(region_at(reading, at)))
            piece.region = paths[at].region;
        is_in_mpi |=
            piece.region == RESULT_NONE && activity_of(region_at(reading, at)) == ACTIVITY_MPI;
    }
    long number = at == RESULT_NONE ? -1 : timer_number(reading, at, false);
    if (number < 0)
        return;
    struct timer *timer = &reading->timers[number];
    /* A sample whose timer was not known lies under the root, but is still no work. */
    if (is_in_mpi && reading->result->regions[timer->region].role == REGION_OURS) {
        reading->sampled[ACTIVITY_MPI] += piece.seconds;
        return;
    }
    timer->sampled += piece.seconds;
    if (timer->activity == ACTIVITY_WORK && is_measuring(reading, total->path)) {
        reading->measuring += piece.seconds;
        return;
    }
    reading->sampled[timer->activity] += piece.seconds;
    piece.is_own = piece.region != RESULT_NONE;
    piece.region = piece.is_own ? piece.region : piece.leaf;
    piece.is_io = timer->activity == ACTIVITY_IO;
    piece.is_parallel = timer->is_parallel;
    if (timer->activity == ACTIVITY_WORK && piece.is_in_kernel)
        reading->time->kernel += piece.seconds;
    if (timer->activity <= ACTIVITY_IO)
        reading->failed |= ARRAY_PUSH(reading->time->pieces, reading->time->piece_count, piece) < 0;
}

/* ---- Time without samples ---- */

static double sum_of(const double parts[static ACTIVITY_COUNT])
{
    double sum = 0;
    for (enum activity i = 0; i < ACTIVITY_COUNT; i++)
        sum += parts[i];
    return sum;
}

/* Moves as much as it can from `pool` to a debt, and returns that. */
static double settle(double *debt, double *pool, double most)
{
    double amount = fmax(fmin(fmin(*debt, *pool), most), 0);
    *debt -= amount;
    *pool -= amount;
    return amount;
}

/* A thread waits for a CPU where it runs, as far as the timers there leave room for that. */
static void share_out_cpu_wait(const struct reading *reading, double *gaps, double *waits)
{
    double pool = reading->cpu_wait, sampled = sum_of(reading->sampled);
    for (enum activity i = 0; i < ACTIVITY_COUNT && sampled > 0; i++)
        waits[i] = settle(&gaps[i], &pool, reading->cpu_wait * reading->sampled[i] / sampled);
    double rest = pool, room = sum_of(gaps);
    for (enum activity i = 0; i < ACTIVITY_COUNT && room > 0; i++)
        waits[i] += settle(&gaps[i], &pool, rest * gaps[i] / room);
}

/* OpenMP's waits sleep and MPI's poll. What they and I/O leave of both kinds of time is the work's.
 */
static void share_out_rest(struct reading *reading, double *gaps)
{
    double io_calls = 0, *kernel = &reading->in_kernel, *asleep = &reading->asleep;
    for (size_t i = 0; i < reading->timer_count; i++)
        io_calls += reading->timers[i].activity == ACTIVITY_IO ? reading->timers[i].calls : 0;
    settle(&gaps[ACTIVITY_IO], kernel, io_calls * SYSTEM_CALL_SECONDS);
    settle(&gaps[ACTIVITY_MPI], kernel, INFINITY);
    for (enum activity i = ACTIVITY_COUNT - 1; i > ACTIVITY_WORK; i--) {
        settle(&gaps[i], asleep, INFINITY);
        settle(&gaps[i], kernel, INFINITY);
    }
    reading->time->kernel += settle(&gaps[ACTIVITY_WORK], kernel, INFINITY);
    reading->time->asleep = settle(&gaps[ACTIVITY_WORK], asleep, INFINITY);
}

/* A killed thread's timers end at its last reading, but its samples go on. */
static void lengthen(struct reading *reading)
{
    for (size_t i = 0; i < reading->timer_count; i++) {
        struct timer *timer = &reading->timers[i];
        reading->timed[timer->activity] += fmax(timer->sampled - timer->seconds, 0);
        timer->seconds = fmax(timer->seconds, timer->sampled);
    }
    double watched = sum_of(reading->sampled) + reading->in_kernel + reading->unsampled +
                     reading->cpu_wait + reading->asleep;
    reading->timed[ACTIVITY_WORK] += fmax(watched - sum_of(reading->timed), 0);
    reading->time->elapsed = fmax(reading->time->elapsed, watched);
}

/* `unsampled` is the share of the work without samples that is no wait for a CPU. */
static void list_timers(struct reading *reading, double unsampled)
{
    struct thread_time *time = reading->time;
    for (const struct timer *it = reading->timers; it < reading->timers + reading->timer_count;
         it++) {
        struct piece piece = {it->region, it->region, unsampled * (it->seconds - it->sampled),
                              .is_parallel = it->is_parallel};
        if (!(it->seconds > 0))
            continue;
        if (it->activity != ACTIVITY_WORK)
            reading->failed |= ARRAY_PUSH(time->timers, time->timer_count,
                                          {it->region, it->activity, it->calls,
                                           it->seconds * time->spent[it->activity] /
                                               reading->timed[it->activity]}) < 0;
        else if (piece.seconds > 0 && !reading->result->regions[it->region].placeholder)
            reading->failed |= ARRAY_PUSH(time->pieces, time->piece_count, piece) < 0;
    }
}

/* Our samples between the timers go with the time that is moved. */
static void move_from_work(struct reading *reading, enum activity activity, double seconds)
{
    seconds = fmin(seconds, reading->timed[ACTIVITY_WORK]);
    reading->timed[ACTIVITY_WORK] -= seconds;
    reading->timed[activity] += seconds;
    reading->sampled[activity] += settle(&seconds, &reading->measuring, INFINITY);
}

/* A wrapper's own time lies outside its timer. It goes to the activity that was called most. */
static void move_measuring(struct reading *reading)
{
    const struct timer *most = reading->timers;
    for (const struct timer *it = most; it < reading->timers + reading->timer_count; it++)
        most = it->calls > most->calls ? it : most;
    if (most)
        move_from_work(reading, most->activity, reading->measuring);
}

static void conclude(struct reading *reading)
{
    struct thread_time *time = reading->time;
    double gaps[ACTIVITY_COUNT], waits[ACTIVITY_COUNT] = {0};
    for (enum activity i = 0; i < ACTIVITY_COUNT; i++)
        gaps[i] = fmax(reading->timed[i] - reading->sampled[i], 0);
    double unsampled_work = gaps[ACTIVITY_WORK];
    share_out_cpu_wait(reading, gaps, waits);
    for (enum activity i = 0; i < ACTIVITY_COUNT; i++)
        time->spent[i] = reading->timed[i] - waits[i];
    time->setup = reading->timed[ACTIVITY_SETUP];
    time->cpu_wait = sum_of(waits) - waits[ACTIVITY_SETUP];
    time->running = sum_of(reading->sampled) + reading->in_kernel + reading->unsampled;
    time->is_accounted |= time->running > 0;
    share_out_rest(reading, gaps);
    list_timers(reading, unsampled_work > 0 ? 1 - waits[ACTIVITY_WORK] / unsampled_work : 0);
}

/* ---- The whole ---- */

static bool is_one_of(const char *name, const char *first, const char *second)
{
    return strcmp(name, first) == 0 || strcmp(name, second) == 0;
}

static void add_event(struct reading *reading, const struct result_user_event *event)
{
    struct thread_time *time = reading->time;
    const char *name = result_string(reading->result, event->name);
    bool is_message = text_starts_with(name, "Message size for ")
                          ? !strstr(name, " : ")
                          : strcmp(name, "Message size sent to all nodes") == 0;
    if (strcmp(name, PARALLEL_TEAM_SIZE) == 0)
        time->team_size = event->count ? event->maximum : 0;
    if (strcmp(name, PARALLEL_REGION_TIME) == 0)
        time->in_regions = event->sum / 1e6;
    if (strcmp(name, PARALLEL_WORKERS_TIME) == 0)
        time->workers_in_regions = event->sum / 1e6;
    if (strcmp(name, PARALLEL_OPENER_MPI_TIME) == 0)
        time->mpi_in_regions = event->sum / 1e6;
    if (strcmp(name, PARALLEL_POLLING_TIME) == 0)
        reading->polling = event->sum / 1e6;
    if (is_one_of(name, "Bytes Read", "Bytes Written")) {
        time->bytes_moved += event->sum;
        time->transfers += (double)event->count;
    }
    if (is_message) {
        time->bytes_sent += event->sum;
        time->messages += (double)event->count;
    }
}

/* Groups that were counted at once each have all of the time, so the longest serves. */
static const struct result_row *find_root(const struct result *result,
                                          const struct result_place *place)
{
    const struct result_row *root = NULL;
    for (size_t i = 0; i < place->row_count; i++) {
        const struct result_row *row = &place->rows[i];
        const struct result_path *path = &result->paths[row->path];
        if (path->parent == RESULT_NONE && result->regions[path->region].role == REGION_OURS &&
            (!root || seconds_of(row->values) > seconds_of(root->values)))
            root = row;
    }
    return root;
}

int thread_time_read(struct thread_time *time, const struct result *result,
                     const struct result_place *place, struct error *err)
{
    SCOPED(totals_clear) struct totals totals = {0};
    struct reading reading = {time, result, place->partial_paths};
    const struct result_row *root = place->kind == PLACE_THREAD ? find_root(result, place) : NULL;
    *time = (struct thread_time){root ? seconds_of(root->values) : NAN};
    if (!root)
        return 0;
    if (totals_by_path(&totals, result, place, err) < 0)
        return -1;
    for (size_t i = 0; i < totals.count; i++)
        if (totals.items[i].group == root->group)
            add_timer(&reading, &totals.items[i]);
    for (size_t i = 0; i < totals.count && reading.timers; i++)
        if (totals.items[i].group == root->group)
            add_sample(&reading, &totals.items[i]);
    for (size_t i = 0; i < place->user_event_count; i++)
        add_event(&reading, &place->user_events[i]);
    move_from_work(&reading, ACTIVITY_MPI, reading.polling);
    move_measuring(&reading);
    if (root->flags & ROW_OPEN || sum_of(reading.sampled) > 1.1 * time->elapsed)
        lengthen(&reading);
    conclude(&reading);
    keyset_clear(&reading.keys);
    free(reading.timers);
    return reading.failed ? error_no_memory(err) : 0;
}

void thread_time_clear(struct thread_time *time)
{
    free(time->pieces);
    free(time->timers);
    *time = (struct thread_time){0};
}
