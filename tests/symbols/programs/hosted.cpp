// A lambda that is inlined into a routine of the library, which has no caller here.
#include <cstdio>
#include <thread>

int main()
{
    volatile double sum = 0;
    std::thread([&sum] { // heading of the lambda
        for (long i = 0; i < 20000000; i++)
            sum = sum / 3 + 1;
    })
        .join();
    printf("%g\n", sum);
}
