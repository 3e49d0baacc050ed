#include "result/live/loops.h"

#include "base/host.h"
#include "base/json.h"
#include "base/keyed.h"
#include "base/number.h"
#include "result/live/inlined.h"
#include "result/loops.h"
#include "symbols/loops.h"

#include <sys/prctl.h>

enum { SMALLEST_SHARE_INVERSE = 1000, NARROWEST_VECTOR = 128 };

struct sampled_spot {
    const char *path, *build;
    uint64_t offset, address;
    double samples; /* its own */
    struct object *object;
    size_t routine; /* a number of the analysis, if there is an object */
};

struct analysis {
    struct loop_finder finder;
    unsigned cpu_bits; /* 0 if the code ran on another machine */
    double total;
    struct keyset routine_keys;
    double *of_routines, *of_loops; /* samples */
    size_t routine_count, loop_count;
};

int live_loops_add_frame(struct live_loops *loops, const struct samples_frame *frame,
                         const char *path, const char *build, struct error *err)
{
    struct sampled_spot spot = {path, build, frame->key.offset, .samples = (double)frame->samples};
    if ((size_t)frame->key.caller < loops->count)
        loops->spots[frame->key.caller].samples -= spot.samples;
    return ARRAY_PUSH(loops->spots, loops->count, spot) < 0 ? error_no_memory(err) : 0;
}

/* The widest vectors that this CPU has for floating-point arithmetic, or 0. */
static unsigned cpu_vector_bits(void)
{
#if defined __x86_64__
    return __builtin_cpu_supports("avx512f") ? 512 : __builtin_cpu_supports("avx") ? 256 : 128;
#elif defined __aarch64__
    int length = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
    return length < 0 ? NARROWEST_VECTOR : 8 * (length & PR_SVE_VL_LEN_MASK);
#else
    return 0;
#endif
}

static bool add_to_routine(struct analysis *analysis, struct sampled_spot *spot,
                           struct resolver *resolver)
{
    struct object *object = *spot->build ? resolver_build(resolver, spot->path, spot->build) : NULL;
    analysis->total += spot->samples;
    if (!object || live_is_our_library(spot->path) ||
        !object_address_of_offset(object, spot->offset, &spot->address))
        return true;
    uintptr_t key = (uintptr_t)object_routine_at(object, spot->address);
    double *samples =
        KEYED_ELEMENT(&analysis->routine_keys, key, analysis->of_routines, analysis->routine_count);
    if (!samples)
        return false;
    *samples += spot->samples;
    spot->object = object;
    spot->routine = (size_t)(samples - analysis->of_routines);
    return true;
}

static bool is_hot(const struct analysis *analysis, double samples)
{
    return samples * SMALLEST_SHARE_INVERSE >= analysis->total;
}

static bool add_to_loop(struct analysis *analysis, const struct sampled_spot *spot)
{
    long number = is_hot(analysis, analysis->of_routines[spot->routine])
                      ? loop_finder_at(&analysis->finder, spot->object, spot->address)
                      : -1;
    while ((long)analysis->loop_count <= number)
        if (!ARRAY_APPEND(analysis->of_loops, analysis->loop_count))
            return false;
    if (number >= 0)
        analysis->of_loops[number] += spot->samples;
    return !analysis->finder.failed;
}

/* A loop without floating-point arithmetic is judged by its loads and stores. */
static double vector_share(const struct work *work)
{
    return work->arithmetic ? (double)work->vector_arithmetic / work->arithmetic
           : work->accesses ? (double)work->vector_accesses / work->accesses
                            : NAN;
}

