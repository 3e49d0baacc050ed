/* Uses each kind of entry point of a runtime. Every line that it prints ends in 4950. */
#include <omp.h>
#include <stdio.h>

enum { N = 100 };

#define PRAGMA(text) _Pragma(#text)
#define SUM(name, directive, statement)                                                            \
    do {                                                                                           \
        long sum = 0;                                                                              \
        PRAGMA(omp directive)                                                                      \
        for (int i = 0; i < N; i++) {                                                              \
            statement;                                                                             \
        }                                                                                          \
        printf("%s %ld\n", name, sum);                                                             \
    } while (0)
#define ADD PRAGMA(omp atomic) sum += i

static void loops(void)
{
    SUM("static", parallel for reduction(+ : sum), sum += i);
    SUM("dynamic", parallel for schedule(dynamic, 3), ADD);
    SUM("monotonic", parallel for schedule(monotonic : dynamic, 3), ADD);
    SUM("guided", parallel for schedule(guided), ADD);
    SUM("runtime", parallel for schedule(runtime), ADD);
    SUM("ordered", parallel for ordered schedule(dynamic), PRAGMA(omp ordered) sum += i);
    SUM("named", parallel for, PRAGMA(omp critical(name)) sum += i);
    SUM("task-reduction", parallel for reduction(task, + : sum),
        PRAGMA(omp task in_reduction(+ : sum)) sum += i);
    SUM("if", parallel for if (omp_in_parallel()), ADD);
}

static void tasks(void)
{
#pragma omp parallel
#pragma omp single
    {
        SUM("taskloop", taskloop shared(sum) grainsize(1), ADD);
        SUM("reducing-taskloop", taskloop reduction(+ : sum), sum += i);
        long sum = 0;
        omp_event_handle_t event = {0};
        for (int i = 0; i < N; i++) {
#pragma omp task depend(inout : sum) shared(sum) if (i % 2)
            sum += i;
        }
#pragma omp taskwait
#pragma omp taskgroup
        {
#pragma omp task detach(event) shared(sum)
            printf("detached %ld\n", sum);
            omp_fulfill_event(event);
        }
    }
}

static void others(void)
{
    long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, grid[N][2] = {{0}};
    long double wide = 0;
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel sections
    {
#pragma omp section
        a = b = c = d = 1000;
#pragma omp section
        e = f = g = 300;
    }
    printf("sections %ld\n", a + b + c + d + e + f + g + 50);
#pragma omp parallel
    {
        int step;
#pragma omp single copyprivate(step)
        step = 1;
#pragma omp for schedule(dynamic)
        for (int i = 0; i < N; i++) {
            omp_set_nest_lock(&lock);
            omp_set_nest_lock(&lock);
            wide += i * step;
            omp_unset_nest_lock(&lock);
            omp_unset_nest_lock(&lock);
        }
#pragma omp for ordered(2)
        for (int i = 1; i < N; i++)
            for (int j = 0; j < 2; j++) {
#pragma omp ordered depend(sink : i - 1, j)
                grid[i][j] = grid[i - 1][j] + i;
#pragma omp ordered depend(source)
            }
    }
    printf("locked %.0Lf\ndoacross %ld\n", wide, grid[N - 1][1]);
}

int main(void)
{
    loops();
    tasks();
    others();
    long sum = 0;
#pragma omp teams num_teams(2) reduction(+ : sum)
#pragma omp distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += i;
    printf("teams %ld\n", sum);
    return 0;
}
