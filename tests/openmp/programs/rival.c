/* Another OMPT tool. */
#include <stdio.h>

static int initialise(void)
{
    puts("the rival runs");
    return 1;
}

static void finalise(void)
{
}

void *ompt_start_tool(void);
void *ompt_start_tool(void)
{
    static void *tool[] = {initialise, finalise, NULL};
    return tool;
}
