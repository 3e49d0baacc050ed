#pragma once

inline __attribute__((always_inline)) double damped_sum(const double *values, unsigned long count)
{
    double sum = 0;
    for (unsigned long i = 0; i < count; i++)
        sum = sum / 2 + values[i];
    return sum;
}