static void write_loop(const struct machine_loop *loop, double amount, unsigned cpu_bits,
                       struct json *json)
{
    const struct work *work = &loop->work;
    double if_sized = work->is_scalable && !cpu_bits ? NAN : 1;
    const double numbers[LOOP_NUMBER_COUNT] = {
        [LOOP_AMOUNT] = amount,
        [LOOP_LINE] = loop->line,
        [LOOP_LAST_LINE] = loop->last_line,
        [LOOP_OFFSET] = (double)loop->offset,
        [LOOP_IS_INNERMOST] = loop->is_innermost,
        [LOOP_HAS_PATHS] = loop->has_paths,
        [LOOP_VECTOR_SHARE] = vector_share(work),
        [LOOP_VECTOR_BITS] =
            if_sized * (work->arithmetic ? work->arithmetic_bits : work->access_bits),
        [LOOP_CPU_VECTOR_BITS] = cpu_bits ? (double)cpu_bits : NAN,
        [LOOP_FLOPS] = if_sized * work->flops,
        [LOOP_BYTES_LOADED] = if_sized * work->bytes_loaded,
        [LOOP_BYTES_STORED] = if_sized * work->bytes_stored,
        [LOOP_DIVIDES] = work->divides,
        [LOOP_SQUARE_ROOTS] = work->square_roots,
        [LOOP_GATHERS] = work->gathers,
        [LOOP_CALLS] = loop->calls,
        [LOOP_ARRAY_ACCESSES] = work->accesses - work->fixed_accesses,
        [LOOP_IS_INDIRECT] = work->gathers || (work->loaded_registers & work->index_registers),
        [LOOP_IS_RECURRENCE] = work_is_recurrence(work),
        [LOOP_ATOMICS] = work->atomics};
    json_open(json, NULL, '[');
    json_text(json, NULL, loop->routine);
    json_text(json, NULL, loop->file);
    json_text(json, NULL, loop->optimisation);
    for (size_t i = 0; i < LOOP_NUMBER_COUNT; i++)
        json_number(json, NULL, numbers[i]);
    json_close(json, ']');
}

static char *text_of(const struct analysis *analysis, double per_sample)
{
    char *text = NULL;
    size_t size;
    struct json json = {open_memstream(&text, &size), .digits = 7};
    if (!json.out)
        return NULL;
    locale_t before = uselocale(number_locale());
    json_open(&json, NULL, '{');
    json_number(&json, "total", analysis->total * per_sample);
    if (*analysis->finder.missing.message)
        json_text(&json, "missing", analysis->finder.missing.message);
    json_open(&json, "loops", '[');
    for (size_t i = 0; i < analysis->loop_count; i++)
        if (is_hot(analysis, analysis->of_loops[i]))
            write_loop(&analysis->finder.loops[i], analysis->of_loops[i] * per_sample,
                       analysis->cpu_bits, &json);
    json_close(&json, ']');
    json_close(&json, '}');
    uselocale(before);
    if (fclose(json.out) == 0)
        return text;
    free(text);
    return NULL;
}

static bool add_metadata(struct strlist *metadata, const char *text)
{
    size_t number = 1;
    for (size_t i = 0; i < metadata->count; i += 2)
        number += loops_is_key(metadata->items[i]);
    return text && strlist_addf(metadata, LOOPS_KEY " %zu", number) == 0 &&
           strlist_add(metadata, text) == 0;
}

int live_loops_describe(struct live_loops *loops, const struct samples_header *header,
                        const struct result *result, struct result_rank *rank,
                        struct resolver *resolver, struct error *err)
{
    char host[HOST_NAME_SIZE];
    unsigned bits =
        strcmp(host_name(host), result_string(result, rank->host)) == 0 ? cpu_vector_bits() : 0;
    struct analysis analysis = {{bits ? bits : NARROWEST_VECTOR}, bits};
    bool went_well = true;
    for (size_t i = 0; went_well && i < loops->count; i++)
        if (loops->spots[i].samples > 0)
            went_well = add_to_routine(&analysis, &loops->spots[i], resolver);
    for (size_t i = 0; went_well && analysis.of_routines && i < loops->count; i++)
        if (loops->spots[i].object)
            went_well = add_to_loop(&analysis, &loops->spots[i]);
    if (went_well && analysis.total > 0) {
        SCOPED_FREE char *text =
            text_of(&analysis, header->seconds_per_sample > 0 ? header->seconds_per_sample
                                                              : header->count_per_sample);
        went_well = add_metadata(&rank->metadata, text);
    }
    loop_finder_clear(&analysis.finder);
    keyset_clear(&analysis.routine_keys);
    free(analysis.of_routines);
    free(analysis.of_loops);
    return went_well ? 0 : error_no_memory(err);
}

void live_loops_clear(struct live_loops *loops)
{
    free(loops->spots);
    *loops = (struct live_loops){0};
}
