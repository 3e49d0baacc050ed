#include "mpirun/rank/probe.h"

#include "base/number.h"
#include "mpirun/rank/check.h"
#include "mpirun/rank/errand.h"
#include "mpirun/words.h"

#include <stdlib.h>
#include <string.h>

/*
 * An answer is MARK, then the fields below. Launchers keep a short line in one piece, but may put
 * a label before it, and a login script may write lines of its own.
 */
#define MARK "likwid-mpirun-probe:"
enum { RANK, STATUS, ROOM, WANTED, CPUS, HOST, TEXT, FIELD_COUNT };

enum { MOST_NOTES = 20 };

int probe_answer(const struct mpirun_request *request, FILE *out, struct error *err)
{
    struct rank_position position;
    if (role_enter(request, &position, err) < 0)
        return -1;
    struct layout layout = {0};
    struct strlist notes = {0}, text = {0};
    struct error refusal;
    struct topology *topology = layout_load_topology(&request->pattern, &refusal);
    int status =
        !topology || layout_make(&layout, &request->pattern, topology, &notes, &refusal) < 0
            ? EXIT_FAILURE
            : check_machine(request, topology, &layout, &refusal);
    words_add_encoded(&text, status ? refusal.message : layout.shortage.message);
    fprintf(out, MARK " %ld %d %zu %zu %zu %s %s\n", position.rank, status, layout.count,
            layout.wanted, topology ? topology->available_count : 0, position.host,
            text.count ? text.items[0] : "%");
    strlist_clear(&text);
    strlist_clear(&notes);
    layout_clear(&layout);
    topology_free(topology);
    return 0;
}

struct host_answers {
    const struct adapter *adapter;
    struct hosts *hosts;
    struct keyset *texts;
    struct strlist *notes;
    struct keyset names; /* as the hosts call themselves */
};

static size_t number(const struct strlist *fields, int field)
{
    return strtoul(fields->items[field], NULL, 10);
}

/* Returns 0, or the exit status of a refusal. */
static int take_answer(struct host_answers *answers, struct strlist *fields, struct error *err)
{
    struct hosts *hosts = answers->hosts;
    if (fields->count != FIELD_COUNT || number(fields, RANK) >= hosts->count)
        return 0;
    const char *name = fields->items[HOST];
    struct job_host *host = answers->adapter->host_variable ? hosts_find(hosts, name) : NULL;
    if (!host)
        host = &hosts->items[number(fields, RANK)];
    char *text = fields->items[TEXT];
    words_decode(text);
    if (number(fields, STATUS)) {
        error_format(err, 0, "on %s: %s", host->name, text);
        return (int)number(fields, STATUS);
    }
    size_t known = answers->names.count;
    long kept = keyset_add(answers->texts, text, strlen(text));
    if (kept < 0 || keyset_add(&answers->names, name, strlen(name)) < 0) {
        error_format(err, 0, "out of memory");
        return EXIT_FAILURE;
    }
    if (answers->names.count == known && answers->notes->count < MOST_NOTES)
        strlist_add_once(answers->notes,
                         "several listed hosts call themselves %s; if they are one "
                         "machine, their ranks share its CPUs",
                         name);
    host->room = (struct room){number(fields, ROOM), number(fields, WANTED), number(fields, CPUS),
                               keyset_key(answers->texts, kept)};
    return 0;
}

static int read_answers(struct host_answers *answers, FILE *output, struct error *err)
{
    char *line = NULL;
    size_t size = 0;
    int status = 0;
    while (!status && getline(&line, &size, output) > 0) {
        struct strlist fields = {0};
        line[strcspn(line, "\r\n")] = '\0';
        const char *answer = strstr(line, MARK);
        if (answer)
            strlist_split(&fields, answer + strlen(MARK), " ");
        else if (*line && answers->notes->count < MOST_NOTES)
            strlist_add_once(answers->notes, "while probing: %s", line);
        status = take_answer(answers, &fields, err);
        strlist_clear(&fields);
    }
    free(line);
    return status;
}

/* Hydra waits for ever for a host that is down. srun may rightly wait, in the queue. */
static int find_patience(const struct launcher *launcher, const struct hosts *hosts,
                         const char *given, long *seconds, struct error *err)
{
    *seconds = launcher->adapter == &SLURM_ADAPTER ? 0 : 60 + (long)hosts->count / 10;
    if (given && number_parse_integer(given, 0, INT_MAX, seconds, err) < 0)
        return error_context(err, PROBE_SECONDS_VARIABLE);
    return 0;
}

/* A launcher may give up on all hosts when one is down, so the first silent one need not be it. */
static int check_all_answered(const struct hosts *hosts, const struct launcher *launcher,
                              int launcher_status, long seconds, struct error *err)
{
    const char *first = NULL;
    size_t silent = 0;
    for (size_t i = 0; i < hosts->count; i++)
        if (!hosts->items[i].room.shortage && !silent++)
            first = hosts->items[i].name;
    if (!silent)
        return 0;
    char how[128];
    if (launcher_status == CAPTURE_TIMED_OUT)
        snprintf(how, sizeof how, " within %ld s (" PROBE_SECONDS_VARIABLE ")", seconds);
    else
        snprintf(how, sizeof how, ", which ended with status %d", launcher_status);
    if (silent == 1)
        error_format(err, 0, "%s did not answer when probed through %s%s; nothing was started",
                     first, launcher->path, how);
    else
        error_format(err, 0,
                     "%zu of %zu hosts, from %s on, did not answer when probed through %s%s; "
                     "nothing was started",
                     silent, hosts->count, first, launcher->path, how);
    return EXIT_FAILURE;
}

int probe_hosts(const struct launcher *launcher, const struct mpirun_request *request,
                struct hosts *hosts, struct keyset *texts, struct strlist *notes, struct error *err)
{
    struct child child;
    long seconds;
    if (find_patience(launcher, hosts, request->environment.probe_seconds, &seconds, err) < 0)
        return EXIT_FAILURE;
    for (size_t i = 0; i < hosts->count; i++)
        hosts->items[i].ranks = 1;
    FILE *output =
        errand_run(launcher, request, &(struct role){ROLE_PROBE}, hosts, seconds, &child, err);
    if (!output)
        return EXIT_FAILURE;
    struct host_answers answers = {launcher->adapter, hosts, texts, notes};
    int status = read_answers(&answers, output, err);
    keyset_clear(&answers.names);
    fclose(output);
    if (child.interrupted_by) {
        error_format(err, 0, "interrupted before the job started");
        return LAUNCH_SIGNAL_BASE + child.interrupted_by;
    }
    return status ? status : check_all_answered(hosts, launcher, child.status, seconds, err);
}
