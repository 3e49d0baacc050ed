/* NVTX 3's tool interface: its ranges become timers. It needs neither NVIDIA's headers nor a GPU.
 */
#include "base/array.h"
#include "base/text.h"
#include "intercept/ranges/labels.h"
#include "runtime/core/tree.h"

#include <stdlib.h>

enum { LONGEST_WIDE_LABEL = 1024, MOST_STARTED = 1 << 12 };

/* nvtxEventAttributes_t. */
struct attributes {
    uint16_t version, size;
    uint32_t category, colour_type, colour, payload_type, reserved;
    uint64_t payload;
    enum { MESSAGE_NARROW = 1, MESSAGE_WIDE, MESSAGE_REGISTERED } message_type;
    const void *message;
};

static struct region *define(const char *label, uint32_t unused)
{
    (void)unused;
    return profiler_timer(*label ? label : "NVTX range", GROUP_DEFAULT, "TAU_NVTX");
}

static struct region *narrow_timer(const char *label)
{
    return labels_find(label ? label : "", 0, define);
}

/* Always as UTF-8: wcstombs() would follow the program's locale. */
static void encode(char text[static LONGEST_WIDE_LABEL], const wchar_t *label)
{
    char *at = text;
    for (; label && *label && at < text + LONGEST_WIDE_LABEL - 4; label++) {
        uint32_t code = (uint32_t)*label & 0x1fffff;
        int rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        *at++ = (char)(rest ? 0xff80 >> rest | code >> 6 * rest : code);
        while (rest-- > 0)
            *at++ = (char)(0x80 | (code >> 6 * rest & 0x3f));
    }
    *at = '\0';
}

static struct region *wide_timer(const wchar_t *label)
{
    char text[LONGEST_WIDE_LABEL];
    encode(text, label);
    return narrow_timer(text);
}

/* A registered string's handle, and a domain's, is the one event of that name. */
static const struct region *register_narrow(const void *domain, const char *text)
{
    (void)domain;
    return profiler_event(text ? text : "");
}

static const struct region *register_wide(const void *domain, const wchar_t *wide)
{
    char text[LONGEST_WIDE_LABEL];
    encode(text, wide);
    return register_narrow(domain, text);
}

static const struct region *create_narrow_domain(const char *name)
{
    return register_narrow(NULL, name);
}

static const struct region *create_wide_domain(const wchar_t *name)
{
    return register_wide(NULL, name);
}

static struct region *described_timer(const struct attributes *range)
{
    if (!range || !range->message)
        return narrow_timer(NULL);
    if (range->message_type == MESSAGE_WIDE)
        return wide_timer(range->message);
    if (range->message_type == MESSAGE_REGISTERED)
        return narrow_timer(((const struct region *)range->message)->name);
    return narrow_timer(range->message_type == MESSAGE_NARROW ? range->message : NULL);
}

/* ---- Started ranges, which may end in any order and any thread ---- */

static struct started_range {
    struct region *_Atomic timer; /* NULL for a free one */
    const struct thread *thread;  /* NULL if the timer was not entered */
    uint64_t ticks;
} started[MOST_STARTED];

static struct region *define_duration(const char *label, uint32_t unused)
{
    (void)unused;
    char *name = text_format("%s (us)", label);
    struct region *event = name ? profiler_event(name) : NULL;
    free(name);
    return event;
}

/* The identity is the position, plus one. */
static uint64_t start(struct region *timer)
{
    static atomic_size_t next;
    static atomic_flag told = ATOMIC_FLAG_INIT;
    for (size_t tries = 0; timer && tries < MOST_STARTED; tries++) {
        struct started_range *range = &started[next++ % MOST_STARTED];
        struct region *none = NULL;
        if (!atomic_compare_exchange_strong(&range->timer, &none, timer))
            continue;
        bool is_discarded = __atomic_load_n(&timer->is_discarded, __ATOMIC_RELAXED);
        if (!is_discarded)
            profiler_enter(timer);
        range->thread = is_discarded ? NULL : corescope_thread;
        range->ticks = corescope_ticks();
        return (uint64_t)(range - started) + 1;
    }
    if (timer && !atomic_flag_test_and_set(&told))
        profiler_note("more than %d NVTX ranges are open at once; the others are not measured",
                      MOST_STARTED);
    return 0;
}

