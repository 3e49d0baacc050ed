// Loops whose instructions come from the headers of the C++ library.
#include <algorithm>
#include <ctime>
#include <numeric>
#include <vector>

using numbers = std::vector<double>;

__attribute__((noinline)) void scale(numbers &x, double factor)
{
    for (double &value : x) // scale
        value *= factor;
}

__attribute__((noinline)) double total(const numbers &x)
{
    return std::accumulate(x.begin(), x.end(), 0.0); // total
}

__attribute__((noinline)) void add(numbers &x, const numbers &y)
{
    std::transform(x.begin(), x.end(), y.begin(), x.begin(), // add
                   [](double left, double right) { return left + right; });
}

template <class Kernel> static void run(Kernel kernel)
{
    for (std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 25;)
        for (int i = 0; i < 20; i++)
            kernel();
}

int main(int argc, char **)
{
    numbers x(16000 * argc, 1), y(x);
    volatile double sink;
    run([&] { scale(x, argc); });
    run([&] { sink = total(x), x[0] = sink; });
    run([&] { add(x, y); });
}
