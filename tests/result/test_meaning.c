#include "base/array.h"
#include "result/result.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

START_TEST(a_name_gives_the_direction_if_nothing_is_stated)
{
    ck_assert(meaning_of_metric("Used cycles ratio [%]", NULL).direction == MORE_IS_BETTER);
    ck_assert(meaning_of_metric("Unused cycles ratio [%]", NULL).direction == LESS_IS_BETTER);
    ck_assert(meaning_of_metric("Load to store ratio", "").direction == NEITHER_IS_BETTER);
    ck_assert(meaning_of_metric("Widgets", NULL).direction == LESS_IS_BETTER);
    ck_assert(meaning_of_event("cycles") == ROLE_CYCLES);
    ck_assert(meaning_of_event("IPC") == ROLE_NONE);
}
END_TEST

START_TEST(stated_words_replace_all_that_the_name_suggests)
{
    struct meaning meaning = meaning_of_metric("Memory read bandwidth [MBytes/s]", "less");
    ck_assert(meaning.direction == LESS_IS_BETTER && !meaning.role && !meaning.subject);
    ck_assert_str_eq(meaning.unit, "MBytes/s");
    meaning = meaning_of_metric("Durchsatz", "OUT\tl3 [GiB / s] Bandwidth more");
    ck_assert(meaning.direction == MORE_IS_BETTER && meaning.role == ROLE_BANDWIDTH);
    ck_assert(meaning.subject == OF_L3 && meaning.flow == FLOW_OUT);
    ck_assert_str_eq(meaning.unit, "GiB / s");
    ck_assert(meaning_scale(&meaning) == 1 << 30);
}
END_TEST

START_TEST(the_words_follow_the_enumerations)
{
    struct meaning meaning = meaning_of_metric("", "neither utilisation backend accesses BF16 512");
    const uint8_t last[] = {NEITHER_IS_BETTER, ROLE_UTILISATION, OF_BACK_END,
                            FLOW_ACCESSES,     PRECISION_BF16,   VECTORS_FROM_512};
    ck_assert_mem_eq(meaning.aspects, last, sizeof last);
}
END_TEST

START_TEST(any_words_are_refused_or_can_be_spelled_again)
{
    static const char *const parts[] = {"more", "L2", "flops", "in", " ", " ", "\t", "[", "]", "%"};
    unsigned seed = 1;
    for (int round = 0; round < 5000; round++) {
        char words[64] = "", *end = words;
        for (int count = rand_r(&seed) % 9; count > 0; count--)
            end = stpcpy(end, parts[rand_r(&seed) % ARRAY_LENGTH(parts)]);
        struct meaning meaning = {0}, again = {0};
        struct error err;
        if (meaning_parse(&meaning, words, &err) < 0)
            continue;
        for (enum meaning_aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
            meaning_parse(&again, meaning_word(&meaning, aspect), &err);
        ck_assert_mem_eq(meaning.aspects, again.aspects, ASPECT_COUNT);
    }
}
END_TEST

START_TEST(a_region_gets_its_role_when_it_is_defined)
{
    static const struct result_region regions[] = {
        {"solve", REGION_FUNCTION, .role = REGION_OWN},
        {"MPIX", REGION_MARKER, .role = REGION_OWN},
        {"MPI_Send()", REGION_FUNCTION, .role = REGION_MPI_CALL},
        {"MPI_Pack_halo()", REGION_FUNCTION, .label = "TAU_DEFAULT", .role = REGION_OWN},
        {"MPI_Wait_halo", REGION_FUNCTION, .label = "TAU_COMPILER", .role = REGION_OWN},
        {"MPI_phase", REGION_MARKER, .role = REGION_OWN},
        {"MPI_Recv()", REGION_FUNCTION, .label = "TAU_USER | MPI", .role = REGION_MPI_CALL},
        {"MPIR_Wait", REGION_SAMPLE, "wait.c", .label = "MPI", .role = REGION_MPI_CALL},
        {"[SAMPLE] ompi_wait", REGION_SAMPLE, "/lib/libmpi.so.40.3", .role = REGION_MPI_CALL},
        {"MPI_Wait_halo", REGION_SAMPLE, "halo.c", .label = "TAU_SAMPLE", .role = REGION_OWN},
        {"MPIManager::pack", REGION_SAMPLE, "/bin/app", .role = REGION_OWN},
        {"MPI_Waitall()", REGION_FUNCTION, .label = "MPI", .role = REGION_MPI_WAIT},
        {"OpenMP_Implicit_Task solve", REGION_FUNCTION, .role = REGION_OPENMP_SHARE},
        {"OpenMP_Task solve", REGION_FUNCTION, .role = REGION_OWN},
        {"OpenMP_Sync_Region_Barrier solve", REGION_FUNCTION, .role = REGION_OPENMP_WAIT},
        {"OpenMP_Thread_Type_ompt_thread_worker", REGION_FUNCTION, .role = REGION_OPENMP_IDLE},
        {".TAU application", REGION_FUNCTION, .role = REGION_OURS},
        {"[CONTEXT] solve", REGION_SAMPLE, .role = REGION_CONTEXT}};
    struct result *result = result_new();
    struct error err;
    for (size_t i = 0; i < ARRAY_LENGTH(regions); i++) {
        struct result_region region = regions[i];
        region.role = REGION_OWN;
        ck_assert_int_eq(result_region(result, &region, &err), i);
        ck_assert_msg(result->regions[i].role == regions[i].role, "%s", region.name);
    }
    result_free(result);
}
END_TEST

START_TEST(a_region_that_is_no_routine_is_a_placeholder)
{
    static const struct result_region regions[] = {
        {"main", REGION_FUNCTION, .placeholder = PLACEHOLDER_NONE},
        {"UNRESOLVED cells", REGION_MARKER, .placeholder = PLACEHOLDER_NONE},
        {"taupreload_main", REGION_FUNCTION, .placeholder = PLACEHOLDER_THREAD},
        {"[PTHREAD] work", REGION_FUNCTION, .placeholder = PLACEHOLDER_THREAD},
        {"[SAMPLE] UNRESOLVED /bin/app", REGION_SAMPLE, .placeholder = PLACEHOLDER_UNNAMED},
        {"[UNWIND] [stack cut]", REGION_SAMPLE, .placeholder = PLACEHOLDER_CUT},
        {"[measuring]", REGION_SAMPLE, .placeholder = PLACEHOLDER_MEASURING}};
    struct result *result = result_new();
    struct error err;
    for (size_t i = 0; i < ARRAY_LENGTH(regions); i++) {
        struct result_region region = {regions[i].name, regions[i].kind};
        ck_assert_int_eq(result_region(result, &region, &err), i);
        ck_assert_msg(result->regions[i].placeholder == regions[i].placeholder, "%s", region.name);
    }
    result_free(result);
}
END_TEST

UNIT_SUITE("meaning", a_region_that_is_no_routine_is_a_placeholder,
           a_region_gets_its_role_when_it_is_defined,
           a_name_gives_the_direction_if_nothing_is_stated,
           stated_words_replace_all_that_the_name_suggests, the_words_follow_the_enumerations,
           any_words_are_refused_or_can_be_spelled_again)
