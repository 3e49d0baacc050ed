#include "result/rank_set.h"
#include "tests/support/unit.h"

#include <stdbool.h>
#include <stdlib.h>

START_TEST(ranges_hold_what_a_bitmap_holds)
{
    enum { SIZE = 200 };
    for (unsigned seed = 0; seed < 50; seed++) {
        struct rank_set set = {0}, missing = {0};
        bool bits[SIZE + 8] = {0};
        for (unsigned state = seed, i = 0; i < seed; i++) {
            int first = rand_r(&state) % SIZE, last = first + rand_r(&state) % 8;
            ck_assert_int_eq(rank_set_add(&set, (struct rank_range){first, last}), 0);
            for (int rank = first; rank <= last; rank++)
                bits[rank] = true;
        }
        ck_assert_int_eq(rank_set_add_missing(&missing, &set, SIZE), 0);
        size_t range = 0;
        for (int rank = 0; rank < SIZE; rank++) {
            if (!bits[rank] && (rank == 0 || bits[rank - 1]))
                ck_assert_int_eq(missing.ranges[range].first, rank);
            if (!bits[rank] && (rank == SIZE - 1 || bits[rank + 1]))
                ck_assert_int_eq(missing.ranges[range++].last, rank);
        }
        ck_assert_int_eq(missing.count, range);
        for (size_t i = 0; i < missing.count; i++)
            ck_assert_int_eq(rank_set_add(&set, missing.ranges[i]), 0);
        ck_assert_int_eq(set.count, 1);
        rank_set_clear(&set);
        rank_set_clear(&missing);
    }
}
END_TEST

START_TEST(a_long_list_is_cut_and_counts_the_rest)
{
    char text[RANK_SET_TEXT_SIZE];
    struct rank_set set = {0};
    rank_set_add(&set, (struct rank_range){0, 0});
    ck_assert_str_eq(rank_set_text(text, &set), "rank 0");
    for (int rank = 1; rank < 40; rank += 2)
        rank_set_add(&set, (struct rank_range){rank, rank});
    ck_assert_str_eq(rank_set_text(text, &set),
                     "ranks 0-1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,31 and 4 more");
    rank_set_clear(&set);
}
END_TEST

UNIT_SUITE("roll", ranges_hold_what_a_bitmap_holds, a_long_list_is_cut_and_counts_the_rest)
