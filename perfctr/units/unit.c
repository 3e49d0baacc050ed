#include "perfctr/units/unit.h"

#include "base/clock.h"
#include "perfctr/counters/powercap.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reading stays fresh for the time that it took, divided by this. */
enum { FRESHNESS_DIVISOR = 8 };

static size_t size_of(const struct plan_unit *planned)
{
    return sizeof(struct unit) + planned->bundles.count * sizeof(struct counter_group);
}

static size_t unit_table_size(const struct plan_unit *planned, uint32_t capacity)
{
    /* The index has two entries of 32 bits for each stretch. */
    size_t stretch_words = 1 + UNIT_STRETCH_HEADING + 2 * (size_t)planned->width;
    return sizeof(struct unit_table) +
           (planned->bundles.count + capacity * stretch_words) * sizeof(uint64_t) +
           unit_visitor_capacity(capacity) * sizeof(struct unit_visitor);
}

struct unit *unit_new(const struct counter_plan *plan, uint32_t number)
{
    struct unit *unit = mmap(NULL, size_of(plan_unit(plan, number)), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (unit == MAP_FAILED)
        return NULL;
    *unit = (struct unit){plan, plan_unit(plan, number), .table_fd = -1};
    return unit;
}

static int map_table(struct unit *unit, size_t size)
{
    void *table = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_NORESERVE | (unit->table_fd < 0 ? MAP_ANONYMOUS : 0),
                       unit->table_fd, 0);
    if (table == MAP_FAILED)
        return errno;
    unit->table = table;
    unit->table_size = size;
    return 0;
}

int unit_adopt_table(struct unit *unit, int fd)
{
    struct stat status;
    unit->table_fd = fd;
    return fstat(fd, &status) < 0 ? errno : map_table(unit, (size_t)status.st_size);
}

/* The limit on file sizes holds for files in memory too. */
static int make_table_file(struct unit *unit, uint32_t *capacity)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    while (*capacity > 0 && unit_table_size(unit->planned, *capacity) > limit.rlim_cur)
        *capacity /= 2;
    if (*capacity == 0)
        return EFBIG;
    unit->table_fd = memfd_create("corescope-unit", MFD_CLOEXEC);
    return unit->table_fd < 0 ||
                   ftruncate(unit->table_fd, (off_t)unit_table_size(unit->planned, *capacity)) < 0
               ? errno
               : 0;
}

static const struct event_encoding *zone_of(const struct unit *unit, size_t bundle)
{
    const struct event_encoding *leader = plan_counters(unit->plan, unit_bundle(unit, bundle));
    return leader->flags & ENCODING_POWERCAP ? leader : NULL;
}

/* The total, modulo the zone's range, is the last reading. So one atomic word holds both. */
static int advance_zone(const struct unit *unit, size_t bundle, uint64_t *microjoules)
{
    const struct event_encoding *zone = zone_of(unit, bundle);
    int saved_errno = errno, cancel_state, failure;
    uint64_t range = zone->config ? zone->config : UINT64_MAX, total, counter;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    do {
        total = unit->table->words[bundle];
        if ((failure = powercap_read(zone->pmu, &counter)))
            break;
        uint64_t before = total % range;
        *microjoules =
            total + (counter >= before ? counter - before : range - before + counter) % range;
    } while (!atomic_compare_exchange_strong(&unit->table->words[bundle], &total, *microjoules));
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return failure;
}

static void prepare_visitors(const struct unit *unit)
{
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    for (size_t i = 0; i < unit_visitor_capacity(unit->table->capacity); i++)
        pthread_mutex_init(&unit_visitors(unit)[i].life, &kind);
    pthread_mutexattr_destroy(&kind);
}

int unit_open(struct unit *unit, uint32_t capacity, bool to_pass_on)
{
    int failure = to_pass_on ? make_table_file(unit, &capacity) : 0;
    if (failure || (failure = map_table(unit, unit_table_size(unit->planned, capacity))))
        return failure;
    unit->table->capacity = capacity;
    prepare_visitors(unit);
    for (size_t i = 0; i < unit->planned->bundles.count && !failure; i++) {
        const struct plan_bundle *bundle = unit_bundle(unit, i);
        uint64_t microjoules;
        failure = zone_of(unit, i)
                      ? advance_zone(unit, i, &microjoules)
                      : counter_group_open(&unit->groups[i], plan_counters(unit->plan, bundle),
                                           bundle->counters.count,
                                           &(struct counter_target){.pid = -1, .cpu = bundle->cpu});
    }
    return failure;
}

void unit_free(struct unit *unit)
{
    if (!unit)
        return;
    for (size_t i = 0; i < unit->planned->bundles.count; i++)
        counter_group_close(&unit->groups[i]);
    if (unit->table)
        munmap(unit->table, unit->table_size);
    if (unit->table_fd >= 0)
        close(unit->table_fd);
    munmap(unit, size_of(unit->planned));
}

/* Another process may change the count during the ioctls, so they repeat until the two agree. */
void unit_use(const struct unit *unit, bool using)
{
    atomic_uint *users = &unit->table->users;
    if ((using ? atomic_fetch_add(users, 1) : atomic_fetch_sub(users, 1) - 1) > 0)
        return;
    bool enable;
    do {
        enable = *users > 0;
        for (size_t i = 0; i < unit->planned->bundles.count; i++)
            counter_group_enable(&unit->groups[i], enable);
    } while (enable != (*users > 0));
}

int unit_read(struct unit_reader *reader)
{
    const struct unit *unit = reader->unit;
    uint64_t began = clock_nanoseconds(CLOCK_MONOTONIC);
    if (began < reader->fresh_until)
        return 0;
    for (size_t i = 0; i < unit->planned->bundles.count; i++) {
        uint64_t *block = reader->words + unit_bundle(unit, i)->word;
        int failure = 0;
        if (unit->groups[i].count) {
            failure = counter_group_read(&unit->groups[i], block);
        } else {
            block[BLOCK_ENABLED] = block[BLOCK_RUNNING] = began;
            failure = advance_zone(unit, i, &block[BLOCK_COUNTS]);
        }
        if (failure)
            return failure;
    }
    /* A thread that lost its CPU meanwhile must not take that for a slow reading. */
    enum { LONGEST_FRESHNESS = 10000 };
    uint64_t ended = clock_nanoseconds(CLOCK_MONOTONIC),
             margin = (ended - began) / FRESHNESS_DIVISOR;
    reader->fresh_until = margin <= LONGEST_FRESHNESS ? ended + margin : 0;
    return 0;
}

bool unit_has_powercap(const struct unit *unit)
{
    for (size_t i = 0; i < unit->planned->bundles.count; i++)
        if (zone_of(unit, i))
            return true;
    return false;
}

void unit_poll_powercap(const struct unit *unit)
{
    uint64_t microjoules;
    for (size_t i = 0; i < unit->planned->bundles.count; i++)
        if (zone_of(unit, i))
            advance_zone(unit, i, &microjoules);
}
