#include "result/runfile/memo.h"

#include "base/array.h"

#include <string.h>

/* No string can hold this, since a quote in one follows a backslash. */
#define START "\"cpus\":["
/* What closes the CPUs, their machine, the list of machines, and the header. */
#define END "]}]}"

enum { NUMBERINGS = 3 };

static struct numbering *numbering_of(struct runfile_reader *reader, size_t kind)
{
    return (struct numbering *[NUMBERINGS]){&reader->groups, &reader->regions,
                                            &reader->paths}[kind];
}

static bool append_numbers(struct numbering *to, const struct numbering *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (ARRAY_PUSH(to->numbers, to->count, from->numbers[i]) < 0)
            return false;
    return true;
}

void memo_cut(struct runfile_memo *memo, char *header, struct runfile_reader *reader)
{
    char *list = memo->text ? strstr(header, START) : NULL;
    memo->is_whole = list && strcmp(list, memo->text) == 0;
    if (!list || strncmp(list, memo->text, memo->cpus_length) != 0)
        return;
    const char *rest = memo->is_whole ? END : list + memo->cpus_length - 1;
    memmove(list + strlen(START), rest, strlen(rest) + 1);
    reader->known_cpus = reader->result->machines[memo->machine].cpus;
    reader->known_cpu_count = reader->result->machines[memo->machine].cpu_count;
}

static void keep(struct runfile_memo *memo, const char *header, struct runfile_reader *reader)
{
    const char *list = strstr(header, START);
    const char *end = list && list[strlen(START)] == '[' ? strstr(list, "]]") : NULL;
    if (!end || reader->machines.count != 1)
        return;
    struct runfile_memo next = {strdup(list), (size_t)(end + 2 - list), *reader->machines.numbers,
                                array_new(NUMBERINGS, sizeof *next.numberings)};
    bool is_kept = next.text && next.numberings;
    for (size_t kind = 0; is_kept && kind < NUMBERINGS; kind++)
        is_kept = append_numbers(&next.numberings[kind], numbering_of(reader, kind));
    runfile_memo_clear(is_kept ? memo : &next);
    if (is_kept)
        *memo = next;
}

void memo_finish(struct runfile_memo *memo, const char *header, struct runfile_reader *reader)
{
    if (!memo->is_whole)
        keep(memo, header, reader);
    for (size_t kind = 0; memo->is_whole && kind < NUMBERINGS; kind++)
        if (!append_numbers(numbering_of(reader, kind), &memo->numberings[kind]))
            reader_allocated(reader, NULL);
}

void runfile_memo_clear(struct runfile_memo *memo)
{
    for (size_t kind = 0; memo->numberings && kind < NUMBERINGS; kind++)
        free(memo->numberings[kind].numbers);
    free(memo->numberings);
    free(memo->text);
    *memo = (struct runfile_memo){0};
}
