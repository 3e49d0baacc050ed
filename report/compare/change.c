#include "report/compare/change.h"

#include "base/array.h"

static double in_percent(const struct change *change, double difference)
{
    return difference == 0 ? 0 : 100 * difference / fabs(change->sides[OLD].mean);
}

double change_percent(const struct change *change)
{
    return in_percent(change, change->sides[NEW].mean - change->sides[OLD].mean);
}

/* The 97.5% quantile of Student's distribution; past the table, its Cornish-Fisher expansion. */
static double student_quantile(double freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    size_t whole = (size_t)fmax(1, freedom + 1e-9);
    return whole <= ARRAY_LENGTH(table) ? table[whole - 1]
                                        : 1.96 + 2.372 / freedom + 2.823 / (freedom * freedom);
}

double change_noise_percent(const struct change *change)
{
    const struct observation *old = &change->sides[OLD], *new = &change->sides[NEW];
    if (!old->runs || !new->runs || (old->runs < 2 && new->runs < 2))
        return NAN;
    if (old->runs < 2 || new->runs < 2) {
        /* The interval in which one more run of the repeated side would fall. */
        const struct observation *repeated = old->runs < 2 ? new : old;
        double runs = (double)repeated->runs;
        return in_percent(change,
                          student_quantile(runs - 1) * repeated->deviation * sqrt(1 + 1 / runs));
    }
    /* Welch's test, which does not assume that both sides spread alike. */
    double a = pow(old->deviation, 2) / (double)old->runs;
    double b = pow(new->deviation, 2) / (double)new->runs;
    if (a + b == 0)
        return 0;
    double freedom =
        (a + b) * (a + b) / (a * a / (double)(old->runs - 1) + b * b / (double)(new->runs - 1));
    return in_percent(change, student_quantile(freedom) * sqrt(a + b));
}

const char *change_verdict(const struct change *change)
{
    /* In per cent. Two runs of one program seldom agree better than this. */
    static const double USUAL_NOISE = 1;
    static const double ROUNDING = 1e-9;
    double percent = change_percent(change), noise = change_noise_percent(change);
    if (!change->sides[OLD].present || !change->sides[NEW].present)
        return change->sides[OLD].present ? "only in OLD" : "only in NEW";
    if (isnan(percent))
        return "not measured";
    if (change->run_failed)
        return "a run failed";
    if (fabs(percent) < ROUNDING)
        return "same";
    if (fabs(percent) <= noise)
        return "within the noise";
    if (change->direction == NEITHER_IS_BETTER)
        return percent > 0 ? "more" : "fewer";
    if (isnan(noise) && fabs(percent) < USUAL_NOISE)
        return "too small to tell";
    return (percent > 0) == (change->direction == MORE_IS_BETTER) ? "better" : "worse";
}
