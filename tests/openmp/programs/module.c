/* A plug-in. Its result is wrong unless all its calls reach one and the same runtime. */
#include <omp.h>

int sum_of_numbers(void);
int sum_of_numbers(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp barrier
#pragma omp critical
        sum += 10 * omp_get_thread_num() + omp_get_num_threads();
    }
    return sum;
}

#ifdef AT_LOAD
/* The loader's lock is held meanwhile. */
__attribute__((constructor)) static void start(void)
{
    sum_of_numbers();
}
#endif
