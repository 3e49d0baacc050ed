#include "perfctr/tool/tables.h"

#include "base/command.h"
#include "base/escape.h"
#include "perfctr/measure/measure.h"
#include "perfctr/tool/console.h"
#include "report/journal.h"

struct presenter {
    const struct destination *destination;
    bool begun;
    int status;
    struct journal repeats;
};

static int begin(struct result *result, void *context, struct error *err)
{
    struct presenter *presenter = context;
    (void)err;
    if (!presenter->begun && !presenter->destination->output_path) {
        view_write_banner(&result->machines[0], stdout);
        fflush(stdout);
    }
    presenter->begun = true;
    return 0;
}

/* The whole run file replaces this one in the end, and only its failure counts. */
static void save_repeat(struct result *result, void *context)
{
    struct presenter *presenter = context;
    const char *path = presenter->destination->save_path;
    struct error ignored;
    if (path && result->rank_count == 1 && !output_is_stream(path))
        journal_open(&presenter->repeats, path, result, &ignored);
    journal_add_rank(&presenter->repeats);
}

static void deliver(struct result *result, void *context)
{
    struct presenter *presenter = context;
    struct strlist notes = {0};
    struct error err;
    size_t shown = 0;
    journal_close(&presenter->repeats);
    if (!presenter->destination->output_path)
        view_write_rule(stdout);
    int status = destination_deliver(presenter->destination, result, stdout, stderr, &notes, &err);
    console_show_notes(&result->notes, &shown);
    if (status < 0)
        presenter->status = command_fail(&err);
    command_notes(&notes);
    fflush(stdout);
}

static void name_records(const char *folder)
{
    fputs("likwid-perfctr: killed; the regions so far are kept for: likwid-perfctr --recover ",
          stderr);
    escape_shell(stderr, folder);
    putc('\n', stderr);
}

int tables_measure(struct measure_request request, const struct destination *destination,
                   struct result *result)
{
    struct presenter presenter = {destination};
    struct error err;
    int status;
    request.observer = (struct measure_observer){.starting = begin,
                                                 .ended = deliver,
                                                 .context = &presenter,
                                                 .abandoned = name_records,
                                                 .repeated = save_repeat};
    if (measure(&request, result, &status, &err) < 0)
        command_fail(&err);
    return status ? status : presenter.status;
}

int tables_present(const struct destination *destination, struct result *result)
{
    struct presenter presenter = {destination};
    begin(result, &presenter, NULL);
    deliver(result, &presenter);
    return presenter.status;
}
