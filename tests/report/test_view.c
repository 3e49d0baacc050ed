#include "report/destination.h"
#include "report/timeline.h"
#include "tests/result/sample.h"
#include "tests/support/unit.h"

#include <cJSON.h>
#include <string.h>

static struct error err;
static char text[1 << 16], notes_text[1024];

/* Leaves the output in `text` and the notes in `notes_text`, and frees the result. */
static void show(struct result *result, struct view_options options)
{
    struct strlist notes = {0};
    FILE *out = fmemopen(text, sizeof text, "w");
    ck_assert_int_eq(view_write(result, &options, out, &notes, &err), 0);
    fclose(out);
    snprintf(notes_text, sizeof notes_text, "%s", notes.count ? notes.items[0] : "");
    strlist_clear(&notes);
    result_free(result);
}

#define ASSERT_SHOWN(part) ck_assert_msg(strstr(text, part), "no %s in\n%.3000s", part, text)

/* The numbers of the example in LIKWID's documented layout. */
static struct result *two_cpus(const char *region)
{
    struct result *result = sample_result();
    sample_row(result, sample_place(result, 0, 0), region, 1, 2, 4000, 90, 2000);
    sample_row(result, sample_place(result, 0, 1), region, 5, 2, 1000, -1, 750);
    return result;
}

START_TEST(text_has_likwids_layout)
{
    show(two_cpus(NULL), (struct view_options){VIEW_TEXT});
    ASSERT_SHOWN("Group 1: DEMO\n"
                 "+-----------------------+---------+------------+------------+\n"
                 "|         Event         | Counter | HWThread 0 | HWThread 1 |\n"
                 "+-----------------------+---------+------------+------------+\n"
                 "|   INSTR_RETIRED_ANY   |  FIXC0  |       4000 |       1000 |\n"
                 "|      CAS_COUNT_RD     | MBOX0C0 |         90 |          0 |\n"
                 "| CPU_CLK_UNHALTED_CORE |  FIXC1  |       2000 |        750 |\n"
                 "+-----------------------+---------+------------+------------+\n\n");
    ASSERT_SHOWN("|      CAS_COUNT_RD STAT     | MBOX0C0 |   90 |   90 |   90 |   90 |\n");
}
END_TEST

START_TEST(csv_has_likwids_records)
{
    show(two_cpus(NULL), (struct view_options){VIEW_CSV});
    ASSERT_SHOWN("STRUCT,Info,3,,,\nCPU name:,Example CPU,,,,\nCPU type:,Example processor,,,,\n"
                 "CPU clock:,2.40 GHz,,,,\nTABLE,Group 1 Raw,DEMO,3,,\n"
                 "Event,Counter,HWThread 0,HWThread 1,,\nINSTR_RETIRED_ANY,FIXC0,4000,1000,,\n");
    ASSERT_SHOWN("TABLE,Group 1 Metric STAT,DEMO,3,,\nMetric,Sum,Min,Max,Avg,\n"
                 "CPI STAT,1.2500,0.5000,0.7500,0.6250,\n");
    show(two_cpus("x,y"), (struct view_options){VIEW_CSV});
    ASSERT_SHOWN("TABLE,\"Region x,y\",Group 1 Raw,DEMO,3,\nRegion Info,HWThread 0,HWThread 1,,,\n"
                 "RDTSC Runtime [s],2.000000,2.000000,,,\ncall count,1,5,,,\nEvent,Counter,");
}
END_TEST

START_TEST(what_was_not_measured_is_no_number)
{
    struct result *result = sample_result();
    struct result_place *place = sample_place(result, 0, RESULT_NONE);
    sample_row(result, place, "done", 1, 2, NAN, 8, 10)->values[3].coverage = 0.25F;
    sample_row(result, place, "open", 0, 0, 0, 0, 0)->flags = ROW_OPEN;
    sample_row(result, place, "unused", 0, 0, 0, 0, 0);
    show(result, (struct view_options){VIEW_CSV, .statistics = true});
    ASSERT_SHOWN("Event,Counter,Thread 0,,,\nINSTR_RETIRED_ANY,FIXC0,-,");
    ASSERT_SHOWN("CPI STAT,-,-,-,-,");
    ASSERT_SHOWN("CPU_CLK_UNHALTED_CORE coverage [%],FIXC1,25.0,");
    ASSERT_SHOWN("RDTSC Runtime [s],-,,,,\ncall count,0,,,,\nstill open,yes,");
    ck_assert_ptr_null(strstr(text, "unused"));
    ck_assert_ptr_nonnull(strstr(notes_text, "region 'open': still open"));
}
END_TEST

