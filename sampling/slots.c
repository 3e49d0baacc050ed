#include "sampling/slots.h"

#include "base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int slots_open(struct slots *slots, struct channel *channel, struct error *err)
{
    char path[sizeof channel->folder + sizeof "/maps"];
    snprintf(path, sizeof path, "%s/maps", channel->folder);
    *slots = (struct slots){channel, fopen(path, "re")};
    return slots->maps ? 0 : error_system(err, errno, "cannot read %s", path);
}

/* Without fflush(), the stream would give its buffer again. */
static bool program_runs(struct slots *slots)
{
    fflush(slots->maps);
    rewind(slots->maps);
    return ungetc(getc(slots->maps), slots->maps) != EOF;
}

/* Finding the builds of the files is slow, so that is done only when the code has changed. */
static void look_at_code(struct slots *slots, struct spaces *spaces)
{
    char *line = NULL, *code = NULL;
    size_t capacity = 0, size;
    FILE *out = open_memstream(&code, &size);
    if (!out)
        return;
    while (getline(&line, &capacity, slots->maps) > 0)
        if (strstr(line, "xp ") || strstr(line, "xs "))
            fputs(line, out);
    free(line);
    if (fclose(out) == 0 && size && (!slots->code || strcmp(code, slots->code) != 0))
        spaces_read(spaces, slots->channel->pid, slots->channel->folder);
    free(slots->code);
    slots->code = code;
}

static int compare_times(const void *left, const void *right)
{
    const struct slot *a = *(struct slot *const *)left, *b = *(struct slot *const *)right;
    return (a->time > b->time) - (a->time < b->time);
}

static void deliver(const struct channel *channel, const struct slot *slot,
                    const struct feed_listener *listener, void *context)
{
    struct sample sample = {.task = {channel->pid, slot->tid},
                            .time = slot->time,
                            .state = slot->state,
                            .further_periods = slot->periods - 1};
    sample.state.interrupted = true;
    sample.state.stack = slot->stack;
    sample.state.stack_address = slot->state.registers[UNWIND_STACK_POINTER];
    if (slot->use == SLOT_BIRTH)
        listener->birth(context, sample.task, sample.task, slot->time);
    else if (sample.state.stack_size <= channel->shape.stack_bytes)
        listener->sample(context, &sample);
}

void slots_drain(struct slots *slots, struct feed *feed, const struct feed_listener *listener,
                 void *context)
{
    struct channel *channel = slots->channel;
    struct slot *filled[channel->shape.slot_count + 1];
    size_t count = 0;
    bool runs = program_runs(slots);
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    /* Slots are taken from the front, so all beyond one that has never been used are unused too. */
    for (size_t i = 0; i < channel->shape.slot_count; i++) {
        struct slot *slot = channel_slot(channel, i);
        uint32_t use = slot->use;
        if (use == SLOT_FREE && !slot->time)
            break;
        if (use > SLOT_TAKEN && slot->time <= now)
            filled[count++] = slot;
    }
    if (count && runs)
        look_at_code(slots, &feed->spaces);
    qsort(filled, count, sizeof(struct slot *), compare_times);
    for (size_t i = 0; i < count; i++) {
        deliver(channel, filled[i], listener, context);
        filled[i]->use = SLOT_FREE;
    }
    feed->lost = channel->periods_without_slot;
    if (!runs)
        listener->exec(context, (struct task){channel->pid, channel->pid}, now);
}

void slots_clear(struct slots *slots)
{
    if (slots->maps)
        fclose(slots->maps);
    free(slots->code);
}
