// Loops whose instructions nearly all come from headers. The tests find lines by their comments.
#include "inlined.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

__attribute__((noinline)) double total(const std::vector<double> &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0); // line of total
}

__attribute__((noinline)) double damp(const std::vector<double> &values)
{
    return damped_sum(values.data(), values.size()); // line of damp
}

__attribute__((noinline)) double in_parallel(const std::vector<double> &values)
{
    double sum = 0;
#pragma omp parallel num_threads(1)
    sum = std::accumulate(values.begin(), values.end(), 1.0); // line of in_parallel
    return sum;
}

int main(int argc, char **argv)
{
    std::vector<double> values(10000, argc);
    double sum = 0;
    for (int round = atoi(argv[1]); round > 0; round--) {
        values[0] = round;
        sum += total(values) + damp(values) + in_parallel(values);
    }
    printf("%g\n", sum);
}
