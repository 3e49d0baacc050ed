#include "base/array.h"
#include "symbols/code/flow.h"
#include "tests/support/unit.h"

#include <string.h>

/* AArch64 code is the easiest to write down. Distances are in instructions. */
#define JUMP(distance) (0x14000000 | ((distance)&0x3ffffff))
#define BRANCH(distance) (0x54000001 | ((distance)&0x7ffff) << 5)
#define ADD 0x91000400
#define PAD 0xd503201f
#define RET 0xd65f03c0
#define SWITCH 0xd61f0000

/* `expected` has each instruction's loop, or a dash. */
static void check(const uint32_t *words, const char *expected)
{
    struct flow flow;
    struct error err;
    char found[32] = "";
    ck_assert_int_eq(
        flow_build(&flow, decoder_for_arm(), (const void *)words, 4096, 4 * strlen(expected), &err),
        0);
    for (size_t i = 0; i < flow.step_count; i++)
        found[i] = "-0123456789"[flow.steps[i].loop + 1];
    ck_assert_str_eq(found, expected);
    flow_clear(&flow);
}

START_TEST(loops_nest)
{
    check((uint32_t[]){ADD, ADD, ADD, BRANCH(-1), BRANCH(-3), RET}, "-1001-");
}

START_TEST(a_loop_may_be_entered_at_its_test)
{
    check((uint32_t[]){JUMP(3), PAD, ADD, BRANCH(-1), RET}, "--00-");
}

START_TEST(a_backward_branch_need_not_close_a_loop)
{
    check((uint32_t[]){BRANCH(3), ADD, RET, ADD, JUMP(-3)}, "-----");
}

START_TEST(a_loop_has_its_parts_that_lie_elsewhere)
{
    check((uint32_t[]){BRANCH(4), ADD, BRANCH(-2), RET, ADD, JUMP(-4)}, "000-00");
}

START_TEST(the_cases_of_a_switch_belong_to_its_loop)
{
    check((uint32_t[]){ADD, SWITCH, ADD, JUMP(-3), PAD, ADD, BRANCH(-6), RET}, "0000000-");
}

enum { MOST_WORDS = 24 };

/* A bit for each instruction that `start` leads to in one step or more, other than through
 * `avoided`. */
static uint32_t reach(const struct flow *flow, size_t start, size_t avoided)
{
    uint32_t reached = 0;
    for (size_t round = 0; round < flow->step_count; round++)
        for (size_t i = 0; i < flow->step_count; i++) {
            const struct instruction *it = &flow->steps[i].instruction;
            if (i == avoided || (i != start && !(reached >> i & 1)) ||
                it->kind == INSTRUCTION_RETURN)
                continue;
            reached |= it->kind == INSTRUCTION_JUMP ? 0 : 2U << i;
            reached |= it->kind == INSTRUCTION_PLAIN ? 0 : 1U << (it->target / 4 - 1);
        }
    return reached;
}

/* By the definition: a head is what a jump returns to from a place that only it leads to. */
static uint32_t heads_of(const struct flow *flow)
{
    uint32_t heads = 0, live = reach(flow, 0, MOST_WORDS) | 1;
    for (size_t head = 0; head < flow->step_count; head++) {
        uint32_t dominated = live & ~(head ? reach(flow, 0, head) | 1 : 0);
        dominated |= live & 1U << head;
        for (size_t i = 0; i < flow->step_count; i++) {
            const struct instruction *it = &flow->steps[i].instruction;
            bool falls =
                i + 1 == head && it->kind != INSTRUCTION_JUMP && it->kind != INSTRUCTION_RETURN;
            if (dominated >> i & 1 && (falls || it->target == 4 * head + 4))
                heads |= 1U << head;
        }
    }
    return heads;
}

START_TEST(random_graphs_have_the_loops_of_the_definition)
{
    uint64_t seed = 1;
    size_t loops = 0;
    for (int round = 0; round < 2000; round++) {
        uint32_t words[MOST_WORDS], count = 1 + unit_random(&seed, MOST_WORDS), heads = 0;
        struct flow flow;
        struct error err;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t distance = unit_random(&seed, count) - i;
            uint32_t choices[] = {ADD, ADD, ADD, BRANCH(distance), BRANCH(distance), JUMP(distance),
                                  RET};
            words[i] = choices[unit_random(&seed, ARRAY_LENGTH(choices))];
        }
        ck_assert_int_eq(
            flow_build(&flow, decoder_for_arm(), (const void *)words, 4, 4 * (size_t)count, &err),
            0);
        for (size_t i = 0; i < flow.loop_count; i++)
            heads |= 1U << (flow.loops[i].head / 4 - 1);
        ck_assert_msg(heads == heads_of(&flow), "round %d", round);
        loops += flow.loop_count;
        flow_clear(&flow);
    }
    ck_assert_uint_gt(loops, 1000);
}

UNIT_SUITE("flow", loops_nest, a_loop_may_be_entered_at_its_test,
           a_backward_branch_need_not_close_a_loop, a_loop_has_its_parts_that_lie_elsewhere,
           the_cases_of_a_switch_belong_to_its_loop, random_graphs_have_the_loops_of_the_definition)
