#include "runtime/core/variables.h"

#include "base/clock.h"
#include "runtime/core/record.h"
#include "runtime/core/warn.h"
#include "runtime/plugin/load.h"

#include <errno.h>
#include <unistd.h>

static struct {
    const struct plugin *plugin;
    struct stand_in *stand_in;
    pid_t owner; /* the process that made the stand-in; 0 in its forked children */
    uint64_t loaded;
} self;

/* A child may come to its first marker, and end, before this process does. */
__attribute__((constructor)) static void note_loading(void)
{
    if (!self.loaded)
        self.loaded = clock_nanoseconds(CLOCK_REALTIME);
}

const struct plugin *variables_plugin(struct error *err)
{
    if (!self.plugin)
        self.plugin = plugin_load(PLUGIN_FILE, PLUGIN_SYMBOL, err);
    return self.plugin;
}

const char *variables_prepare(const struct environment *variables, struct error *err)
{
    note_loading();
    if (!variables_plugin(err) || !(self.stand_in = self.plugin->prepare_markers(
                                        variables->events, variables->threads,
                                        variables->result_file, self.loaded, warn_user, err)))
        return NULL;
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
    if (self.stand_in)
        self.plugin->deliver(self.stand_in, self.owner == getpid(), is_ending);
}
