#include "sampling/feed.h"

#include "base/array.h"

#include <errno.h>

/* The kernel's numbers of the registers, in its order, each with DWARF's. */
enum { PC = -1 };
static const struct sampled_register {
    int kernel, dwarf;
    bool always;
} REGISTERS[] = {
#if defined(__x86_64__)
    {0, 0},  {1, 3},  {2, 2},   {3, 1},   {4, 4},   {5, 5},   {6, 6},   {7, 7, true}, {8, PC, true},
    {16, 8}, {17, 9}, {18, 10}, {19, 11}, {20, 12}, {21, 13}, {22, 14}, {23, 15},
#elif defined(__aarch64__)
    {19, 19}, {20, 20}, {21, 21}, {22, 22}, {23, 23},       {24, 24},       {25, 25},
    {26, 26}, {27, 27}, {28, 28}, {29, 29}, {30, 30, true}, {31, 31, true}, {32, PC, true},
#else
    {0},
#endif
};

int feed_open(struct feed *feed, struct perf_event_attr attr, pid_t tid, int cpu, unsigned flags)
{
    for (size_t i = 0; FEED_HAS_REGISTERS && i < ARRAY_LENGTH(REGISTERS); i++)
        if (feed->whole_state || REGISTERS[i].always)
            attr.sample_regs_user |= UINT64_C(1) << REGISTERS[i].kernel;
    if (FEED_HAS_REGISTERS) {
        attr.sample_type |=
            PERF_SAMPLE_REGS_USER | (feed->stack_bytes ? PERF_SAMPLE_STACK_USER : 0);
        attr.sample_stack_user = feed->stack_bytes;
    }
    attr.inherit = tid != -1;
    attr.enable_on_exec = tid != -1 && feed->from_exec;
    attr.mmap = attr.mmap2 = attr.task = attr.comm = attr.comm_exec = flags & FEED_TRACKS;
    if (flags) {
        struct perf_event_attr refined = attr;
        if (flags & FEED_TRACKS)
            rings_refine(&refined, RINGS_BUILD_ID);
        if (flags & FEED_THREADS_ONLY)
            rings_refine(&refined, RINGS_INHERIT_THREAD);
        int status = rings_open(&feed->rings, refined, tid, cpu);
        if (status == 0 || errno != EINVAL)
            return status;
    }
    return rings_open(&feed->rings, attr, tid, cpu);
}

struct delivery {
    struct feed *feed;
    const struct feed_listener *listener;
    void *context;
};

static void read_state(const struct feed *feed, const uint64_t *word, struct unwind_state *state)
{
    if (*word++ == PERF_SAMPLE_REGS_ABI_NONE)
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(REGISTERS); i++)
        if (feed->whole_state || REGISTERS[i].always)
            *(REGISTERS[i].dwarf == PC ? &state->pc : &state->registers[REGISTERS[i].dwarf]) =
                *word++;
    /* The room for the stack, the room itself, and how much of it is filled. */
    if (!feed->stack_bytes || !*word)
        return;
    state->stack_address = state->registers[UNWIND_STACK_POINTER];
    state->stack = (const unsigned char *)(word + 1);
    state->stack_size = word[1 + *word / sizeof *word];
}

static void deliver_sample(const struct delivery *delivery, const struct perf_event_header *record,
                           uint64_t time)
{
    const struct {
        uint64_t address;
        struct task task;
        uint64_t time, rest[];
    } *fields = (const void *)(record + 1);
    struct sample sample = {fields->task, time, {.pc = fields->address, .interrupted = true}};
    sample.is_in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    if (FEED_HAS_REGISTERS)
        read_state(delivery->feed, fields->rest, &sample.state);
    delivery->listener->sample(delivery->context, &sample);
}

static void note_code(struct feed *feed, const struct perf_event_header *record, uint64_t time)
{
    enum { HAS_BUILD_ID = 1 << 14 }; /* PERF_RECORD_MISC_MMAP_BUILD_ID */
    const struct {
        struct task task;
        uint64_t start, size, offset;
        union {
            struct {
                uint64_t device, inode, generation;
            };
            struct {
                unsigned char id_size, reserved[3], id[20];
            };
        };
        uint32_t protection, flags;
        char path[];
    } *fields = (const void *)(record + 1);
    struct mapped_code code = {fields->start, fields->size,           fields->offset,
                               fields->path,  .inode = fields->inode, .time = time};
    if (record->misc & HAS_BUILD_ID)
        loaded_format_build(code.build, fields->id, fields->id_size);
    spaces_map(&feed->spaces, fields->task.pid, code);
}

static void deliver(const struct perf_event_header *record, uint64_t time, void *context)
{
    const struct delivery *delivery = context;
    struct feed *feed = delivery->feed;
    const void *body = record + 1;
    const struct {
        pid_t pid, parent_pid, tid, parent_tid;
    } *family = body;

    if (record->type == PERF_RECORD_SAMPLE) {
        deliver_sample(delivery, record, time);
    } else if (record->type == PERF_RECORD_MMAP2) {
        note_code(feed, record, time);
    } else if (record->type == PERF_RECORD_FORK) {
        if (family->pid != family->parent_pid)
            spaces_fork(&feed->spaces, family->parent_pid, family->pid);
        delivery->listener->birth(delivery->context, (struct task){family->pid, family->tid},
                                  (struct task){family->parent_pid, family->parent_tid}, time);
    } else if (record->type == PERF_RECORD_EXIT) {
        delivery->listener->death(delivery->context, (struct task){family->pid, family->tid}, time);
    } else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC) {
        const struct task *task = body;
        spaces_forget(&feed->spaces, task->pid);
        delivery->listener->exec(delivery->context, *task, time);
    } else if (record->type == PERF_RECORD_LOST) {
        feed->announced_lost += ((const uint64_t *)body)[1];
        feed->lost = feed->announced_lost > feed->lost ? feed->announced_lost : feed->lost;
    } else if (record->type == PERF_RECORD_THROTTLE) {
        feed->throttled++;
    }
}

void feed_drain(struct feed *feed, const struct feed_listener *listener, void *context)
{
    rings_drain(&feed->rings, deliver, &(struct delivery){feed, listener, context});
}

void feed_stop(struct feed *feed)
{
    rings_control(&feed->rings, PERF_EVENT_IOC_DISABLE, NULL);
    uint64_t lost = rings_count_lost(&feed->rings);
    feed->lost = lost > feed->lost ? lost : feed->lost;
}

void feed_clear(struct feed *feed)
{
    rings_clear(&feed->rings);
    spaces_clear(&feed->spaces);
}
