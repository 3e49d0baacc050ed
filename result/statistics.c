#include "result/statistics.h"

#include "base/array.h"
#include "base/number.h"

static void describe_sorted(struct statistics *statistics, const long double *numbers)
{
    size_t count = statistics->count;
    long double squares = 0;
    statistics->minimum = numbers[0];
    statistics->maximum = numbers[count - 1];
    statistics->sum = 0;
    for (size_t i = 0; i < count; i++)
        statistics->sum += numbers[i];
    statistics->mean = statistics->sum / count;
    for (size_t i = 0; i < count; i++)
        squares += (numbers[i] - statistics->mean) * (numbers[i] - statistics->mean);
    if (count > 1)
        statistics->deviation = sqrtl(squares / (count - 1));
    for (size_t i = 0; i < ARRAY_LENGTH(statistics->quartiles); i++)
        statistics->quartiles[i] = numbers[statistics_quartile_position(i, count)];
}

struct statistics statistics_of(const struct value *values, size_t count, size_t stride,
                                long double *room)
{
    struct statistics statistics = {0, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN}};
    for (size_t i = 0; i < count; i++)
        if (values[i * stride].state == VALUE_MEASURED)
            room[statistics.count++] = values[i * stride].number;
    number_sort(room, statistics.count);
    if (statistics.count)
        describe_sorted(&statistics, room);
    return statistics;
}
