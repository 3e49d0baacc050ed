/*
 * Dominators are found as in Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
 *
 * The tables of switch statements are not read. All indirect jumps lead to one extra block, the
 * dispatcher, and that leads to each block that nothing else reaches.
 */
#include "symbols/code/flow.h"

#include "base/array.h"

struct block {
    int32_t last_step, first_step;
    int32_t first_out, first_in; /* lists of edges */
    int32_t position;            /* in postorder; FLOW_NONE if it is never reached */
    int32_t dominator, loop;
    int32_t next_out; /* during the walk */
    bool is_seen;
};

struct edge {
    int32_t from, to, next_out, next_in;
};

struct graph {
    struct flow *flow;
    struct block *blocks; /* the last is the dispatcher */
    struct edge *edges;
    int32_t *block_of_step, *postorder, *stack;
    int32_t *heads; /* the first block of each loop */
    int32_t block_count, edge_count, reached;
};

static int compare_address(const void *key, const void *element)
{
    const struct instruction *instruction = &((const struct flow_step *)element)->instruction;
    uint64_t address = *(const uint64_t *)key;
    return address < instruction->address ? -1
                                          : address - instruction->address >= instruction->size;
}

const struct flow_step *flow_step_at(const struct flow *flow, uint64_t address)
{
    return flow->steps ? bsearch(&address, flow->steps, flow->step_count, sizeof *flow->steps,
                                 compare_address)
                       : NULL;
}

/* ---- Blocks and edges ---- */

static bool goes_on(enum instruction_kind kind)
{
    return kind == INSTRUCTION_PLAIN || kind == INSTRUCTION_CALL || kind == INSTRUCTION_TABLE_LOAD;
}

/* The step of this routine that a step jumps to, or FLOW_NONE. */
static int32_t target_of(const struct flow *flow, int32_t step)
{
    const struct instruction *jump = &flow->steps[step].instruction;
    const struct flow_step *target =
        jump->kind == INSTRUCTION_JUMP || jump->kind == INSTRUCTION_CONDITIONAL
            ? flow_step_at(flow, jump->target)
            : NULL;
    return target ? (int32_t)(target - flow->steps) : FLOW_NONE;
}

static void add_block(struct graph *graph, int32_t step)
{
    graph->blocks[graph->block_count++] =
        (struct block){step, step, FLOW_NONE, FLOW_NONE, FLOW_NONE, FLOW_NONE, FLOW_NONE};
}

static void find_blocks(struct graph *graph)
{
    const struct flow *flow = graph->flow;
    int32_t count = (int32_t)flow->step_count, *starts = graph->block_of_step;
    for (int32_t i = 0; i < count; i++) {
        int32_t target = target_of(flow, i);
        if (target != FLOW_NONE)
            starts[target] = true;
    }
    for (int32_t i = 0; i < count; i++) {
        if (!i || starts[i] || !goes_on(flow->steps[i - 1].instruction.kind))
            add_block(graph, i);
        graph->block_of_step[i] = graph->block_count - 1;
        graph->blocks[graph->block_count - 1].last_step = i;
    }
    add_block(graph, FLOW_NONE);
}

static void add_edge(struct graph *graph, int32_t from, int32_t to)
{
    graph->edges[graph->edge_count] =
        (struct edge){from, to, graph->blocks[from].first_out, graph->blocks[to].first_in};
    graph->blocks[from].first_out = graph->blocks[to].first_in = graph->edge_count++;
}

/* Padding after a jump is never run, so it must not pass for a way into the next block. */
static bool is_filler(const struct graph *graph, int32_t number)
{
    const struct block *block = &graph->blocks[number];
    for (int32_t i = block->first_step; i <= block->last_step; i++)
        if (!graph->flow->steps[i].instruction.is_padding)
            return false;
    return number > 0 && block->first_in == FLOW_NONE;
}

