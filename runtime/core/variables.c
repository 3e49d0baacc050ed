#include "runtime/core/variables.h"

#include "base/clock.h"
#include "base/environ.h"
#include "runtime/core/arena.h"
#include "runtime/core/record.h"
#include "runtime/core/warn.h"
#include "runtime/plugin/load.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const struct plugin *plugin;
    struct stand_in *stand_in;
    pid_t owner; /* the process that made the stand-in; 0 in its forked children */
    uint64_t loaded;
    const struct environment *_Atomic given;
    struct arena arena;
    bool is_closed, is_read; /* since the last INIT */
} self;

/* When the ancestor was loaded; 0 if it has ended, since what it left behind starts its own runs.
 */
static uint64_t ancestor_loaded(const char *text)
{
    char *rest;
    pid_t ancestor = (pid_t)strtol(text, &rest, 10);
    return ancestor > 0 && *rest == '-' && kill(ancestor, 0) == 0 ? strtoull(rest + 1, NULL, 10)
                                                                  : 0;
}

/* Children may come to their first markers, and end, before this process does. */
__attribute__((constructor)) static void note_loading(void)
{
    static char setting[sizeof LOADED_VARIABLE "=2147483647-18446744073709551615"];
    if (self.loaded)
        return;
    int saved = errno;
    struct environment found = environment_read();
    self.loaded = found.first_loaded ? ancestor_loaded(found.first_loaded) : 0;
    if (!self.loaded)
        self.loaded = clock_nanoseconds(CLOCK_REALTIME);
    if (found.result_file && !found.records && !found.first_loaded) {
        snprintf(setting, sizeof setting, LOADED_VARIABLE "=%u-%" PRIu64, (unsigned)getpid(),
                 self.loaded);
        environ_extend(setting);
    }
    errno = saved;
}

const struct plugin *variables_plugin(struct error *err)
{
    if (!self.plugin)
        self.plugin = plugin_load(PLUGIN_FILE, PLUGIN_SYMBOL, err);
    return self.plugin;
}

static const char *copy_text(const char *text)
{
    char *copy = arena_allocate(&self.arena, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static const struct environment *copy_variables(const struct environment *variables)
{
    struct environment *copy = arena_allocate(&self.arena, sizeof *copy);
    return copy && (copy->events = copy_text(variables->events)) &&
                   (copy->threads = copy_text(variables->threads)) &&
                   (copy->result_file = copy_text(variables->result_file))
               ? copy
               : NULL;
}

const char *variables_prepare(const struct environment *variables, unsigned round,
                              struct error *err)
{
    note_loading();
    const struct environment *given = copy_variables(variables);
    if (!given) {
        error_format(err, ENOMEM, "out of memory");
        return NULL;
    }
    if (!variables_plugin(err) || !(self.stand_in = self.plugin->prepare_markers(
                                        given->events, given->threads, given->result_file,
                                        self.loaded, round, warn_user, err)))
        return NULL;
    self.given = given;
    self.owner = getpid();
    return self.plugin->folder(self.stand_in);
}

void variables_sign(void)
{
    self.plugin->sign(self.stand_in, record_path());
}

void variables_disown(void)
{
    self.owner = 0;
}

int variables_export(struct marker_export request)
{
    struct error err;
    request.cpus = environment_read().threads;
    request.stand_in = self.owner == getpid() ? self.stand_in : NULL;
    request.record = record_path();
    if (variables_plugin(&err) && self.plugin->export_markers(&request, &err) == 0)
        return 0;
    warn_user("%s", err.message);
    return err.code ? -err.code : -EFAULT;
}

void variables_deliver(bool is_ending)
{
    if (!self.stand_in)
        return;
    self.plugin->deliver(self.stand_in, self.owner == getpid(), is_ending);
    self.is_closed = !is_ending;
}

static bool have_changed(void)
{
    struct environment now = environment_read();
    return now.result_file && (strcmp(now.events, self.given->events) != 0 ||
                               strcmp(now.threads, self.given->threads) != 0 ||
                               strcmp(now.result_file, self.given->result_file) != 0);
}

bool variables_reopen(void)
{
    bool is_over = self.is_closed && (self.is_read || have_changed() ||
                                      access(self.plugin->result_file(self.stand_in), F_OK) < 0);
    self.is_closed = self.is_read = false;
    return is_over;
}

void variables_note_reading(const char *path)
{
    struct stat given, own;
    if (self.is_closed && stat(path, &given) == 0 &&
        stat(self.plugin->result_file(self.stand_in), &own) == 0)
        self.is_read |= given.st_dev == own.st_dev && given.st_ino == own.st_ino;
}

void variables_forget(void)
{
    self.plugin->retire(self.stand_in);
    self.stand_in = NULL;
    self.given = NULL;
}

const struct environment *variables_of_round(void)
{
    return self.given;
}
