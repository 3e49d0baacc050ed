#include "report/journal.h"

static const struct result_rank *last_rank(const struct result *result)
{
    return &result->ranks[result->rank_count - 1];
}

int journal_open(struct journal *journal, const char *path, const struct result *result,
                 struct error *err)
{
    if (output_open(&journal->output, path, err) < 0)
        return -1;
    runfile_begin_growing(&journal->writer, result, last_rank(result), journal->output.stream);
    return 0;
}

static void add(struct journal *journal,
                void (*write)(struct runfile_writer *, const struct result_rank *))
{
    if (!journal->output.stream || journal->has_failed)
        return;
    write(&journal->writer, last_rank(journal->writer.result));
    journal->has_failed = output_publish(&journal->output, &journal->failure) < 0;
}

void journal_add_intervals(struct journal *journal)
{
    add(journal, runfile_write_intervals);
}

void journal_add_rank(struct journal *journal)
{
    add(journal, runfile_write_rank);
}

int journal_finish(struct journal *journal, struct error *err)
{
    if (!journal->output.stream)
        return 0;
    if (journal->has_failed) {
        *err = journal->failure;
        journal_close(journal);
        return -1;
    }
    runfile_end(&journal->writer);
    return output_commit(&journal->output, err);
}

void journal_close(struct journal *journal)
{
    output_discard(&journal->output);
}
