/*
 * A loop belongs to the inlined routine that decides on leaving it, or to a caller that has more of
 * its code. Lines are taken in that frame of the inline chains, so those of callees never count.
 */
#include "symbols/loops.h"

#include "base/keyed.h"
#include "symbols/code/flow.h"
#include "symbols/inlines.h"
#include "symbols/object_private.h"

#include <limits.h>

struct decoded_routine {
    struct flow flow;
    size_t first_loop; /* in the finder */
};

/* A loop while it is being described. */
struct draft {
    struct machine_loop *loop;
    size_t first_step, last_step; /* its own steps lie between these */
    size_t depth;                 /* of its routine in the inline chains */
    bool has_heading;             /* its line is that of the `for` or `do`, not one of its body */
};

struct describer {
    const struct loop_finder *finder;
    const struct decoder *decoder;
    struct object *object;
    const struct routine *routine;
    const unsigned char *code;
    const struct flow *flow;
    struct draft *drafts;
    struct inline_chain chain; /* of the step at hand */
};

/* The next of a loop's own steps after `step`, or its first after NULL. */
static const struct flow_step *next_step(const struct describer *describer,
                                         const struct draft *draft, const struct flow_step *step)
{
    const struct flow_step *steps = describer->flow->steps;
    for (step = step ? step + 1 : steps + draft->first_step; step <= steps + draft->last_step;
         step++)
        if (step->loop == draft - describer->drafts)
            return step;
    return NULL;
}

static void weigh(const struct describer *describer, const struct flow_step *step,
                  struct work *work)
{
    describer->decoder->weigh(describer->code +
                                  (step->instruction.address - describer->routine->address),
                              step->instruction.size, describer->finder->scalable_bits, work);
}

static bool read_chain(struct describer *describer, const struct flow_step *step)
{
    return inline_chain_at(describer->object, step->instruction.address, &describer->chain);
}

/* ---- Its routine ---- */

static bool has_line(const struct source_frame *frame)
{
    return frame->file && frame->line > 0;
}

static bool is_users(struct describer *describer, const struct source_frame *frame)
{
    struct debugging *debugging = &describer->object->debugging;
    return has_line(frame) &&
           !debugging_is_library(debugging,
                                 debugging_compilation_at(debugging, describer->routine->address),
                                 frame->file);
}

/* Lower is better: the user's line of an exit, else of any step, else a library's; outer first. */
static size_t rank_frame(struct describer *describer, const struct flow_step *step)
{
    const struct inline_chain *chain = &describer->chain;
    size_t class = (is_users(describer, &chain->frames[chain->own]) ? 0 : 2) + !step->is_exit;
    return class * INLINE_CHAIN_LONGEST + chain->own;
}

/* 0 if the step has none in the loop's routine. */
static int line_of(struct describer *describer, const struct draft *draft,
                   const struct flow_step *step)
{
    const struct source_frame *frame = &describer->chain.frames[draft->depth];
    return read_chain(describer, step) && draft->depth < describer->chain.count &&
                   has_line(frame) && frame->file == draft->loop->file &&
                   strcmp(frame->name, draft->loop->routine) == 0
               ? frame->line
               : 0;
}

/* Optimisers give a loop's branch any line of its body, even one of an inlined callee. */
static bool holds_most(struct describer *describer, const struct draft *draft)
{
    enum { MOST_STRAYS = 8 };
    size_t inside = 0, outside = 0;
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        const struct inline_chain *chain = &describer->chain;
        if (line_of(describer, draft, step))
            inside++;
        else
            outside += has_line(&chain->frames[chain->count - 1]);
    }
    return outside <= MOST_STRAYS && 2 * outside <= inside;
}

static void find_routine(struct describer *describer, struct draft *draft)
{
    struct inline_chain chosen = {0};
    size_t best = SIZE_MAX;
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        if ((best < INLINE_CHAIN_LONGEST && !step->is_exit) || !read_chain(describer, step))
            continue;
        size_t rank = rank_frame(describer, step);
        if (rank < best && has_line(&describer->chain.frames[describer->chain.own])) {
            best = rank;
            chosen = describer->chain;
        }
    }
    for (size_t depth = chosen.own + 1; chosen.count && depth-- > chosen.first_own;) {
        if (depth != chosen.own && !is_users(describer, &chosen.frames[depth]))
            continue;
        draft->depth = depth;
        draft->loop->routine = chosen.frames[depth].name;
        draft->loop->file = chosen.frames[depth].file;
        if (depth == chosen.first_own || holds_most(describer, draft))
            break;
    }
}

/* ---- Its lines ---- */

