#include "report/view/threads.h"

static bool has_span(struct value time)
{
    return time.span > 0 || time.number == 0;
}

/* The CPU's runtime is the sum of its threads' parts of it, if those are known. */
static void take_time_from_span(struct value *time, bool is_known)
{
    if (time->state == VALUE_MEASURED)
        *time = is_known ? value_measured(time->span) : value_absent(0);
}

/* Where a function's threads overlap, its exclusive time is the slowest's, as between columns. */
static void share_function_time(struct total *sum, long double longest_exclusive)
{
    static const long double LEAST_APART = 0.99L;
    struct value *inclusive = &sum->inclusive[ROW_TIME];
    if (inclusive->state != VALUE_MEASURED || inclusive->span >= LEAST_APART * inclusive->number)
        return;
    sum->exclusive[ROW_TIME].number = longest_exclusive;
    inclusive->number = fmaxl(inclusive->span, longest_exclusive);
}

bool threads_merge(struct section_cell *cells, size_t count, size_t value_count,
                   enum region_kind kind)
{
    struct total *sum = &cells->total;
    size_t timed = 0;
    bool has_inclusive = true, has_exclusive = true;
    long double longest_exclusive = 0;
    for (size_t i = 0; i < count; i++) {
        timed += cells[i].total.inclusive[ROW_TIME].state == VALUE_MEASURED;
        has_inclusive &= has_span(cells[i].total.inclusive[ROW_TIME]);
        has_exclusive &= has_span(cells[i].total.exclusive[ROW_TIME]);
        longest_exclusive = fmaxl(longest_exclusive, cells[i].total.exclusive[ROW_TIME].number);
        if (i > 0)
            total_add(sum, &cells[i].total, value_count);
    }
    if (kind == REGION_FUNCTION && timed > 1 && has_inclusive)
        share_function_time(sum, longest_exclusive);
    if (kind != REGION_MARKER || timed < 2)
        return true;
    take_time_from_span(&sum->inclusive[ROW_TIME], has_inclusive);
    take_time_from_span(&sum->exclusive[ROW_TIME], has_exclusive);
    return has_inclusive;
}
