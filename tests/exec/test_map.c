#include "base/map.h"
#include "tests/support/unit.h"

enum { KEYS = 700 };

START_TEST(it_agrees_with_an_array)
{
    struct map map = MAP_OF(uint32_t);
    uint32_t expected[KEYS] = {0};
    uint64_t seed = 1;
    size_t count = 0, position = 0;
    bool agrees = true;
    for (uint32_t step = 1; step < 100000; step++) {
        uint32_t index = unit_random(&seed, KEYS), *value = map_find(&map, 16 * (index + 1));
        agrees &= (value ? *value : 0) == expected[index];
        if (value && unit_random(&seed, 3) == 0) {
            map_remove(&map, value);
            expected[index] = 0;
        } else {
            value = map_add(&map, 16 * (index + 1));
            agrees &= *value == expected[index];
            *value = expected[index] = step;
        }
    }
    ck_assert(agrees);
    for (size_t i = 0; i < KEYS; i++)
        count += expected[i] != 0;
    ck_assert_uint_eq(map.count, count);
    while (map_next(&map, &position))
        count--;
    ck_assert_uint_eq(count, 0);
    map_clear(&map);
    ck_assert_ptr_null(map_find(&map, 16));
}
END_TEST

UNIT_SUITE("map", it_agrees_with_an_array)