static size_t rows_up_to(Dwarf_Lines *rows, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        Dwarf_Addr found;
        if (dwarf_lineaddr(dwarf_onesrcline(rows, middle), &found) == 0 && found <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/*
 * The line of the last statement that starts in the loop before `exit`, or 0. In a vectorised loop
 * GCC gives the counter a line of the body, but still marks where the loop's condition is.
 */
static int last_statement(struct describer *describer, const struct draft *draft,
                          const struct flow_step *exit)
{
    struct debugging *debugging = &describer->object->debugging;
    struct compilation *compilation =
        debugging_compilation_at(debugging, exit->instruction.address);
    Dwarf_Lines *rows;
    size_t count;
    if (!compilation || dwarf_getsrclines(&compilation->die, &rows, &count) != 0)
        return 0;
    for (size_t i = rows_up_to(rows, count, exit->instruction.address); i-- > 0;) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr address;
        bool starts;
        int line;
        if (dwarf_lineaddr(row, &address) || dwarf_lineno(row, &line) ||
            dwarf_linebeginstatement(row, &starts))
            break;
        const struct flow_step *step = flow_step_at(describer->flow, address);
        if (!step || step->loop != exit->loop)
            break;
        if (starts && debugging_path(debugging, &compilation->die,
                                     dwarf_linesrc(row, NULL, NULL)) == draft->loop->file)
            return line;
    }
    return 0;
}

/* The highest line below `limit` of the step at hand's inlined callees in the loop's file, or 0. */
static int callee_line(const struct describer *describer, const struct draft *draft, int limit)
{
    int highest = 0;
    for (size_t i = draft->depth + 1; i < describer->chain.count; i++) {
        const struct source_frame *frame = &describer->chain.frames[i];
        if (frame->file == draft->loop->file && frame->line > highest && frame->line < limit)
            highest = frame->line;
    }
    return highest;
}

static int lower(int line, int other)
{
    return other > 0 && other < line ? other : line;
}

static int higher(int line, int other)
{
    return other > line ? other : line;
}

static bool share_routine(const struct machine_loop *a, const struct machine_loop *b)
{
    return a->file && a->file == b->file && strcmp(a->routine, b->routine) == 0;
}

/* No line of the loop is as low as the heading of its routine, or of the loop around it. */
static int floor_of(const struct describer *describer, const struct draft *draft)
{
    int32_t parent = describer->flow->loops[draft - describer->drafts].parent;
    const struct draft *outer = parent == FLOW_NONE ? NULL : &describer->drafts[parent];
    if (outer && outer->has_heading && share_routine(draft->loop, outer->loop))
        return outer->loop->line;
    return !draft->depth && describer->routine->file == draft->loop->file ? describer->routine->line
                                                                          : 0;
}

/* The lowest lines of some kinds of a loop's steps; INT_MAX if it has none. */
struct lowest_lines {
    int of_any, of_computing, of_exit;
    const struct flow_step *exit;
    int callee; /* the highest of callee_line() */
};

static struct lowest_lines survey_lines(struct describer *describer, const struct draft *draft)
{
    struct lowest_lines lowest = {INT_MAX, INT_MAX, INT_MAX};
    int floor = floor_of(describer, draft);
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        int line = line_of(describer, draft, step);
        struct work work = {0};
        weigh(describer, step, &work);
        draft->loop->last_line = higher(draft->loop->last_line, line);
        lowest.callee = higher(lowest.callee, callee_line(describer, draft, line));
        if (line > floor)
            lowest.of_any = lower(lowest.of_any, line);
        if (work.arithmetic || work.vector_accesses)
            lowest.of_computing = lower(lowest.of_computing, line);
        if (step->is_exit && line && line <= lowest.of_exit) {
            lowest.of_exit = line;
            lowest.exit = step;
        }
    }
    return lowest;
}

/* Whether few steps have a line between the floor and this one. */
static bool comes_first(struct describer *describer, const struct draft *draft, int line)
{
    size_t before = 0, all = 0;
    int floor = floor_of(describer, draft);
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step)); all++) {
        int own = line_of(describer, draft, step);
        before += own > floor && own < line;
    }
    return line < draft->loop->last_line && 5 * before <= all;
}

/*
 * Spills and hoisted code have stray lines, so the lowest line is the last resort. In Fortran,
 * where the bounds of arrays are read on the lines that declare them, it is none.
 */
static void find_lines(struct describer *describer, struct draft *draft)
{
    struct machine_loop *loop = draft->loop;
    struct lowest_lines lowest = survey_lines(describer, draft);
    int statement = lowest.exit && lowest.of_exit >= lowest.of_computing
                        ? last_statement(describer, draft, lowest.exit)
                        : 0;
    int heading = statement > lowest.callee ? lower(lowest.of_exit, statement) : lowest.of_exit;
    draft->has_heading = heading < lowest.of_computing && comes_first(describer, draft, heading);
    loop->line = lower(lower(heading, lowest.of_computing), loop->last_line);
    if (!draft->has_heading && !describer->routine->fortran)
        loop->line = lower(loop->line, lowest.of_any);
}

