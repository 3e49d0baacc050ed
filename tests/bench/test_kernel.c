#include "bench/kernels/kernel.h"
#include "tests/support/unit.h"

enum { MOST_LINES = 4096, WORDS = KERNEL_LINE_BYTES / sizeof(void *) };

/* Follows a fresh chain until it is back at its start. */
static size_t walk(size_t lines, size_t *repeated_strides)
{
    static void *memory[MOST_LINES * WORDS];
    kernel_initialise(kernel_find("latency"), memory, lines * WORDS);
    size_t steps = 0;
    ptrdiff_t stride = 0;
    void **at = memory;
    do {
        void **next = *at;
        ck_assert(next >= memory && next < memory + lines * WORDS && (next - memory) % WORDS == 0);
        *repeated_strides += next - at == stride;
        stride = next - at;
        at = next;
    } while (++steps <= lines && at != memory);
    return steps;
}

START_TEST(the_chain_is_one_cycle_through_all_lines_without_a_stride)
{
    for (size_t lines = 4; lines <= MOST_LINES; lines *= 4) {
        size_t repeated_strides = 0;
        ck_assert_uint_eq(walk(lines, &repeated_strides), lines);
        ck_assert_uint_le(repeated_strides, 5);
    }
}
END_TEST

UNIT_SUITE("kernel", the_chain_is_one_cycle_through_all_lines_without_a_stride)