static void end(uint64_t identity)
{
    struct started_range *range = identity - 1 < MOST_STARTED ? &started[identity - 1] : NULL;
    struct region *timer = range ? range->timer : NULL;
    if (!timer)
        return;
    double seconds = (double)(corescope_ticks() - range->ticks) * corescope_seconds_per_tick();
    if (range->thread && range->thread == corescope_thread)
        profiler_leave(timer);
    else if (range->thread && corescope_discard(timer))
        profiler_note(
            "the NVTX range '%s' ends in another thread than it starts in, so it has only "
            "the user event '%s (us)'",
            timer->name, timer->name);
    range->timer = NULL;
    profiler_trigger(labels_find(timer->name, 0, define_duration), seconds * 1e6, false);
}

/* ---- The calls, in the forms that NVTX has ---- */

static uint64_t start_described(const struct attributes *range)
{
    return start(described_timer(range));
}

static uint64_t start_narrow(const char *label)
{
    return start(narrow_timer(label));
}

static uint64_t start_wide(const wchar_t *label)
{
    return start(wide_timer(label));
}

static uint64_t start_in_domain(const void *domain, const struct attributes *range)
{
    (void)domain;
    return start_described(range);
}

static void end_in_domain(const void *domain, uint64_t identity)
{
    (void)domain;
    end(identity);
}

static int push_in_domain(const void *domain, const struct attributes *range)
{
    return labels_push(domain, described_timer(range));
}

static int push_described(const struct attributes *range)
{
    return push_in_domain(NULL, range);
}

static int push_narrow(const char *label)
{
    return labels_push(NULL, narrow_timer(label));
}

static int push_wide(const wchar_t *label)
{
    return labels_push(NULL, wide_timer(label));
}

static int pop(void)
{
    return labels_pop(NULL);
}

/* NvtxExportTableCallbacks. */
struct callbacks {
    size_t size;
    int (*get_slots)(int module, void ****slots, unsigned *count);
};

EXPORTED int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t number));

/* Each program and library that includes NVTX's header calls this, for slots of its own. */
int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t number))
{
    enum { CALLBACK_TABLE = 1, PLAIN_MODULE = 1, DOMAIN_MODULE = 5 };
    static const struct {
        int module;
        unsigned slot;
        void *function;
    } calls[] = {
        {PLAIN_MODULE, 4, start_described},
        {PLAIN_MODULE, 5, start_narrow},
        {PLAIN_MODULE, 6, start_wide},
        {PLAIN_MODULE, 7, end},
        {PLAIN_MODULE, 8, push_described},
        {PLAIN_MODULE, 9, push_narrow},
        {PLAIN_MODULE, 10, push_wide},
        {PLAIN_MODULE, 11, pop},
        {DOMAIN_MODULE, 2, start_in_domain},
        {DOMAIN_MODULE, 3, end_in_domain},
        {DOMAIN_MODULE, 4, push_in_domain},
        {DOMAIN_MODULE, 5, labels_pop},
        {DOMAIN_MODULE, 10, register_narrow},
        {DOMAIN_MODULE, 11, register_wide},
        {DOMAIN_MODULE, 12, create_narrow_domain},
        {DOMAIN_MODULE, 13, create_wide_domain},
    };
    const struct callbacks *callbacks = get_table(CALLBACK_TABLE);
    for (size_t i = 0; callbacks && i < ARRAY_LENGTH(calls); i++) {
        void ***slots;
        unsigned count;
        if (callbacks->get_slots(calls[i].module, &slots, &count) && calls[i].slot <= count &&
            slots[calls[i].slot])
            *slots[calls[i].slot] = calls[i].function;
    }
    return 1;
}
