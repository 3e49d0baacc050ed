/* Hot loops that leave the vector units idle. Each loop has one fault at most. */
#include "findings/rules/rules.h"

#include "base/array.h"

#include <string.h>

/* Compilers stop at this width even where the CPU has more, since wider is not always faster. */
static const double USUAL_BITS = 256;

/* A divide takes as long as about this many other operations. */
static const double DIVIDE_WEIGHT = 6;

/* A single loop below this share of the run is not worth a change. */
static const double LEAST_SHARE = RULE_THRESHOLD / 2;

static double lanes_of(const struct hot_loop *loop)
{
    return fmax(loop->numbers[LOOP_VECTOR_BITS] / 64, 1);
}

/* Each of these gives the part of a loop's time that a cure gains at most, or 0. */

static double lost_to_divides(const struct hot_loop *loop)
{
    const double *numbers = loop->numbers;
    double slow = numbers[LOOP_DIVIDES] + numbers[LOOP_SQUARE_ROOTS];
    double others = numbers[LOOP_FLOPS] / lanes_of(loop) + numbers[LOOP_ARRAY_ACCESSES] / 2 - slow;
    /* A call that guards a square root sets errno, and is never made. */
    bool calls = numbers[LOOP_CALLS] > numbers[LOOP_SQUARE_ROOTS];
    double weight = numbers[LOOP_HAS_PATHS] ? DIVIDE_WEIGHT / 2 : DIVIDE_WEIGHT;
    return slow > 0 && !calls && weight * slow >= others ? 1 - 1 / DIVIDE_WEIGHT : 0;
}

static double lost_to_scalars(const struct hot_loop *loop)
{
    const double *numbers = loop->numbers;
    bool could_be_vector = numbers[LOOP_FLOPS] > 0 && numbers[LOOP_ARRAY_ACCESSES] > 0 &&
                           !numbers[LOOP_CALLS] && !(numbers[LOOP_IS_RECURRENCE] > 0);
    return could_be_vector && hot_loop_vector_share(loop) < 0.5 && numbers[LOOP_CPU_VECTOR_BITS] > 0
               ? 1 - 64 / fmin(numbers[LOOP_CPU_VECTOR_BITS], USUAL_BITS)
               : 0;
}

static double lost_to_narrowness(const struct hot_loop *loop)
{
    const double *numbers = loop->numbers;
    return numbers[LOOP_FLOPS] > 0 && hot_loop_vector_share(loop) >= 0.5 &&
                   numbers[LOOP_VECTOR_BITS] > 0 && numbers[LOOP_VECTOR_BITS] < USUAL_BITS &&
                   numbers[LOOP_CPU_VECTOR_BITS] >= USUAL_BITS
               ? 1 - numbers[LOOP_VECTOR_BITS] / USUAL_BITS
               : 0;
}

static void tell_divides(struct finding *finding, const struct hot_loop *loop)
{
    bool divides = loop->numbers[LOOP_DIVIDES] > 0,
         has_roots = loop->numbers[LOOP_SQUARE_ROOTS] > 0;
    SAY(finding->evidence,
        "This loop is mostly %s%s%s, which take many times as long as a multiplication.",
        divides ? "divides" : "", divides && has_roots ? " and " : "",
        has_roots ? "square roots" : "");
    SAY(finding->advice,
        "Multiply by a reciprocal that is computed once, and compare squares. "
        "-O3 -march=native -ffast-math does some of that, but changes the rounding.");
}

static void tell_scalars(struct finding *finding, const struct hot_loop *loop)
{
    SAY(finding->evidence,
        "This loop computes one number at a time, where the CPU can do %.0f at once.",
        loop->numbers[LOOP_CPU_VECTOR_BITS] / 64);
    SAY(finding->advice,
        "Compile with -O3 -march=native; GCC's -fopt-info-vec-missed says what "
        "stands in the way. If no pass needs the one before, mark the loop 'omp simd'.");
}

static void tell_narrowness(struct finding *finding, const struct hot_loop *loop)
{
    SAY(finding->evidence, "This loop uses vectors of %.0f bits, where the CPU has %.0f.",
        loop->numbers[LOOP_VECTOR_BITS], loop->numbers[LOOP_CPU_VECTOR_BITS]);
    SAY(finding->advice, "Compile for this CPU: -march=native, or -mcpu=native on Arm. A loop that "
                         "waits for memory gains less.");
}

static const struct fault {
    enum finding_kind kind;
    double (*lost)(const struct hot_loop *loop);
    void (*tell)(struct finding *finding, const struct hot_loop *loop);
} FAULTS[] = {{FINDING_DIVIDES, lost_to_divides, tell_divides},
              {FINDING_SCALAR_LOOP, lost_to_scalars, tell_scalars},
              {FINDING_NARROW_VECTORS, lost_to_narrowness, tell_narrowness}};

static const struct fault *fault_of(const struct hot_loop *loop)
{
    /* A loop that gathers its data waits for that, and gains little from faster arithmetic. */
    if (!loop->numbers[LOOP_IS_INNERMOST] || loop->numbers[LOOP_IS_INDIRECT] > 0 ||
        loop->numbers[LOOP_ATOMICS] > 0 || strcmp(loop->optimisation, "-O0") == 0)
        return NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(FAULTS); i++)
        if (FAULTS[i].lost(loop) > 0)
            return &FAULTS[i];
    return NULL;
}

/* A library's templates are compiled with the program, but its other code is not. */
static bool can_be_rebuilt(const struct inquiry *inquiry, const struct hot_loop *loop)
{
    return strstr(loop->file, "/include/") ||
           !spots_is_callee(&inquiry->survey->spots, loop->routine);
}

static void look_for(struct inquiry *inquiry, const struct fault *fault)
{
    const struct hot_loops *loops = &inquiry->findings->loops;
    const struct hot_loop *hottest = NULL;
    double lost = 0, share = 0;
    for (const struct hot_loop *it = loops->items; it < loops->items + loops->count; it++) {
        if (fault_of(it) != fault || !can_be_rebuilt(inquiry, it))
            continue;
        share += rule_loop_share(inquiry, it);
        lost += rule_loop_share(inquiry, it) * fault->lost(it);
        hottest = !hottest || it->amount > hottest->amount ? it : hottest;
    }
    if (!hottest || rule_loop_share(inquiry, hottest) < LEAST_SHARE * (1 - inquiry->sharing))
        return;
    struct finding *finding = rule_report(inquiry, fault->kind, lost);
    if (!finding)
        return;
    finding->spot = rule_loop_spot(hottest);
    fault->tell(finding, hottest);
    double own = fmin(rule_loop_share(inquiry, hottest), 1);
    char *end = strchr(finding->evidence, '\0');
    size_t room = sizeof finding->evidence - strlen(finding->evidence);
    if (share - own >= 0.01)
        snprintf(end, room, " It has %.0f%% of the time, and others like it %.0f%%.", 100 * own,
                 100 * (share - own));
    else
        snprintf(end, room, " It has %.0f%% of the time.", 100 * own);
    rule_say_sampling(inquiry, finding);
}

void rule_loops(struct inquiry *inquiry)
{
    /* Faster arithmetic does not help a loop that waits for memory. */
    if (rule_has_found(inquiry, FINDING_MEMORY_BOUND) ||
        rule_has_found(inquiry, FINDING_LATENCY_BOUND))
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(FAULTS); i++)
        look_for(inquiry, &FAULTS[i]);
}
