#include "report/view/banner.h"

#include "base/escape.h"

void view_write_rule(FILE *out)
{
    fputs("----------------------------------------"
          "----------------------------------------\n",
          out);
}

const char *view_format_clock(char text[static CLOCK_TEXT_SIZE],
                              const struct result_machine *machine)
{
    if (machine->clock_hz > 0)
        snprintf(text, CLOCK_TEXT_SIZE, "%.2f GHz", machine->clock_hz / 1e9);
    else
        snprintf(text, CLOCK_TEXT_SIZE, "-");
    return text;
}

void view_write_banner(const struct result_machine *machine, FILE *out)
{
    char clock[CLOCK_TEXT_SIZE];
    view_write_rule(out);
    escape_line(out, "CPU name:\t", machine->cpu_name);
    escape_line(out, "CPU type:\t", machine->cpu_type);
    fprintf(out, "CPU clock:\t%s\n", view_format_clock(clock, machine));
    view_write_rule(out);
}