static void find_edges(struct graph *graph)
{
    int32_t dispatcher = graph->block_count - 1;
    for (int32_t i = 0; i < dispatcher; i++) {
        int32_t last = graph->blocks[i].last_step, target = target_of(graph->flow, last);
        enum instruction_kind kind = graph->flow->steps[last].instruction.kind;
        if (target != FLOW_NONE)
            add_edge(graph, i, graph->block_of_step[target]);
        else if (kind == INSTRUCTION_INDIRECT_JUMP || kind == INSTRUCTION_TABLE_JUMP)
            add_edge(graph, i, dispatcher);
    }
    for (int32_t i = 0; i < dispatcher; i++) {
        enum instruction_kind kind =
            graph->flow->steps[graph->blocks[i].last_step].instruction.kind;
        if (is_filler(graph, i))
            continue;
        if (i && graph->blocks[i].first_in == FLOW_NONE)
            add_edge(graph, dispatcher, i);
        if (i + 1 < dispatcher && (goes_on(kind) || kind == INSTRUCTION_CONDITIONAL))
            add_edge(graph, i, i + 1);
    }
}

/* ---- Dominators ---- */

static void visit(struct graph *graph, int32_t block, int32_t *depth)
{
    graph->blocks[block].is_seen = true;
    graph->blocks[block].next_out = graph->blocks[block].first_out;
    graph->stack[(*depth)++] = block;
}

static void order_blocks(struct graph *graph)
{
    int32_t depth = 0;
    for (visit(graph, 0, &depth); depth;) {
        struct block *block = &graph->blocks[graph->stack[depth - 1]];
        if (block->next_out == FLOW_NONE) {
            block->position = graph->reached;
            graph->postorder[graph->reached++] = graph->stack[--depth];
            continue;
        }
        const struct edge *edge = &graph->edges[block->next_out];
        block->next_out = edge->next_out;
        if (!graph->blocks[edge->to].is_seen)
            visit(graph, edge->to, &depth);
    }
}

static int32_t common_dominator(const struct block *blocks, int32_t a, int32_t b)
{
    while (a != b)
        if (blocks[a].position < blocks[b].position)
            a = blocks[a].dominator;
        else
            b = blocks[b].dominator;
    return a;
}

static void find_dominators(struct graph *graph)
{
    struct block *blocks = graph->blocks;
    blocks[0].dominator = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t i = graph->reached - 1; i-- > 0;) {
            struct block *block = &blocks[graph->postorder[i]];
            int32_t found = FLOW_NONE;
            for (int32_t in = block->first_in; in != FLOW_NONE; in = graph->edges[in].next_in) {
                int32_t from = graph->edges[in].from;
                if (blocks[from].dominator != FLOW_NONE)
                    found = found == FLOW_NONE ? from : common_dominator(blocks, from, found);
            }
            changed |= found != block->dominator;
            block->dominator = found;
        }
    }
}

static bool dominates(const struct block *blocks, int32_t above, int32_t block)
{
    if (blocks[block].position == FLOW_NONE)
        return false;
    while (blocks[block].position < blocks[above].position)
        block = blocks[block].dominator;
    return block == above;
}

/* ---- Loops ---- */

/* Makes a block, or the outermost loop that holds it so far, a part of `loop`. */
static void claim(struct graph *graph, int32_t loop, int32_t block, int32_t *depth)
{
    struct flow_loop *loops = graph->flow->loops;
    int32_t inner = graph->blocks[block].loop;
    if (graph->blocks[block].position == FLOW_NONE)
        return;
    if (inner == FLOW_NONE) {
        graph->blocks[block].loop = loop;
        graph->stack[(*depth)++] = block;
        return;
    }
    while (loops[inner].parent != FLOW_NONE)
        inner = loops[inner].parent;
    if (inner == loop)
        return;
    loops[inner].parent = loop;
    if (loops[loop].height <= loops[inner].height)
        loops[loop].height = loops[inner].height + 1;
    graph->stack[(*depth)++] = graph->heads[inner];
}

