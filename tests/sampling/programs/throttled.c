/* A function is throttled, and then waits for 0.2 s. */
#include <unistd.h>

void wait_if(int waits)
{
    if (waits)
        usleep(200000);
}

void caller(void)
{
    for (int i = 0; i < 110000; i++)
        wait_if(0);
    wait_if(1);
}

int main(void)
{
    caller();
    usleep(50000);
    return 0;
}
