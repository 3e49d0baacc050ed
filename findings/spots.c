#include "findings/spots.h"

#include "base/keyed.h"
#include "base/text.h"
#include "result/code_labels.h"
#include "result/parallel.h"
#include "result/tau/name.h"

static const char *keep(struct spots *spots, const char *text, size_t length)
{
    long number = keyset_add(&spots->texts, text, length);
    spots->failed |= number < 0;
    return number < 0 ? "" : keyset_key(&spots->texts, (size_t)number);
}

static const char *after(const char *name, const char *mark)
{
    const char *found = strstr(name, mark);
    return found ? found + strlen(mark) : name;
}

size_t spots_name_length(const char *name)
{
    const char *suffix = strstr(name, " [clone .");
    suffix = suffix ? suffix : strstr(name, "._omp_fn.");
    return suffix ? (size_t)(suffix - name) : strlen(name);
}

/* The names of samples, call sites, threads and OpenMP's rows all end in a routine's. */
struct spot spots_locate(struct spots *spots, const struct result_region *region)
{
    const char *name = region->name;
    if (tau_is_site(name))
        name = after(name, TAU_SITE_SEPARATOR);
    else if (*name == '[' || text_starts_with(name, PARALLEL_ROW))
        name = after(name, *name == '[' ? "] " : " ");
    size_t length = spots_name_length(name);
    const char *file = region->line > 0 ? region->file : "";
    return (struct spot){keep(spots, name, length), keep(spots, file, strlen(file)), region->line};
}

static struct spotted_line *add_line(struct spots *spots, const struct result *result,
                                     const struct piece *piece)
{
    struct spot spot = spots_locate(spots, &result->regions[piece->region]);
    const char *leaf = spots_locate(spots, &result->regions[piece->leaf]).routine;
    const char *callee = leaf == spot.routine ? keep(spots, "", 0) : leaf;
    uintptr_t routine_key[] = {(uintptr_t)spot.routine, (uintptr_t)spot.file};
    uintptr_t key[] = {routine_key[0], routine_key[1], (uintptr_t)spot.line, (uintptr_t)callee};
    struct spotted_routine *routine =
        KEYED_ELEMENT(&spots->routine_keys, routine_key, spots->routines, spots->routine_count);
    struct spotted_line *line =
        routine ? KEYED_ELEMENT(&spots->line_keys, key, spots->lines, spots->line_count) : NULL;
    if (line && spots->line_keys.added)
        *line = (struct spotted_line){spot, (size_t)(routine - spots->routines), callee};
    return line;
}

static struct spotted_line *line_of(struct spots *spots, const struct result *result,
                                    const struct piece *piece)
{
    int32_t key[] = {piece->region, piece->leaf};
    long known = keyset_find(&spots->pieces, key, sizeof key);
    if (known >= 0)
        return &spots->lines[spots->positions[known]];
    struct spotted_line *line = add_line(spots, result, piece);
    size_t *position =
        line ? KEYED_ELEMENT(&spots->pieces, key, spots->positions, spots->position_count) : NULL;
    spots->failed |= !position;
    if (position)
        *position = (size_t)(line - spots->lines);
    return position ? line : NULL;
}

static void add_level(struct spots *spots, struct spotted_line *line, const char *label,
                      double seconds)
{
    if (text_has_word(label, "|", LABEL_UNOPTIMISED)) {
        line->seconds[SPOT_UNOPTIMISED] += seconds;
        spots->unoptimised += seconds;
    } else if (text_has_word(label, "|", LABEL_OPTIMISED)) {
        spots->optimised += seconds;
    }
}

