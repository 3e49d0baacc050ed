#include "sampling/probes/family.h"

#include "base/clock.h"
#include "base/host.h"
#include "base/keyed.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Within the family, only memory can run short. */
static void *checked(struct family *family, void *added)
{
    family->failed |= !added;
    return added;
}

struct family_thread *family_member(const struct family *family, pid_t tid)
{
    long number = keyset_find(&family->tids, &tid, sizeof tid);
    return number >= 0 && family->members[number].alive ? &family->members[number] : NULL;
}

static struct family_thread *add_member(struct family *family, struct task task, size_t process,
                                        uint64_t time)
{
    struct family_thread *member = checked(
        family, KEYED_ELEMENT(&family->tids, task.tid, family->members, family->member_count));
    if (!family->failed && process == family->process_count &&
        checked(family, ARRAY_APPEND(family->ranks, family->process_count)))
        family->ranks[process] = -1;
    if (!member || family->failed)
        return NULL;
    free(member->calls);
    *member = (struct family_thread){task, true, time, process, .place = -1};
    return member;
}

static bool add_rank(struct family *family, const struct family_thread *member)
{
    char host[HOST_NAME_SIZE];
    struct error ignored;
    struct result_rank *rank =
        checked(family, result_add_rank(family->result, family->node, host_name(host),
                                        family->machine, &ignored));
    if (!rank)
        return false;
    family->ranks[member->process] = rank - family->result->ranks;
    strlist_add(&rank->metadata, "pid");
    strlist_addf(&rank->metadata, "%d", (int)member->task.pid);
    return true;
}

/* The main thread is 0, and the others follow in the order of their first rows. */
static int next_thread_number(const struct result_rank *rank, const struct family_thread *member)
{
    bool has_main = false;
    for (size_t i = 0; i < rank->place_count && !has_main; i++)
        has_main = rank->places[i].thread == 0;
    if (!has_main && member->task.pid == member->task.tid)
        return 0;
    return (int)rank->place_count + !has_main;
}

static struct result_row *row_of(struct family *family, const struct family_thread *member,
                                 int32_t path)
{
    struct error ignored;
    struct result_place *place =
        &family->result->ranks[family->ranks[member->process]].places[member->place];
    int64_t key[] = {(int64_t)member->process, member->place, path};
    size_t *position = KEYED_ELEMENT(&family->rows, key, family->positions, family->position_count);
    if (!checked(family, position))
        return NULL;
    if (!family->rows.added)
        return &place->rows[*position];
    *position = place->row_count;
    return checked(family, result_add_row(family->result, place, path, family->group, &ignored));
}

static bool add_place(struct family *family, struct family_thread *member)
{
    struct error ignored;
    if (family->ranks[member->process] < 0 && !add_rank(family, member))
        return false;
    struct result_rank *rank = &family->result->ranks[family->ranks[member->process]];
    int number = next_thread_number(rank, member);
    if (!checked(family, result_add_place(rank, PLACE_THREAD, RESULT_NONE, number, &ignored)))
        return false;
    member->place = (long)rank->place_count - 1;
    return row_of(family, member, family->root);
}

void family_count(struct family *family, struct family_thread *member, int32_t path, uint64_t calls,
                  uint64_t nanoseconds)
{
    if (family->failed || (member->place < 0 && !add_place(family, member)))
        return;
    struct result_row *row = row_of(family, member, path);
    if (!row)
        return;
    row->calls += calls;
    row->values[ROW_TIME] = value_measured(row->values[ROW_TIME].number +
                                           (long double)nanoseconds / NANOSECONDS_PER_SECOND);
}

int32_t family_path(struct family *family, int32_t caller, size_t target)
{
    struct error ignored;
    int32_t path = result_path(family->result, caller, family->regions[target], &ignored);
    family->failed |= path < 0;
    return path < 0 ? caller : path;
}

void family_leave(struct family *family, struct family_thread *member, uint64_t time)
{
    const struct open_call *call = &member->calls[--member->depth];
    family_count(family, member, call->path, 0, time - call->start);
}

