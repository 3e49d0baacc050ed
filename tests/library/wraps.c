/* Prints the joules of one long measurement, and of the same after a read that failed. */
#include "expect.h"

static void set_counter(const char *path, const char *microjoules)
{
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(microjoules, file) >= 0 && fclose(file) == 0);
}

/* The argument is a powercap zone's counter, which starts at 0. */
int main(int argc, char **argv)
{
    PowerData outer, inner;
    EXPECT(argc == 2 && power_init(0) == 1);
    EXPECT(power_start(&outer, 0, PKG) == 0);
    set_counter(argv[1], "700000000000\n");
    EXPECT(power_stop(&outer, 0, PKG) == 0);
    printf("long,%f\n", power_printEnergy(&outer));

    set_counter(argv[1], "garbled\n");
    EXPECT(power_start(&inner, 0, PKG) < 0 && isnan(power_printEnergy(&inner)));
    set_counter(argv[1], "700005000000\n");
    EXPECT(power_stop(&outer, 0, PKG) == 0);
    printf("resumed,%f\n", power_printEnergy(&outer));
    power_finalize();
    return 0;
}