double spots_add_thread(struct spots *spots, const struct result *result,
                        const struct thread_time *thread)
{
    double parallel = 0;
    for (const struct piece *it = thread->pieces; it < thread->pieces + thread->piece_count; it++) {
        struct spotted_line *line = line_of(spots, result, it);
        if (!line)
            break;
        struct spotted_routine *routine = &spots->routines[line->routine];
        const struct result_region *leaf = &result->regions[it->leaf];
        routine->runs_on_workers |= thread->is_worker && leaf->kind != REGION_SAMPLE;
        routine->in_rank += it->seconds;
        line->seconds[SPOT_WORK] += it->seconds;
        line->seconds[SPOT_IO] += it->is_io ? it->seconds : 0;
        line->seconds[SPOT_KERNEL] += it->is_in_kernel && !it->is_io ? it->seconds : 0;
        spots->has_own_lines |= line->spot.line > 0 && it->is_own;
        if (!it->is_in_kernel && !it->is_io)
            add_level(spots, line, leaf->label, it->seconds);
        /* In TAU's files, a function's timer does not tell that it lies in a parallel region. */
        if (it->is_parallel || thread->is_worker || routine->runs_on_workers) {
            routine->in_thread += it->seconds;
            parallel += it->seconds;
        } else if (thread->team_size > 1) {
            line->seconds[SPOT_SERIAL] += it->seconds * (thread->team_size - 1);
        }
    }
    for (size_t i = 0; i < spots->routine_count; i++) {
        struct spotted_routine *routine = &spots->routines[i];
        routine->in_team += routine->in_thread;
        routine->most_in_team = fmax(routine->most_in_team, routine->in_thread);
        routine->in_thread = 0;
    }
    return parallel;
}

void spots_end_rank(struct spots *spots, double team_size, bool is_busiest)
{
    for (size_t i = 0; i < spots->routine_count; i++) {
        struct spotted_routine *it = &spots->routines[i];
        *it = (struct spotted_routine){
            it->seconds + it->in_rank, is_busiest ? it->in_rank : it->in_busiest_rank,
            it->thread_excess + fmax(team_size * it->most_in_team - it->in_team, 0)};
    }
}

static long heaviest_routine(const struct spots *spots, enum spot_time time)
{
    SCOPED_FREE double *sums = array_new(spots->routine_count, sizeof *sums);
    size_t best = 0;
    for (size_t i = 0; sums && i < spots->line_count; i++) {
        size_t routine = spots->lines[i].routine;
        sums[routine] += spots->lines[i].seconds[time];
        best = sums[routine] > sums[best] ? routine : best;
    }
    return (long)best;
}

struct spot spots_heaviest(const struct spots *spots, enum spot_time time, long routine)
{
    const struct spotted_line *best = NULL;
    if (routine == SPOTS_ANY_ROUTINE)
        routine = heaviest_routine(spots, time);
    for (const struct spotted_line *it = spots->lines; it < spots->lines + spots->line_count; it++)
        if ((long)it->routine == routine && it->seconds[time] > (best ? best->seconds[time] : 0))
            best = it;
    return best ? best->spot : (struct spot){0};
}

static bool is_named(const char *own, const char *name)
{
    return strlen(own) == spots_name_length(name) && text_starts_with(name, own);
}

struct spot spots_caller_of(const struct spots *spots, const char *routine)
{
    const struct spotted_line *best = NULL;
    for (const struct spotted_line *it = spots->lines; it < spots->lines + spots->line_count; it++)
        if (is_named(*it->callee ? it->callee : it->spot.routine, routine) &&
            (!best || it->seconds[SPOT_WORK] > best->seconds[SPOT_WORK]))
            best = it;
    return best ? best->spot : (struct spot){0};
}

bool spots_is_callee(const struct spots *spots, const char *routine)
{
    for (size_t i = 0; *routine && i < spots->line_count; i++)
        if (is_named(spots->lines[i].callee, routine))
            return true;
    return false;
}

double spots_total(const struct spots *spots, enum spot_time time)
{
    double total = 0;
    for (size_t i = 0; i < spots->line_count; i++)
        total += spots->lines[i].seconds[time];
    return total;
}

void spots_clear(struct spots *spots)
{
    keyset_clear(&spots->texts);
    keyset_clear(&spots->line_keys);
    keyset_clear(&spots->routine_keys);
    keyset_clear(&spots->pieces);
    free(spots->lines);
    free(spots->routines);
    free(spots->positions);
    *spots = (struct spots){0};
}
