// One part of a large program. All of it is local, so the same object file can be linked any
// number of times. With MAIN it is the rest, which runs every `step`th part.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <numeric>
#include <unordered_map>
#include <vector>

std::vector<double (*)(int)> &parts();

#ifdef MAIN
std::vector<double (*)(int)> &parts()
{
    static std::vector<double (*)(int)> all;
    return all;
}

int main(int argc, char **argv)
{
    double sum = 0;
    for (size_t i = 0, step = atoi(argv[1]); i < parts().size(); i += step)
        sum += parts()[i](atoi(argv[2]));
    // The samples then stay unnamed, so that naming can be timed on its own.
    if (argc > 3)
        raise(SIGKILL);
    return sum < 0;
}
#else
namespace
{
template <int N> struct Cell {
    double value;
    bool operator<(const Cell &other) const
    {
        return value < other.value;
    }
};

template <int N> __attribute__((noinline)) double work(int size)
{
    std::vector<Cell<N>> cells;
    std::map<Cell<N>, int> ranks;
    std::unordered_map<int, Cell<N>> lookup;
    for (int i = 0; i < size; i++)
        cells.push_back({double(i * 7919L % size)});
    std::sort(cells.begin(), cells.end());
    for (int i = 0; i < size; i += 8)
        lookup[ranks[cells[i]] = i] = cells[i];
    double sum = std::accumulate(cells.begin(), cells.end(), 0.0,
                                 [](double sum, Cell<N> cell) { return sum / 2 + cell.value; });
    if constexpr (N > 0)
        sum += work<N - 1>(size);
    return sum + lookup.size();
}

const bool listed = (parts().push_back(work<7>), true);
} // namespace
#endif
