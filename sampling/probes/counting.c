#include "sampling/probes/counting.h"

#include "base/array.h"
#include "symbols/code/instruction.h"

#include <stdlib.h>
#include <string.h>

enum { CALL_MICROSECONDS = 13, TOLERABLE_PERCENT = 5, MOST_NAMES = 8, LINK_REGISTER = 30 };

struct target_tally {
    bool entered, returned;
    bool cut; /* a call of it ended at a jump, whose return was not seen */
};

static bool is_return_seen(const struct counting *counting, const struct sample *sample)
{
    uint64_t address = 0;
    struct site site;
#ifdef __aarch64__
    address = sample->state.registers[LINK_REGISTER];
#else
    if (sample->state.stack_size >= sizeof address)
        memcpy(&address, sample->state.stack, sizeof address);
#endif
    return spaces_find(&counting->feed->spaces, sample->task.pid, address, &site) &&
           probe_points_sees_return(counting->points, site);
}

/* The innermost call, if the stack is as it was at that call's entry. */
static struct open_call *call_at(const struct family_thread *member, uint64_t stack_pointer)
{
    return member->depth && member->calls[member->depth - 1].stack_pointer == stack_pointer
               ? &member->calls[member->depth - 1]
               : NULL;
}

/* Routines that jump to one another in a circle would otherwise nest without end. */
static bool is_in_chain(const struct family_thread *member, uint64_t stack_pointer, size_t target)
{
    for (size_t i = member->depth; i-- > 0 && member->calls[i].stack_pointer == stack_pointer;)
        if (member->calls[i].target == target)
            return true;
    return false;
}

static void enter(struct counting *counting, struct family_thread *member,
                  const struct probe *probe, const struct sample *sample)
{
    struct family *family = counting->family;
    uint64_t stack_pointer = sample->state.registers[UNWIND_STACK_POINTER];
    const struct open_call *peer = call_at(member, stack_pointer);
    if (peer && peer->target == probe->target && probe->roles & PROBE_LOOP_HEAD)
        return;
    if (peer && !peer->handed_over)
        family_unwind(family, member, stack_pointer, sample->time);
    while (is_in_chain(member, stack_pointer, probe->target))
        family_leave(family, member, sample->time);
    /* Goroutines run side by side, so their times are no parts of the thread's. */
    int32_t top = member->is_goroutine ? RESULT_NONE : family->root;
    int32_t caller = member->depth ? member->calls[member->depth - 1].path : top;
    struct open_call *call = ARRAY_APPEND(member->calls, member->depth);
    family->failed |= !call;
    if (!call)
        return;
    *call = (struct open_call){family_path(family, caller, probe->target), probe->target,
                               stack_pointer, sample->time, is_return_seen(counting, sample)};
    family_count(family, member, call->path, 1, 0);
    counting->tallies[probe->target].entered = true;
}

static struct family_thread *goroutine_of(struct counting *counting, struct family_thread *thread,
                                          const struct probe *probe, const struct sample *sample)
{
    /* The thread needs a place before a goroutine can share it. */
    if (probe->roles & PROBE_ENTRY && thread->place < 0)
        family_count(counting->family, thread, counting->family->root, 0, 0);
    struct family_thread *goroutine = goroutine_at(&counting->goroutines, thread, sample);
    counting->family->failed |= !goroutine;
    return goroutine;
}

static void on_probe(void *context, const struct sample *sample)
{
    struct counting *counting = context;
    struct family *family = counting->family;
    struct family_thread *member = family_member(family, sample->task.tid);
    const struct probe *probe = NULL;
    struct site site;
    if (member && spaces_find(&counting->feed->spaces, sample->task.pid, sample->state.pc, &site))
        probe = probe_points_find(counting->points, site);
    if (probe && probe->roles & PROBE_STACK_MOVE)
        goroutines_note_move(&counting->goroutines, member, sample);
    if (probe && probe->roles & PROBE_IN_GO)
        member = goroutine_of(counting, member, probe, sample);
    if (!probe || !member)
        return;
    if (probe->roles & PROBE_GOROUTINE_END)
        family_unwind(family, member, UINT64_MAX, sample->time);
    uint64_t stack_pointer = sample->state.registers[UNWIND_STACK_POINTER];
    family_unwind(family, member,
                  stack_pointer - (probe->roles & PROBE_RESUME ? INSTRUCTION_CALL_PUSHES : 1),
                  sample->time);
    if (probe->roles & PROBE_ENTRY)
        enter(counting, member, probe, sample);
    struct open_call *call = call_at(member, stack_pointer);
    if (probe->roles & PROBE_RETURN) {
        counting->tallies[probe->target].returned = true;
        if (!call && member->is_goroutine)
            goroutine_return(family, member, probe->target, sample->time);
        family_unwind(family, member, stack_pointer, sample->time);
    } else if (call && probe->roles & PROBE_JUMP_AWAY && !call->return_seen) {
        counting->tallies[call->target].cut = true;
        family_unwind(family, member, stack_pointer, sample->time);
    } else if (call && probe->roles & (PROBE_HAND_OVER | PROBE_JUMP_AWAY)) {
        call->handed_over = true;
    }
}

