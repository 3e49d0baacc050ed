#include "launch/roster.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CROWD = 80, ROUNDS = 10 };

START_TEST(an_identity_is_read_only_from_its_own_text)
{
    uint64_t seed = 1;
    char text[RUN_ID_SIZE], again[RUN_ID_SIZE];
    struct run_id read;
    for (int trial = 0; trial < 5000; trial++) {
        struct run_id id = {seed * 77, seed ^ 0xfff, unit_random(&seed, UINT32_MAX),
                            (int32_t)unit_random(&seed, INT32_MAX)};
        ck_assert(run_id_parse(run_id_format(text, id), &read));
        ck_assert(run_id_equal(id, read) && id.size == read.size);
        unit_mutate(&seed, text, sizeof text);
        if (run_id_parse(text, &read))
            ck_assert_str_eq(run_id_format(again, read), text);
        else
            ck_assert(!read.started);
    }
}
END_TEST

/* Starts processes at one instant, which all stay until the last has joined. */
static void join_together(struct roster *entries, const char *folder, struct rank job,
                          bool are_ranks)
{
    int start[2], joined[2], end[2];
    char byte;
    ck_assert(pipe(start) == 0 && pipe(joined) == 0 && pipe(end) == 0);
    for (int i = 0; i < CROWD; i++) {
        if (fork() != 0)
            continue;
        struct error err;
        job.number = are_ranks ? i : 0;
        close(start[1]), close(end[1]);
        bool went_well = read(start[0], &byte, 1) == 0 &&
                         roster_join(&entries[i], folder, "test", job, NULL, &err) == 0;
        roster_sign(&entries[i], "/none");
        close(joined[1]);
        _exit(read(end[0], &byte, 1) != 0 || !went_well);
    }
    close(start[1]), close(joined[1]);
    ck_assert_int_eq(read(joined[0], &byte, 1), 0);
    close(end[1]);
    for (int status; wait(&status) > 0;)
        ck_assert_int_eq(status, 0);
    close(start[0]), close(joined[0]), close(end[0]);
}

START_TEST(processes_that_start_together_share_a_run_but_no_context)
{
    struct roster *entries = mmap(NULL, CROWD * sizeof *entries, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const char *folder = unit_path("crowd");
    uint64_t earlier = 0;
    mkdir(folder, 0700);
    for (int round = 0; round < ROUNDS; round++) {
        bool are_ranks = round % 4 >= 2;
        int firsts = 0;
        join_together(entries, folder, (struct rank){.job_size = are_ranks ? CROWD : 1}, are_ranks);
        ck_assert_uint_gt(entries->run.started, earlier);
        earlier = entries->run.started;
        for (int i = 0; i < CROWD; i++) {
            ck_assert(run_id_equal(entries[i].run, entries->run) && !entries[i].is_descendant);
            firsts += entries[i].context == 0;
            for (int j = 0; j < i && !are_ranks; j++)
                ck_assert_int_ne(entries[i].context, entries[j].context);
        }
        ck_assert_int_eq(firsts, are_ranks ? CROWD : 1);
    }
}
END_TEST

UNIT_SUITE("roster", an_identity_is_read_only_from_its_own_text,
           processes_that_start_together_share_a_run_but_no_context)
