#include "perfctr/units/stretch.h"

#include "base/clock.h"

#include <errno.h>

/* A long stretch's counts are moved to the totals this often, so a kill loses little. */
enum { LONGEST_UNTAKEN_NANOSECONDS = 100000000 };

/* A state has the number of threads inside, WRITING, and a count of its changes. */
#define INSIDE_MASK 0x7fffffffULL
#define WRITING 0x80000000ULL /* a thread is storing the reading at the start */
#define CHANGE 0x100000000ULL

struct stretch {
    uint64_t key;
    _Atomic uint64_t state;
    _Atomic uint64_t first;   /* the lowest standing of the threads that use it */
    _Atomic uint64_t since;   /* when the start was set, on the coarse clock */
    _Atomic uint64_t failure; /* of reading the start */
    _Atomic uint64_t words[]; /* the reading at the start, and then the totals */
};

_Static_assert(sizeof(struct stretch) == UNIT_STRETCH_HEADING * sizeof(uint64_t),
               "the table's size depends on it");

static uint64_t peek(const _Atomic uint64_t *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void poke(_Atomic uint64_t *word, uint64_t value)
{
    atomic_store_explicit(word, value, memory_order_relaxed);
}

/* ---- The table: an index of stretches by their keys, and then the stretches ---- */

static atomic_uint *index_of(const struct unit *unit)
{
    return (atomic_uint *)(unit->table->words + unit->planned->bundles.count);
}

/* They are numbered from 1. */
static struct stretch *stretch_at(const struct unit *unit, uint32_t number)
{
    size_t words = UNIT_STRETCH_HEADING + 2 * (size_t)unit->planned->width;
    return (struct stretch *)((uint64_t *)index_of(unit) + unit->table->capacity +
                              (number - 1) * words);
}

/* 0 if the table is full. */
static uint32_t add_stretch(const struct unit *unit, uint64_t key)
{
    uint32_t taken = unit->table->taken;
    while (taken < unit->table->capacity &&
           !atomic_compare_exchange_weak(&unit->table->taken, &taken, taken + 1))
        continue;
    if (taken == unit->table->capacity)
        return 0;
    stretch_at(unit, taken + 1)->key = key;
    stretch_at(unit, taken + 1)->first = UINT64_MAX;
    return taken + 1;
}

struct stretch *stretch_find(const struct unit *unit, uint64_t key, uint64_t standing)
{
    struct stretch *found = NULL;
    uint32_t made = 0;
    for (uint64_t at = key; !found || found->key != key; at++) {
        atomic_uint *entry = &index_of(unit)[at % (2 * (uint64_t)unit->table->capacity)];
        uint32_t number = *entry;
        if (!number && !made && !(made = add_stretch(unit, key)) && !(number = *entry))
            return NULL;
        if (!number && atomic_compare_exchange_strong(entry, &number, made))
            number = made;
        found = stretch_at(unit, number);
    }
    uint64_t first = found->first;
    while (standing < first && !atomic_compare_exchange_weak(&found->first, &first, standing))
        continue;
    return found;
}

/* ---- Visitors ---- */

/* A visitor knows a stretch by its place in the table. */
static uint32_t offset_of(const struct unit *unit, const struct stretch *stretch)
{
    return (uint32_t)((const uint64_t *)stretch - (const uint64_t *)unit->table);
}

/* If the dead thread was the last inside, the counts since the start are dropped. */
static void remove_dead(const struct unit *unit, struct unit_visitor *visitor)
{
    while (visitor->count > 0) {
        struct stretch *stretch =
            (struct stretch *)((uint64_t *)unit->table + visitor->stretches[--visitor->count]);
        if ((atomic_fetch_add(&stretch->state, CHANGE - 1) & INSIDE_MASK) == 1)
            unit_use(unit, false);
    }
    pthread_mutex_consistent(&visitor->life);
}

static bool try_to_own(const struct unit *unit, struct unit_visitor *visitor)
{
    int failure = pthread_mutex_trylock(&visitor->life);
    if (failure == EOWNERDEAD)
        remove_dead(unit, visitor);
    return !failure || failure == EOWNERDEAD;
}

void stretch_begin_visit(struct unit_reader *reader)
{
    const struct unit *unit = reader->unit;
    uint32_t number = 0, capacity = (uint32_t)unit_visitor_capacity(unit->table->capacity);
    while (number < capacity && !try_to_own(unit, &unit_visitors(unit)[number]))
        number++;
    if (number == capacity)
        return;
    reader->visitor = &unit_visitors(unit)[number];
    uint32_t known = unit->table->visitors;
    while (known <= number &&
           !atomic_compare_exchange_weak(&unit->table->visitors, &known, number + 1))
        continue;
}

void stretch_end_visit(struct unit_reader *reader)
{
    if (reader->visitor)
        pthread_mutex_unlock(&reader->visitor->life);
    reader->visitor = NULL;
}

/* Trying a visitor's lock reveals a dead owner. This is done once for each coarse clock tick. */
__attribute__((noinline)) static void look_for_dead(const struct unit *unit)
{
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC_COARSE);
    if (peek(&unit->table->swept_at) == now)
        return;
    poke(&unit->table->swept_at, now);
    for (uint32_t i = 0, count = unit->table->visitors; i < count; i++)
        if (try_to_own(unit, &unit_visitors(unit)[i]))
            pthread_mutex_unlock(&unit_visitors(unit)[i].life);
}

