#include "intercept/openmp/stand_ins.h"

#include "base/array.h"
#include "intercept/openmp/activity.h"
#include "runtime/profiler/profiler.h"

enum { STAND_IN_COUNT = 0x400 };

static const struct site *sites[STAND_IN_COUNT];

__attribute__((noinline)) static void run_task(void *data, unsigned number)
{
    const struct site *site = sites[number];
    struct activity *activity = activity_own();
    if (activity)
        activity_task_begin(activity, (struct task_run){site});
    ((outlined_function *)site->address)(data);
    if (activity)
        activity_task_end(activity);
}

/* clang-format off */
#define TIMES_16(X, n) \
    X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) \
    X(n##8) X(n##9) X(n##a) X(n##b) X(n##c) X(n##d) X(n##e) X(n##f)
#define TIMES_256(X, n) \
    TIMES_16(X, n##0) TIMES_16(X, n##1) TIMES_16(X, n##2) TIMES_16(X, n##3) \
    TIMES_16(X, n##4) TIMES_16(X, n##5) TIMES_16(X, n##6) TIMES_16(X, n##7) \
    TIMES_16(X, n##8) TIMES_16(X, n##9) TIMES_16(X, n##a) TIMES_16(X, n##b) \
    TIMES_16(X, n##c) TIMES_16(X, n##d) TIMES_16(X, n##e) TIMES_16(X, n##f)
#define EACH_NUMBER(X) TIMES_256(X, 0x0) TIMES_256(X, 0x1) TIMES_256(X, 0x2) TIMES_256(X, 0x3)

#define DEFINITION(number) static void task_##number(void *data) { run_task(data, number); }
#define ADDRESS(number) task_##number,

EACH_NUMBER(DEFINITION)
static outlined_function *const STAND_INS[] = {EACH_NUMBER(ADDRESS)};
/* clang-format on */

_Static_assert(ARRAY_LENGTH(STAND_INS) == STAND_IN_COUNT, "each stand-in has a site");

static outlined_function *give_out(const struct site *site)
{
    static atomic_uint count;
    unsigned number = count++;
    if (number == STAND_IN_COUNT)
        profiler_note("%d task constructs have run: further ones get no rows, and their time "
                      "goes to the row in which they run",
                      STAND_IN_COUNT);
    if (number >= STAND_IN_COUNT)
        return (outlined_function *)site->address;
    sites[number] = site;
    return STAND_INS[number];
}

outlined_function *stand_in_for(struct site *site)
{
    /* A site without a row may be a spare one, which does not last. */
    if (!site->row)
        return (outlined_function *)site->address;
    if (!LIKELY(site->stand_in))
        site->stand_in = give_out(site);
    return site->stand_in;
}