START_TEST(threads_of_one_cpu_share_its_column)
{
    struct result *result = two_cpus("a");
    sample_row(result, sample_place(result, 0, 0), "a", 2, 1, 500, -1, 100);
    show(result, (struct view_options){VIEW_CSV});
    ASSERT_SHOWN("call count,3,5,");
    ASSERT_SHOWN("INSTR_RETIRED_ANY,FIXC0,4500,1000,,\nCAS_COUNT_RD,MBOX0C0,90,0,");
}
END_TEST

static struct result *four_ranks(void)
{
    static const double times[] = {1, 1, 4, 2};
    struct result *result = sample_result();
    result->expected_ranks = 4;
    for (int rank = 0; rank < 4; rank++)
        sample_row(result, sample_place(result, rank, rank), "a", 2, times[rank], 100,
                   rank ? -1 : 10, 100 * times[rank]);
    return result;
}

START_TEST(ranks_have_percentiles_and_a_balance)
{
    show(four_ranks(), (struct view_options){VIEW_CSV});
    ASSERT_SHOWN("TABLE,Region a,Group 1 Raw,DEMO,4,,,\n"
                 "Event,Counter,node:0:0,node:1:1,node:2:2,node:3:3,,\nRegion calls,CTR,2,2,2,2,");
    ASSERT_SHOWN("%ile 25,%ile 50,%ile 75\nCPI STAT,8,1,4,2,1,1,2\n");
    ASSERT_SHOWN("Intensity,10,10,10,10,");
    ASSERT_SHOWN("Imbalance (max/mean runtime),2,,,,,,\nSlowest rank,2,");
    show(four_ranks(), (struct view_options){VIEW_TEXT, .widest = 3});
    ASSERT_SHOWN("Region: a\nGroup: 1\n");
    ck_assert_ptr_null(strstr(text, "node:0:0"));
    ck_assert_ptr_nonnull(strstr(notes_text, "statistics only"));
}
END_TEST

START_TEST(repeats_give_a_mean_and_a_spread)
{
    struct result *result = sample_result();
    for (int repeat = 0; repeat < 3; repeat++) {
        struct result_rank *rank = result_add_rank(result, 0, "node", 0, &err);
        rank->repeat = repeat;
        sample_row(result, sample_place(result, 0, 0), NULL, 1, 1, 90 + 10 * repeat, 1, 1);
    }
    show(result, (struct view_options){VIEW_CSV});
    ASSERT_SHOWN("Event,Counter,HWThread 0\nINSTR_RETIRED_ANY,FIXC0,100\n");
    ASSERT_SHOWN("INSTR_RETIRED_ANY RUNS,100,10,10,90,110\n");
}
END_TEST

START_TEST(a_tree_shows_children_under_their_parent)
{
    struct result *result = sample_result();
    struct result_place *place = sample_place(result, 0, 0);
    sample_row(result, place, "a", 1, 5, 50, 5, 100);
    sample_row(result, place, "b", 1, 1, 10, 1, 10);
    sample_row(result, place, "a/b", 2, 3, 40, 3, 60);
    show(result, (struct view_options){VIEW_CSV, .tree = true});
    ASSERT_SHOWN("a,1,5,50,5,100\na => b,2,3,40,3,60\nb,1,1,10,1,10\n");
    ASSERT_SHOWN("a,1,2,10,2,40\n");
    ASSERT_SHOWN("Region,CPI,Reads [1/s],Intensity,\na,4,1,5,\n");
}
END_TEST