/* A process that is alone in the table need not look: its threads die together. */
static inline void sweep(const struct unit *unit)
{
    if (atomic_load_explicit(&unit->table->processes, memory_order_relaxed) > 1)
        look_for_dead(unit);
}

static inline void note_entry(const struct unit_reader *reader, const struct stretch *stretch)
{
    struct unit_visitor *visitor = reader->visitor;
    if (visitor && visitor->count < VISITOR_MOST_STRETCHES)
        visitor->stretches[visitor->count++] = offset_of(reader->unit, stretch);
}

static void note_exit(const struct unit_reader *reader, const struct stretch *stretch)
{
    struct unit_visitor *visitor = reader->visitor;
    for (uint32_t i = visitor ? visitor->count : 0; i-- > 0;) {
        if (visitor->stretches[i] == offset_of(reader->unit, stretch)) {
            visitor->stretches[i] = visitor->stretches[--visitor->count];
            return;
        }
    }
}

/* ---- Entering and leaving ---- */

static void set_start(struct stretch *stretch, const struct unit_reader *reader, int failure)
{
    for (uint32_t i = 0, width = reader->unit->planned->width; i < width; i++)
        poke(&stretch->words[i], reader->words[i]);
    poke(&stretch->failure, (uint64_t)failure);
    poke(&stretch->since, clock_nanoseconds(CLOCK_MONOTONIC_COARSE));
}

void stretch_enter(struct stretch *stretch, struct unit_reader *reader)
{
    sweep(reader->unit);
    uint64_t state = stretch->state;
    while (!atomic_compare_exchange_weak(
        &stretch->state, &state, (state + CHANGE + 1) | (state & INSIDE_MASK ? 0 : WRITING)))
        continue;
    note_entry(reader, stretch);
    if (state & INSIDE_MASK)
        return;
    unit_use(reader->unit, true);
    set_start(stretch, reader, unit_read(reader));
    atomic_fetch_and(&stretch->state, ~WRITING);
}

/* Puts the counts since the start after the latest reading. Returns the start's `failure`. */
static int subtract_start(const struct stretch *stretch, const struct unit_reader *reader)
{
    for (uint32_t i = 0, width = reader->unit->planned->width; i < width; i++)
        reader->words[width + i] = reader->words[i] - peek(&stretch->words[i]);
    return (int)peek(&stretch->failure);
}

/* unit_read() may have reused a reading that is older than the start. */
static bool has_advanced(const struct unit_reader *reader)
{
    return (int64_t)reader->words[reader->unit->planned->width + BLOCK_ENABLED] > 0;
}

