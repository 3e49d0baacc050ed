/*
 * Usage: simulate FOLDER RANKS REGIONS [SLOW...]
 * Writes the raw files of a job that never ran: hosts of 2 x 64 cores, a rank on each core.
 * In region r, rank k has k + 1 calls, takes 1 + k / 8 seconds, and counts 1000003 (k + 1) + r + e
 * for event e. The last of the 8 events is the socket's, which counts 50. With SLOW ranks, the
 * times are 1 + k / 2^20 instead, and twice that in those.
 */
#include "base/array.h"
#include "mpirun/gather/folder.h"
#include "result/runfile.h"

#include <stdlib.h>

enum { CORES = 128, SOCKET_CORES = 64, SHARED_EVENT = 7 };

static const struct result_event EVENTS[] = {
    {"INSTRUCTIONS", "FIXC0"}, {"CYCLES", "FIXC1"},      {"REFERENCE_CYCLES", "FIXC2"},
    {"SCALAR", "PMC0"},        {"PACKED", "PMC1"},       {"LOADS", "PMC2"},
    {"STORES", "PMC3"},        {"ENERGY", "PWR0", true},
};

static const struct result_metric METRICS[] = {
    {"Runtime (RDTSC) [s]", "time"},
    {"Runtime unhalted [s]", "FIXC1*inverseClock"},
    {"Clock [MHz]", "1.0E-06*(FIXC1/FIXC2)/inverseClock"},
    {"CPI", "FIXC1/FIXC0"},
    {"DP [MFLOP/s]", "1.0E-06*(PMC0+4*PMC1)/time"},
    {"Load to store ratio", "PMC2/PMC3"},
    {"Energy [J]", "PWR0"},
    {"Power [W]", "PWR0/time"},
};

static struct error err;

static void require(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "simulate: %s\n", err.message);
        exit(EXIT_FAILURE);
    }
}

static void define(struct result *result, int regions)
{
    struct result_cpu cpus[CORES];
    for (int i = 0; i < CORES; i++) {
        int socket = i / SOCKET_CORES;
        cpus[i] = (struct result_cpu){i, i, socket, socket, socket, socket};
    }
    struct result_machine machine = {"Simulated", "Simulated", "generic", 2e9, 2, 2, cpus, CORES};
    struct result_group group = {"SIMULATED", EVENTS, ARRAY_LENGTH(EVENTS), METRICS,
                                 ARRAY_LENGTH(METRICS)};
    require(result_machine(result, &machine, &err) == 0 && result_group(result, &group, &err) == 0);
    for (int i = 0; i < regions; i++) {
        char name[32];
        snprintf(name, sizeof name, "region%d", i);
        require(result_region(result, &(struct result_region){name, REGION_MARKER}, &err) == i &&
                result_path(result, RESULT_NONE, i, &err) == i);
    }
}

static long double seconds_of(int number, char **slow)
{
    long double seconds = 1 + number / (*slow ? 0x1p20L : 8.0L);
    for (; *slow; slow++)
        seconds *= 1 + (strtol(*slow, NULL, 10) == number);
    return seconds;
}

static void add_rank(struct result *result, int number, int regions, long double seconds)
{
    char host[32];
    snprintf(host, sizeof host, "node%d", number / CORES);
    struct result_rank *rank = result_add_rank(result, number, host, 0, &err);
    require(rank);
    rank->exit_status = 0;
    struct result_place *place = result_add_place(rank, PLACE_THREAD, number % CORES, 0, &err);
    require(place);
    for (int region = 0; region < regions; region++) {
        struct result_row *row = result_add_row(result, place, region, 0, &err);
        require(row);
        row->calls = number + 1;
        row->values[ROW_TIME] = value_measured(seconds);
        for (int event = 0; event < SHARED_EVENT; event++)
            row->values[ROW_EVENTS + event] =
                value_measured(1000003.0L * (number + 1) + region + event);
        struct value *shared = &row->values[ROW_EVENTS + SHARED_EVENT];
        *shared = value_measured(50);
        shared->unit = number % CORES / SOCKET_CORES;
        if (number % SOCKET_CORES)
            shared->state = VALUE_ELSEWHERE;
    }
}

static void store(const struct result *result, const char *folder)
{
    const struct result_rank *rank = result->ranks;
    struct folder_slot slot = {rank->rank, rank->rank - rank->rank % CORES};
    char *data;
    size_t size;
    FILE *out = open_memstream(&data, &size);
    require(out);
    runfile_write(result, out);
    snprintf(slot.host, sizeof slot.host, "%s", result_string(result, rank->host));
    require(fclose(out) == 0 && folder_store(folder, &slot, data, size, &err) == 0);
    free(data);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return EXIT_FAILURE;
    int ranks = (int)strtol(argv[2], NULL, 10), regions = (int)strtol(argv[3], NULL, 10);
    /* A result for each host, since a rank's file names no other. */
    for (int first = 0; first < ranks; first += CORES) {
        struct result *result = result_new();
        require(result);
        result->expected_ranks = ranks;
        define(result, regions);
        for (int rank = first; rank < ranks && rank < first + CORES; rank++) {
            /* Each process measures the clock itself. */
            result->machines->clock_hz = 2e9 + rank % CORES;
            add_rank(result, rank, regions, seconds_of(rank, argv + 4));
            store(result, argv[1]);
            result_drop_ranks(result);
        }
        result_free(result);
    }
    return EXIT_SUCCESS;
}