/* Walks backwards from each edge that returns to `head`. */
static void find_loop(struct graph *graph, int32_t head)
{
    struct flow *flow = graph->flow;
    struct block *blocks = graph->blocks;
    int32_t loop = (int32_t)flow->loop_count, depth = 0, step = blocks[head].first_step;
    for (int32_t in = blocks[head].first_in; in != FLOW_NONE; in = graph->edges[in].next_in) {
        if (!dominates(blocks, head, graph->edges[in].from))
            continue;
        if (blocks[head].loop == FLOW_NONE) {
            blocks[head].loop = loop;
            graph->heads[loop] = head;
            flow->loops[flow->loop_count++] = (struct flow_loop){
                flow->steps[step == FLOW_NONE ? 0 : step].instruction.address, FLOW_NONE};
        }
        claim(graph, loop, graph->edges[in].from, &depth);
    }
    while (depth) {
        int32_t block = graph->stack[--depth];
        for (int32_t in = blocks[block].first_in; in != FLOW_NONE; in = graph->edges[in].next_in)
            claim(graph, loop, graph->edges[in].from, &depth);
    }
}

static bool holds(const struct graph *graph, int32_t loop, int32_t block)
{
    int32_t inner = graph->blocks[block].loop;
    while (inner != FLOW_NONE && inner < loop)
        inner = graph->flow->loops[inner].parent;
    return inner == loop;
}

static void mark_steps(struct graph *graph, const struct block *block)
{
    struct flow *flow = graph->flow;
    int ways_on = 0;
    for (int32_t out = block->first_out; out != FLOW_NONE; out = graph->edges[out].next_out)
        ways_on += holds(graph, block->loop, graph->edges[out].to);
    flow->loops[block->loop].has_paths |= ways_on > 1;
    if (block->first_step == FLOW_NONE)
        return;
    for (int32_t i = block->first_step; i <= block->last_step; i++)
        flow->steps[i].loop = block->loop;
    struct flow_step *last = &flow->steps[block->last_step];
    last->is_exit = last->instruction.kind == INSTRUCTION_CONDITIONAL && ways_on < 2;
}

static void find_loops(struct graph *graph)
{
    find_blocks(graph);
    find_edges(graph);
    order_blocks(graph);
    find_dominators(graph);
    /* In postorder, a loop comes before those that hold it. */
    for (int32_t i = 0; i < graph->reached; i++)
        find_loop(graph, graph->postorder[i]);
    for (int32_t i = 0; i < graph->block_count; i++)
        if (graph->blocks[i].loop != FLOW_NONE)
            mark_steps(graph, &graph->blocks[i]);
}

int flow_build(struct flow *flow, const struct decoder *decoder, const unsigned char *code,
               uint64_t address, size_t size, struct error *err)
{
    enum { MOST_STEPS = 1 << 22, EDGES_OF_A_BLOCK = 3 };
    *flow = (struct flow){0};
    for (size_t at = 0; at < size && flow->step_count < MOST_STEPS;) {
        struct flow_step step = {{.address = address + at}, FLOW_NONE};
        bool decoded = decoder->decode(code + at, size - at, &step.instruction);
        if (decoded && ARRAY_PUSH(flow->steps, flow->step_count, step) < 0)
            return error_no_memory(err);
        at += decoded ? step.instruction.size : decoder->alignment;
    }
    if (!flow->step_count)
        return 0;
    size_t most = flow->step_count + 1;
    SCOPED_FREE struct block *blocks = array_new(most, sizeof *blocks);
    SCOPED_FREE struct edge *edges = array_new(EDGES_OF_A_BLOCK * most, sizeof *edges);
    SCOPED_FREE int32_t *numbers = array_new(4 * most, sizeof *numbers);
    flow->loops = array_new(most, sizeof *flow->loops);
    if (!blocks || !edges || !numbers || !flow->loops)
        return error_no_memory(err);
    find_loops(&(struct graph){flow, blocks, edges, numbers, numbers + most, numbers + 2 * most,
                               numbers + 3 * most});
    return 0;
}

void flow_clear(struct flow *flow)
{
    free(flow->steps);
    free(flow->loops);
    *flow = (struct flow){0};
}