START_TEST(json_and_xml_keep_regions_and_gaps)
{
    struct result *result = two_cpus("f<\"T\">");
    result->ranks[0].places[1].rows[0].values[1] = value_absent(0);
    show(result, (struct view_options){VIEW_JSON});
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true), *item = root;
    const char *keys[] = {"DEMO", "f<\"T\">", "Metric", "CPI", "Values"};
    for (size_t i = 0; i < 5; i++)
        item = cJSON_GetObjectItem(item, keys[i]);
    ck_assert_double_eq(cJSON_GetNumberValue(cJSON_GetArrayItem(item, 0)), 0.5);
    ck_assert(cJSON_IsNull(cJSON_GetArrayItem(item, 1)));
    cJSON_Delete(root);
    show(two_cpus("f<T>"), (struct view_options){VIEW_XML});
    ASSERT_SHOWN("<name>f&lt;T&gt;</name>");
    ASSERT_SHOWN("<name>Reads</name>\n        <unit>1/s</unit>\n        <hwthread0>45</hwthread0>");
}
END_TEST

START_TEST(a_timeline_has_each_metric_for_every_cpu)
{
    struct result *result = two_cpus(NULL);
    struct result_rank *rank = result->ranks;
    struct result_interval *interval = result_add_interval(result, rank, 0, 0.5, &err);
    for (size_t i = 0; i < 2; i++)
        memcpy(&interval->values[4 * i], rank->places[i].rows[0].values, 4 * sizeof(struct value));
    interval->values[5] = value_absent(0);
    FILE *out = fmemopen(text, sizeof text, "w");
    timeline_write_header(result, rank, out);
    ck_assert_int_eq(timeline_write_interval(result, rank, interval, ' ', out, &err), 0);
    fclose(out);
    ck_assert_str_eq(text,
                     "# HWThreads: 0|1\n"
                     "# GID|MetricsCount|CpuCount|Total runtime [s]|CPI|Reads [1/s]|Intensity\n"
                     "1 3 2 0.5 0.5 - 45.0 0.0 44.444444444444 -\n");
    result_free(result);
}
END_TEST

START_TEST(results_that_cannot_be_written_go_to_the_fallback)
{
    struct result *result = two_cpus(NULL);
    struct destination destination = {.output = "/dev/full"};
    struct strlist notes = {0};
    FILE *fallback = fmemopen(text, sizeof text, "w");
    ck_assert_int_eq(destination_prepare(&destination, &notes, &err), 0);
    ck_assert_int_eq(destination_deliver(&destination, result, stdout, fallback, &notes, &err), -1);
    fclose(fallback);
    ASSERT_SHOWN("INSTR_RETIRED_ANY,FIXC0,4000,1000");
    ck_assert_ptr_nonnull(strstr(err.message, "No space left"));
    destination_clear(&destination);
    strlist_clear(&notes);
    result_free(result);
}
END_TEST

START_TEST(a_total_that_lacks_a_threads_exclusive_values_is_absent)
{
    struct result *result = sample_result();
    for (int cpu = 0; cpu < 2; cpu++) {
        struct result_place *place = sample_place(result, 0, cpu);
        sample_row(result, place, "outer", 1, 4, 40, 40, 40);
        sample_row(result, place, "outer/inner", 1, 3, 30, 30, 30)->flags =
            cpu ? ROW_OVERLAPPED : 0;
    }
    show(result, (struct view_options){VIEW_CSV, .tree = true});
    ASSERT_SHOWN("outer,2,4,80,80,80\n");
    ASSERT_SHOWN("outer,2,-,-,-,-\n");
}
END_TEST

UNIT_SUITE("view", a_total_that_lacks_a_threads_exclusive_values_is_absent, text_has_likwids_layout,
           csv_has_likwids_records, what_was_not_measured_is_no_number,
           threads_of_one_cpu_share_its_column, ranks_have_percentiles_and_a_balance,
           repeats_give_a_mean_and_a_spread, a_tree_shows_children_under_their_parent,
           json_and_xml_keep_regions_and_gaps, a_timeline_has_each_metric_for_every_cpu,
           results_that_cannot_be_written_go_to_the_fallback)
