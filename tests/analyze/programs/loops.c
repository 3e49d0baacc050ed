/* Usage: loops CASE. What each loop loses depends on how it is compiled. */
#include "work.h"

#include <string.h>

enum { LENGTH = 1024 };
static double a[LENGTH], b[LENGTH];

ROUTINE void multiply(double *restrict to, const double *restrict from)
{
    for (int i = 0; i < LENGTH; i++) /* MULTIPLY */
        to[i] = to[i] * from[i] + 0.5;
}

ROUTINE void divide(double *restrict to, const double *restrict from)
{
    for (int i = 0; i < LENGTH; i++) /* DIVIDE */
        to[i] = (to[i] + 1) / from[i];
}

ROUTINE void gather(double *restrict to, const double *restrict from)
{
    static volatile int indices[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        to[i] = from[indices[i]] * 0.5 + 1;
}

ROUTINE void carry(double *restrict to, const double *restrict from)
{
    for (int i = 1; i < LENGTH; i++)
        to[i] = to[i - 1] * from[i] + 0.5;
}

/* No vector could help it. */
ROUTINE void recur(void)
{
    volatile double value = 0;
    for (int i = 0; i < LENGTH; i++)
        value = value * 0.5 + 1;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int divides = strcmp(name, "divide") == 0, recurs = strcmp(name, "recur") == 0;
    int seldom = strcmp(name, "seldom") == 0, gathers = strcmp(name, "gather") == 0;
    int carries = strcmp(name, "carry") == 0;
    for (int i = 0; i < LENGTH; i++)
        b[i] = divides ? 2 : 0.5;
    FOR_SECONDS(0.5)
    for (int i = 0; i < 1000; i++)
        if (divides || (seldom && i == 0))
            divide(a, b);
        else if (gathers)
            gather(a, b);
        else if (carries)
            carry(a, b);
        else if (recurs)
            recur();
        else
            multiply(a, b);
    return 0;
}
