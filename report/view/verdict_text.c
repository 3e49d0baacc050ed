#include "report/view/verdict.h"
#include "report/view/verdict_words.h"
#include "symbols/demangle.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 79, SCREEN_LINES = 23, LONGEST_NAME = 100 };

/* Without `out`, it only counts the lines. */
struct pen {
    FILE *out;
    int column, indent, lines;
    int gap; /* the blanks before the next word */
};

static void end_line(struct pen *pen)
{
    if (pen->out)
        fputc('\n', pen->out);
    pen->gap = 1;
    pen->column = 0;
    pen->lines++;
}

/* Names come from the program, and must not steer the terminal. */
static void put(struct pen *pen, const char *text, int length)
{
    for (int i = 0; pen->out && i < length; i++)
        fputc(iscntrl((unsigned char)text[i]) ? '?' : text[i], pen->out);
    pen->column += length;
}

/* Text that no line break parts. A blank at its end sets it further apart from the next. */
static void put_word(struct pen *pen, const char *word, int length)
{
    bool wants_space = word[length - 1] == ' ';
    length -= wants_space;
    if (pen->column > pen->indent && pen->column + pen->gap + length > COLUMNS)
        end_line(pen);
    if (pen->column > pen->indent)
        put(pen, "   ", pen->gap);
    pen->gap = wants_space ? 3 : 1;
    while (pen->column < pen->indent)
        put(pen, " ", 1);
    put(pen, word, length);
}

PRINTF_LIKE(3)
static void say(struct pen *pen, bool in_one_piece, const char *format, ...)
{
    char text[2 * VERDICT_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *at = text; *(at += strspn(at, " "));) {
        int length = (int)strcspn(at, in_one_piece ? "" : " ");
        put_word(pen, at, length);
        at += length;
    }
}

static void start(struct pen *pen, const char *heading, int indent)
{
    if (pen->column)
        end_line(pen);
    put(pen, heading, (int)strlen(heading));
    pen->indent = indent;
}

static void leave_line(struct pen *pen)
{
    start(pen, "", 0);
    end_line(pen);
}

/* ---- Where the time went ---- */

enum { FIGURES_INDENT = 12 };

static void write_heading(struct pen *pen, const struct verdict *verdict)
{
    const struct survey *survey = &verdict->findings->survey;
    const struct strlist *command = &verdict->result->command;
    start(pen, "", 0);
    say(pen, false, "Verdict on %.*s:", LONGEST_NAME, command->count ? *command->items : "the run");
    if (survey->ranks)
        say(pen, false, "%.*f s,", survey->elapsed < 10 ? 2 : 1, survey->elapsed);
    if (survey->ranks > 1)
        say(pen, true, "%d ranks,", survey->ranks);
    if (survey->ranks)
        say(pen, true, "%.0f thread%s", survey->threads, survey->threads == 1 ? "" : "s");
    if (verdict->findings->usage.start_up > 0)
        say(pen, false, "(after %.2f s of start-up)", verdict->findings->usage.start_up);
    else if (survey->setup >= 0.005)
        say(pen, false, "(without MPI's set-up)");
}

static void write_time(struct pen *pen, const struct verdict *verdict)
{
    const struct survey *survey = &verdict->findings->survey;
    double total = survey_total(survey);
    if (!(total > 0) || !(verdict->is_judged || survey->is_measured[USE_KERNEL]))
        return;
    start(pen, "Time", FIGURES_INDENT);
    for (enum time_use i = 0; i < USE_COUNT; i++)
        if (survey->uses[i] >= 0.005 * total)
            say(pen, true, "%s %.0f%% ", TIME_USES[i].label, 100 * survey->uses[i] / total);
}

static void write_efficiency(struct pen *pen, const struct verdict *verdict)
{
    static const char *const labels[EFFICIENCY_COUNT] = {
        [EFFICIENCY_PARALLEL] = "Parallel",
        [EFFICIENCY_MPI_LOAD_BALANCE] = "Rank balance",
        [EFFICIENCY_MPI_COMMUNICATION] = "Communication",
        [EFFICIENCY_OPENMP_SERIALISATION] = "In regions",
        [EFFICIENCY_OPENMP_LOAD_BALANCE] = "Thread balance",
        [EFFICIENCY_OPENMP_SCHEDULING] = "Scheduling"};
    struct efficiency figures[EFFICIENCY_COUNT];
    if (!efficiency_compute(figures, &verdict->findings->efficiency, verdict->result))
        return;
    start(pen, "Efficiency", FIGURES_INDENT);
    for (enum efficiency_kind i = 0; i < EFFICIENCY_COUNT; i++)
        if (!isnan(figures[i].value))
            say(pen, true, "%s %.0f%% ", labels[i], 100 * figures[i].value);
}

