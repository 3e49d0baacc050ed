#include "result/runfile/memo.h"

#include <stdlib.h>
#include <string.h>

/* No string can hold this, since a quote in one follows a backslash. */
#define START "\"cpus\":["

void memo_cut_cpus(const struct runfile_memo *memo, char *header, struct runfile_reader *reader)
{
    char *list = memo->text ? strstr(header, START) : NULL;
    if (!list || strncmp(list, memo->text, memo->length) != 0)
        return;
    const char *closing = list + memo->length - 1;
    memmove(list + strlen(START), closing, strlen(closing) + 1);
    reader->known_cpus = memo->cpus;
    reader->known_cpu_count = memo->cpu_count;
}

void memo_keep_cpus(struct runfile_memo *memo, const char *header,
                    const struct runfile_reader *reader)
{
    const char *list = strstr(header, START);
    const char *end = list && list[strlen(START)] == '[' ? strstr(list, "]]") : NULL;
    if (!end || reader->machines.count != 1)
        return;
    const struct result_machine *machine = &reader->result->machines[*reader->machines.numbers];
    size_t length = (size_t)(end + 2 - list), size = machine->cpu_count * sizeof *machine->cpus;
    struct runfile_memo next = {strndup(list, length), length, size ? malloc(size) : NULL,
                                machine->cpu_count};
    if (!next.text || !next.cpus) {
        runfile_memo_clear(&next);
        return;
    }
    memcpy(next.cpus, machine->cpus, size);
    runfile_memo_clear(memo);
    *memo = next;
}

void runfile_memo_clear(struct runfile_memo *memo)
{
    free(memo->text);
    free(memo->cpus);
    *memo = (struct runfile_memo){0};
}
