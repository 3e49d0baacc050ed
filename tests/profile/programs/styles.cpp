// Three styles of C++ that make many small calls. Prints the least milliseconds for a step of one.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

static volatile double sink;

// A hydrodynamics code: accessors and small routines, called for each element.
class Mesh
{
    std::vector<double> coordinates, volumes;
    std::vector<int> corners;

  public:
    static const int SIZE = 30000;
    Mesh() : coordinates(3 * SIZE), volumes(SIZE), corners(4 * SIZE)
    {
        for (int i = 0; i < 3 * SIZE; i++)
            coordinates[i] = std::sin(i);
        for (int i = 0; i < 4 * SIZE; i++)
            corners[i] = (i / 4 + i % 4 * 31) % SIZE;
    }
    double &position(int node, int axis)
    {
        return coordinates[3 * node + axis];
    }
    double &volume(int element)
    {
        return volumes[element];
    }
    int corner(int element, int number) const
    {
        return corners[4 * element + number];
    }
};

static inline void gather(Mesh &mesh, int element, double edges[3][3])
{
    for (int edge = 0; edge < 3; edge++)
        for (int axis = 0; axis < 3; axis++)
            edges[edge][axis] = mesh.position(mesh.corner(element, edge + 1), axis) -
                                mesh.position(mesh.corner(element, 0), axis);
}

static inline double triple_product(const double *a, const double *b, const double *c)
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static void mesh_step()
{
    static Mesh mesh;
    for (int element = 0; element < Mesh::SIZE; element++) {
        double edges[3][3];
        gather(mesh, element, edges);
        mesh.volume(element) = std::sqrt(std::fabs(triple_product(edges[0], edges[1], edges[2])));
    }
    sink = mesh.volume(7);
}

// A portability layer such as Kokkos: views, and loops that take lambdas.
struct View {
    std::shared_ptr<std::vector<double>> values;
    explicit View(int size) : values(std::make_shared<std::vector<double>>(size, 1.0))
    {
    }
    double &operator()(int at) const
    {
        return (*values)[at];
    }
};

template <class Body> void parallel_for(int size, Body body)
{
    for (int i = 0; i < size; i++)
        body(i);
}

template <class Body> double parallel_reduce(int size, Body body)
{
    double sum = 0;
    parallel_for(size, [&](int i) { body(i, sum); });
    return sum;
}

static void views_step()
{
    const int size = 100000;
    static View first(size), second(size);
    View x = first, y = second;
    parallel_for(size, [=](int i) { y(i) += 0.5 * x(i); });
    sink = parallel_reduce(size, [=](int i, double &sum) { sum += x(i) * y(i); });
}

static void containers_step()
{
    std::vector<int> numbers;
    std::map<int, int> ordered;
    std::unordered_map<std::string, int> hashed;
    for (unsigned i = 0; i < 3000; i++)
        numbers.push_back(static_cast<int>(i * 2654435761U >> 20));
    for (int number : numbers) {
        ordered[number % 512]++;
        hashed[std::to_string(number % 256)]++;
    }
    std::sort(numbers.begin(), numbers.end(), [](int a, int b) { return a > b; });
    sink = std::accumulate(numbers.begin(), numbers.end(), ordered[1] + hashed["1"]);
}

int main(int, char **argv)
{
    using clock = std::chrono::steady_clock;
    const std::map<std::string, void (*)()> steps = {
        {"mesh", mesh_step}, {"views", views_step}, {"containers", containers_step}};
    void (*step)() = steps.at(argv[1]);
    std::chrono::duration<double, std::milli> best(1e9);
    for (int i = 0; i < 200; i++) {
        clock::time_point start = clock::now();
        step();
        best = std::min<decltype(best)>(best, clock::now() - start);
    }
    std::printf("%.5f\n", best.count());
    return 0;
}