static void write_hardware(struct pen *pen, const struct counted *counted)
{
    bool is_started = false;
    for (enum counted_kind i = 0; i < COUNTED_KIND_COUNT; i++) {
        double figure = counted_figure(counted, i) * COUNTED_FIGURES[i].scale;
        if (!COUNTED_FIGURES[i].label || isnan(figure))
            continue;
        if (!is_started)
            start(pen, "Hardware", FIGURES_INDENT);
        is_started = true;
        say(pen, true, "%s %.*f%s ", COUNTED_FIGURES[i].label,
            figure < 10 && i < COUNTED_RETIRING ? 2 : 0, figure, COUNTED_FIGURES[i].unit);
    }
}

/* ---- Findings ---- */

static void write_place(struct pen *pen, const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    char name[VERDICT_TEXT_SIZE];
    if (!spot->routine && finding->rank == RESULT_NONE)
        return;
    start(pen, "   Where:", 10);
    const char *routine = spot->routine ? spot->routine : "";
    snprintf(name, sizeof name, "%.*s", (int)spots_name_length(routine), routine);
    if (strlen(name) > COLUMNS / 2)
        demangle_shorten(name);
    say(pen, false, "%.*s", LONGEST_NAME, name);
    if (spot->routine && spot->line > 0)
        say(pen, true, "at %.*s:%d", LONGEST_NAME, basename(spot->file), spot->line);
    if (finding->rank != RESULT_NONE && finding->kind != FINDING_LATE_SENDER)
        say(pen, true, "on rank %d", finding->rank);
}

static void write_finding(struct pen *pen, const struct finding *finding, size_t number,
                          bool in_full)
{
    start(pen, "", 0);
    say(pen, true, "%zu. %s: a cure gains at most %.0f%%", number, finding_title(finding->kind),
        100 * finding->lost);
    if (!in_full)
        return;
    write_place(pen, finding);
    start(pen, "   Why:", 10);
    say(pen, false, "%s", finding->evidence);
    start(pen, "   Try:", 10);
    say(pen, false, "%s", finding->advice);
    if (*finding->command) {
        start(pen, finding->command_cures ? "   Run:" : "   More:", 10);
        say(pen, true, "%s", finding->command);
    }
}

static void write_all(struct pen *pen, const struct verdict *verdict, size_t in_full)
{
    write_heading(pen, verdict);
    write_time(pen, verdict);
    write_efficiency(pen, verdict);
    write_hardware(pen, &verdict->findings->counted);
    for (size_t i = 0; i < verdict->count; i++) {
        if (i <= in_full)
            leave_line(pen);
        write_finding(pen, &verdict->items[i], i + 1, i < in_full);
    }
    if (in_full < verdict->count) {
        start(pen, "", 3);
        say(pen, false, "(-o FILE.txt or FILE.html tells all in full)");
    }
    if (verdict->is_judged && !verdict->count) {
        leave_line(pen);
        say(pen, false, "Nothing that was checked costs a tenth of the run.");
    }
    leave_line(pen);
    for (size_t i = 0; i < verdict->gap_count; i++) {
        start(pen, i ? "" : "Not checked", FIGURES_INDENT);
        say(pen, false, "%s: %s.", verdict->gaps[i].what, verdict->gaps[i].why);
    }
    start(pen, "", 0);
}

static int count_lines(const struct verdict *verdict, size_t in_full)
{
    struct pen pen = {0};
    write_all(&pen, verdict, in_full);
    return pen.lines;
}

void verdict_write_text(const struct verdict *verdict, bool fits_screen, FILE *out)
{
    size_t in_full = verdict->count;
    while (fits_screen && in_full > 1 && count_lines(verdict, in_full) > SCREEN_LINES)
        in_full--;
    write_all(&(struct pen){out}, verdict, in_full);
}
