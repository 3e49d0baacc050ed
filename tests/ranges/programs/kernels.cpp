// Kokkos kernels with known numbers of calls. One sleeps, and prints how long that took in µs.
#include <Kokkos_Core.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace physics
{
struct Unlabelled {
    void operator()(int) const
    {
    }
};
} // namespace physics

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    int sum = 0;
    Kokkos::Profiling::pushRegion("time step");
    for (int step = 0; step < 5; step++) {
        Kokkos::parallel_for("axpy", 10, [](int) {});
        Kokkos::parallel_reduce(
            "dot", 10, [](int i, int &part) { part += i; }, sum);
    }
    Kokkos::Profiling::popRegion();
    Kokkos::parallel_scan("prefix", 10, [](int i, int &part, bool) { part += i; });
    Kokkos::parallel_for(10, physics::Unlabelled());
    auto start = std::chrono::steady_clock::now();
    Kokkos::parallel_for("nap", 1,
                         [](int) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
    std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    std::printf("%d %.0f\n", sum, taken.count());
    return std::system("! env | grep -E '^(KOKKOS|NVTX)'") != 0;
}