static void add_difference(struct stretch *stretch, const struct unit_reader *reader,
                           uint64_t *totals, bool ends)
{
    const struct unit *unit = reader->unit;
    uint32_t width = unit->planned->width;
    uint64_t *difference = reader->words + width;
    for (size_t i = 0; i < unit->planned->bundles.count; i++) {
        const struct plan_bundle *bundle = unit_bundle(unit, i);
        const struct event_encoding *counters = plan_counters(unit->plan, bundle);
        difference[bundle->word + BLOCK_EXTRA] = ends;
        for (uint32_t n = 0, word = bundle->word + BLOCK_COUNTS; n < bundle->counters.count; n++)
            if (counters[n].flags & ENCODING_SNAPSHOT)
                difference[word + n] = reader->words[word + n] - totals[word + n];
    }
    for (uint32_t i = 0; i < width; i++) {
        totals[i] += difference[i];
        atomic_fetch_add_explicit(&stretch->words[width + i], difference[i], memory_order_relaxed);
    }
}

int stretch_take(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals)
{
    if (atomic_fetch_or(&stretch->state, WRITING) & WRITING)
        return 0; /* another thread is taking the same counts */
    int failure = unit_read(reader);
    if (!failure) {
        failure = subtract_start(stretch, reader);
        if (failure)
            reader->lost = failure;
        else if (has_advanced(reader))
            add_difference(stretch, reader, totals, false);
        if (failure || has_advanced(reader))
            set_start(stretch, reader, 0);
    }
    atomic_fetch_and(&stretch->state, ~WRITING);
    return failure;
}

static bool is_overdue(const struct stretch *stretch)
{
    uint64_t since = peek(&stretch->since);
    return clock_nanoseconds(CLOCK_MONOTONIC_COARSE) - since > LONGEST_UNTAKEN_NANOSECONDS;
}

/* The last one reads before it leaves, and reads again if another has come and gone meanwhile. */
void stretch_leave(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals)
{
    sweep(reader->unit);
    if (totals && (stretch->state & INSIDE_MASK) > 1 && is_overdue(stretch))
        stretch_take(stretch, reader, totals);
    note_exit(reader, stretch);
    uint64_t state = stretch->state;
    int failure = 0;
    do
        if (totals && (state & INSIDE_MASK) == 1 && !(failure = unit_read(reader)))
            failure = subtract_start(stretch, reader);
    while (!atomic_compare_exchange_strong(&stretch->state, &state, state + CHANGE - 1));
    if ((state & INSIDE_MASK) > 1)
        return;
    if (failure)
        reader->lost = failure;
    else if (totals && has_advanced(reader))
        add_difference(stretch, reader, totals, true);
    unit_use(reader->unit, false);
}

void stretch_catch_up(struct stretch *stretch, struct unit_reader *reader, uint64_t *totals)
{
    sweep(reader->unit);
    uint64_t state = stretch->state;
    do
        if (!(state & INSIDE_MASK))
            return;
    while (!atomic_compare_exchange_weak(&stretch->state, &state, state + CHANGE + 1));
    note_entry(reader, stretch);
    stretch_take(stretch, reader, totals);
    stretch_leave(stretch, reader, totals);
}

bool stretch_is_led_by(const struct stretch *stretch, uint64_t standing)
{
    return stretch->first == standing;
}

void stretch_totals(const struct stretch *stretch, const struct unit *unit, uint64_t standing,
                    uint64_t *totals)
{
    for (uint32_t i = 0, width = unit->planned->width; i < width; i++)
        totals[i] = stretch->first == standing ? peek(&stretch->words[width + i]) : 0;
}

void stretch_forget(struct stretch *stretch, const struct unit *unit, const uint64_t *totals)
{
    for (uint32_t i = 0, width = unit->planned->width; i < width; i++)
        atomic_fetch_sub_explicit(&stretch->words[width + i], totals[i], memory_order_relaxed);
}
