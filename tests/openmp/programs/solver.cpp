#include <cstdio>

namespace physics
{
template <typename Real> __attribute__((noinline)) Real sum(int count)
{
    Real total = 0;
#pragma omp parallel for reduction(+ : total) num_threads(2)
    for (int i = 0; i < count; i++)
        total += Real(i);
    return total;
}
} // namespace physics

int main(int argc, char **)
{
    std::printf("%.0f %.0f\n", physics::sum<double>(99 + argc), physics::sum<float>(9 + argc));
}