/* Two loops that nest equally deep, overlap and end together are versions of one. */
static bool starts_same_loop(const struct describer *describer, size_t earlier, size_t later)
{
    enum { CLOSING_LINES = 2 };
    const struct machine_loop *a = describer->drafts[earlier].loop,
                              *b = describer->drafts[later].loop;
    return describer->flow->loops[earlier].height == describer->flow->loops[later].height &&
           a->line <= b->line && a->last_line >= b->line &&
           abs(a->last_line - b->last_line) <= CLOSING_LINES && share_routine(a, b);
}

/* A vectorised loop that knows only its body takes the first line of its scalar remainder. */
static void borrow_heading(const struct describer *describer, size_t number)
{
    struct machine_loop *loop = describer->drafts[number].loop;
    int heading = 0, lowest = loop->line;
    for (size_t i = 0; i < describer->flow->loop_count; i++) {
        const struct draft *other = &describer->drafts[i];
        if (!starts_same_loop(describer, i, number))
            continue;
        lowest = lower(lowest, other->loop->line);
        heading = other->has_heading ? higher(heading, other->loop->line) : heading;
    }
    loop->line = heading ? heading : lowest;
}

/* ---- All loops of a routine ---- */

static void describe_loop(struct describer *describer, size_t number)
{
    const struct flow_loop *shape = &describer->flow->loops[number];
    struct draft *draft = &describer->drafts[number];
    struct machine_loop *loop = draft->loop;
    loop->routine = describer->routine->name;
    loop->has_paths = shape->has_paths;
    loop->is_innermost = !shape->height;
    optimisation_at(describer->object, shape->head, loop->optimisation);
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        weigh(describer, step, &loop->work);
        loop->calls += step->instruction.kind == INSTRUCTION_CALL;
    }
    find_routine(describer, draft);
    if (loop->file)
        find_lines(describer, draft);
    else
        loop->offset = shape->head - describer->routine->address;
}

static void describe_loops(struct describer *describer, struct machine_loop *loops)
{
    const struct flow *flow = describer->flow;
    for (size_t i = 0; i < flow->loop_count; i++)
        describer->drafts[i] = (struct draft){&loops[i], flow->step_count};
    for (size_t i = 0; i < flow->step_count; i++) {
        if (flow->steps[i].loop == FLOW_NONE)
            continue;
        struct draft *draft = &describer->drafts[flow->steps[i].loop];
        draft->first_step = i < draft->first_step ? i : draft->first_step;
        draft->last_step = i;
    }
    for (size_t i = flow->loop_count; i-- > 0;)
        describe_loop(describer, i);
    for (size_t i = 0; i < flow->loop_count; i++) {
        int32_t parent = flow->loops[i].parent;
        if (!describer->drafts[i].has_heading)
            borrow_heading(describer, i);
        if (parent != FLOW_NONE && share_routine(&loops[i], &loops[parent]) &&
            loops[parent].last_line < loops[i].last_line)
            loops[parent].last_line = loops[i].last_line;
    }
}

/* False if memory is short. */
static bool decode_routine(struct loop_finder *finder, struct object *object,
                           const struct routine *routine, struct decoded_routine *decoded)
{
    GElf_Ehdr header;
    struct error ignored;
    gelf_getehdr(object->elf, &header);
    const struct decoder *decoder = decoder_for(header.e_machine, &finder->missing);
    const unsigned char *code = object_code(object, routine->address, routine->size);
    struct flow *flow = &decoded->flow;
    if (!decoder || !code)
        return true;
    if (flow_build(flow, decoder, code, routine->address, routine->size, &ignored) < 0)
        return false;
    decoded->first_loop = finder->loop_count;
    for (size_t i = 0; i < flow->loop_count; i++)
        if (!ARRAY_APPEND(finder->loops, finder->loop_count))
            return false;
    SCOPED_FREE struct draft *drafts = array_new(flow->loop_count, sizeof *drafts);
    if (drafts && flow->loop_count)
        describe_loops(&(struct describer){finder, decoder, object, routine, code, flow, drafts},
                       finder->loops + decoded->first_loop);
    return drafts;
}

long loop_finder_at(struct loop_finder *finder, struct object *object, uint64_t address)
{
    const struct routine *routine = object_routine_at(object, address);
    uintptr_t key = (uintptr_t)routine;
    if (!routine || finder->failed)
        return -1;
    struct decoded_routine *decoded =
        KEYED_ELEMENT(&finder->routine_keys, key, finder->routines, finder->routine_count);
    if (!decoded ||
        (finder->routine_keys.added && !decode_routine(finder, object, routine, decoded))) {
        finder->failed = true;
        return -1;
    }
    const struct flow_step *step = flow_step_at(&decoded->flow, address);
    return step && step->loop != FLOW_NONE ? (long)decoded->first_loop + step->loop : -1;
}

void loop_finder_clear(struct loop_finder *finder)
{
    for (size_t i = 0; i < finder->routine_count; i++)
        flow_clear(&finder->routines[i].flow);
    free(finder->routines);
    free(finder->loops);
    keyset_clear(&finder->routine_keys);
}
