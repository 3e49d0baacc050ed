/*
 * A loop belongs to the routine whose code decides on leaving it. Each instruction's line is taken
 * in that routine's frame of the inline chain, so the lines of inlined callees never count.
 */
#include "symbols/loops.h"

#include "base/keyed.h"
#include "symbols/code/flow.h"
#include "symbols/inlines.h"
#include "symbols/object_private.h"
#include "symbols/optimisation.h"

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

static void find_routine(struct describer *describer, struct draft *draft)
{
    size_t best = SIZE_MAX;
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        if ((best < INLINE_CHAIN_LONGEST && !step->is_exit) || !read_chain(describer, step))
            continue;
        const struct source_frame *frame = &describer->chain.frames[describer->chain.own];
        size_t rank = rank_frame(describer, step);
        if (!has_line(frame) || rank >= best)
            continue;
        best = rank;
        draft->depth = describer->chain.own;
        draft->loop->routine = frame->name;
        draft->loop->file = frame->file;
    }
}

/* ---- Its lines ---- */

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

/* Spills and hoisted code have stray lines, so the first line is not simply the lowest. */
static void find_lines(struct describer *describer, struct draft *draft)
{
    struct machine_loop *loop = draft->loop;
    const struct flow_step *exit = NULL;
    int lowest = INT_MAX, of_exit = INT_MAX, of_body = INT_MAX, of_callees = 0;
    for (const struct flow_step *step = NULL; (step = next_step(describer, draft, step));) {
        int line = line_of(describer, draft, step);
        struct work work = {0};
        weigh(describer, step, &work);
        lowest = lower(lowest, line);
        loop->last_line = higher(loop->last_line, line);
        of_body = work.arithmetic || work.vector_accesses ? lower(of_body, line) : of_body;
        of_callees = higher(of_callees, callee_line(describer, draft, line));
        if (step->is_exit && line && line <= of_exit) {
            of_exit = line;
            exit = step;
        }
    }
    loop->line = exit ? of_exit : lowest;
    draft->has_heading = exit && of_exit < of_body;
    if (!exit || draft->has_heading)
        return;
    int statement = last_statement(describer, draft, exit);
    loop->line = statement > of_callees ? lower(of_body, statement) : of_body;
    draft->has_heading = loop->line < of_body;
}

static bool share_routine(const struct machine_loop *a, const struct machine_loop *b)
{
    return a->file && a->file == b->file && strcmp(a->routine, b->routine) == 0;
}

/* A vectorised loop that knows only its body takes the heading of its scalar remainder. */
static void borrow_heading(const struct describer *describer, size_t number)
{
    const struct flow_loop *shapes = describer->flow->loops;
    struct machine_loop *loop = describer->drafts[number].loop;
    int heading = 0;
    for (size_t i = 0; i < describer->flow->loop_count; i++) {
        const struct machine_loop *other = describer->drafts[i].loop;
        if (describer->drafts[i].has_heading && shapes[i].height == shapes[number].height &&
            other->line > heading && other->line <= loop->line &&
            other->last_line >= loop->last_line && share_routine(loop, other))
            heading = other->line;
    }
    loop->line = heading ? heading : loop->line;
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
    for (size_t i = 0; i < flow->loop_count; i++)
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