void family_unwind(struct family *family, struct family_thread *member, uint64_t limit,
                   uint64_t time)
{
    while (member->depth && member->calls[member->depth - 1].stack_pointer <= limit)
        family_leave(family, member, time);
}

static void end_member(struct family *family, struct family_thread *member, uint64_t time)
{
    family_unwind(family, member, UINT64_MAX, time);
    if (member->place >= 0)
        family_count(family, member, family->root, 1, time - member->born);
    member->alive = false;
}

/* A forked child is inside its parent's open calls. */
void family_on_birth(void *context, struct task task, struct task parent, uint64_t time)
{
    struct family *family = *(struct family **)context;
    const struct family_thread *known = family_member(family, parent.tid);
    if (!known)
        return;
    struct family_thread origin = *known;
    bool forked = task.pid != parent.pid;
    struct family_thread *member =
        add_member(family, task, forked ? family->process_count : origin.process, time);
    for (size_t i = 0; member && forked && i < origin.depth; i++) {
        if (!checked(family, ARRAY_APPEND(member->calls, member->depth)))
            return;
        member->calls[i] = origin.calls[i];
        member->calls[i].start = time;
    }
}

void family_on_death(void *context, struct task task, uint64_t time)
{
    struct family *family = *(struct family **)context;
    struct family_thread *member = family_member(family, task.tid);
    if (member)
        end_member(family, member, time);
}

void family_on_exec(void *context, struct task task, uint64_t time)
{
    struct family *family = *(struct family **)context;
    struct family_thread *member = family_member(family, task.tid);
    /* Another thread than the first executes, and takes over the first one's number. */
    for (size_t i = 0; !member && i < family->member_count; i++)
        if (family->members[i].alive && family->members[i].task.pid == task.pid) {
            end_member(family, &family->members[i], time);
            member = add_member(family, task, family->members[i].process, time);
        }
    if (!member)
        return;
    /* A child that only starts another program is not worth a file. */
    if (member->place < 0)
        member->depth = 0;
    family_unwind(family, member, UINT64_MAX, time);
    if (!member->born)
        member->born = time;
}

static int define_regions(struct family *family, struct error *err)
{
    const struct choice *choice = family->choice;
    struct result_region root = {".TAU application", REGION_FUNCTION, .label = "TAU_UTILITY"};
    int32_t region = result_region(family->result, &root, err);
    if (region < 0 || (family->root = result_path(family->result, RESULT_NONE, region, err)) < 0)
        return -1;
    for (size_t i = 0; i < choice->target_count; i++) {
        const struct routine *routine = choice->targets[i].routine;
        struct result_region own = {routine->name, REGION_FUNCTION, routine->file, routine->line,
                                    "TAU_DEFAULT"};
        if ((family->regions[i] = result_region(family->result, &own, err)) < 0)
            return -1;
    }
    return 0;
}

int family_start(struct family *family, const struct choice *choice, int node, pid_t first,
                 struct error *err)
{
    *family = (struct family){choice, result_new(), node};
    family->regions = calloc(choice->target_count + 1, sizeof *family->regions);
    if (!family->result || !family->regions)
        return error_no_memory(err);
    if ((family->machine = result_machine(family->result, &(struct result_machine){0}, err)) < 0 ||
        (family->group = result_group(family->result, &(struct result_group){"TIME"}, err)) < 0 ||
        define_regions(family, err) < 0)
        return -1;
    struct family_thread *member = add_member(family, (struct task){first, first}, 0, 0);
    return member && add_place(family, member) ? 0 : error_no_memory(err);
}

void family_finish(struct family *family, uint64_t time)
{
    for (size_t i = 0; i < family->member_count; i++)
        if (family->members[i].alive)
            end_member(family, &family->members[i], time);
}

void family_clear(struct family *family)
{
    for (size_t i = 0; i < family->member_count; i++)
        free(family->members[i].calls);
    free(family->members);
    free(family->regions);
    free(family->ranks);
    free(family->positions);
    keyset_clear(&family->tids);
    keyset_clear(&family->rows);
    result_free(family->result);
}