static void on_death(void *context, struct task task, uint64_t time)
{
    struct counting *counting = context;
    if (task.tid == task.pid)
        goroutines_end(&counting->goroutines, counting->family, task.pid, time);
    family_on_death(context, task, time);
}

static void on_exec(void *context, struct task task, uint64_t time)
{
    struct counting *counting = context;
    goroutines_end(&counting->goroutines, counting->family, task.pid, time);
    family_on_exec(context, task, time);
}

const struct feed_listener COUNTING_LISTENER = {on_probe, family_on_birth, on_death, on_exec};

void counting_finish(struct counting *counting, uint64_t time)
{
    goroutines_end(&counting->goroutines, counting->family, 0, time);
}

int counting_start(struct counting *counting, struct error *err)
{
    counting->tallies = calloc(counting->family->choice->target_count, sizeof *counting->tallies);
    return counting->tallies ? 0 : error_no_memory(err);
}

static void note_names(struct strlist *notes, struct strlist *names, const char *text)
{
    struct strlist shown = {names->items, names->count < MOST_NAMES ? names->count : MOST_NAMES};
    SCOPED_FREE char *joined = names->count ? strlist_join(&shown, ", ") : NULL;
    if (joined && shown.count < names->count)
        strlist_addf(notes, "%s: %s and %zu more", text, joined, names->count - shown.count);
    else if (joined)
        strlist_addf(notes, "%s: %s", text, joined);
    strlist_clear(names);
}

static void name_disturbed(const struct family *family, struct strlist *names)
{
    const struct result *result = family->result;
    /* For each region: its time, less the least time at which the probes' cost is tolerable. */
    SCOPED_FREE double *margins = array_new(result->region_count, sizeof *margins);
    if (!margins)
        return;
    for (const struct result_rank *rank = result->ranks; rank < result->ranks + result->rank_count;
         rank++)
        for (size_t i = 0; i < rank->place_count; i++)
            for (size_t j = 0; j < rank->places[i].row_count; j++) {
                const struct result_row *row = &rank->places[i].rows[j];
                if (row->path != family->root)
                    margins[result->paths[row->path].region] +=
                        (double)row->values[ROW_TIME].number * 1e6 -
                        (double)row->calls * CALL_MICROSECONDS * 100 / TOLERABLE_PERCENT;
            }
    for (size_t i = 0; i < result->region_count; i++)
        if (margins[i] < 0)
            strlist_add(names, result->regions[i].name);
}

void counting_review(const struct counting *counting, struct strlist *notes)
{
    const struct choice *choice = counting->family->choice;
    struct strlist disturbed = {0}, cut = {0}, unseen = {0};
    name_disturbed(counting->family, &disturbed);
    for (size_t i = 0; i < choice->target_count; i++) {
        const struct target_tally *tally = &counting->tallies[i];
        const struct routine *routine = choice->targets[i].routine;
        if (tally->cut)
            strlist_add_once(&cut, "%s", routine->name);
        if (tally->returned && !tally->entered && !routine->fragment)
            strlist_add_once(&unseen, "%s", routine->name);
    }
    note_names(notes, &disturbed,
               "a probed call costs about 13 us, which is over 5% of the time of these routines "
               "(leave them out with -r, or use --sample)");
    note_names(notes, &cut, "these routines end in a tail call whose time went to their callers");
    note_names(notes, &unseen, "these routines ran, but their entries were not seen");
}

void counting_clear(struct counting *counting)
{
    free(counting->tallies);
    goroutines_clear(&counting->goroutines);
}
