#include "mpirun/gather/tree.h"

#include "base/array.h"
#include "base/output.h"
#include "base/text.h"
#include "mpirun/gather/folder.h"
#include "perfctr/regions/folder.h"
#include "report/view/summarize.h"
#include "result/runfile.h"

#include <errno.h>
#include <string.h>

#define NODES "merged"

/* A line for each host and repeat, with the names of its folders. */
#define HOST_LIST "%s/" NODES "/hosts"
#define NODE_FILE "%s/" NODES "/%zu-%zu"
#define HOST_RUN_FILE "%s/" NODES "/%zu.run"

size_t tree_width(const struct tree *tree, size_t level)
{
    size_t width = tree->hosts.count;
    for (; level && width > 1; level--)
        width = (width + tree->fan_in - 1) / tree->fan_in;
    return width;
}

/* A host that has something in a spare gets an empty line, since only this machine sees that. */
static void write_host(const struct tree *tree, size_t host, int repeat, FILE *out)
{
    const struct strlist *folders = raw_folders(&tree->hosts, host, repeat);
    char store[PATH_MAX];
    folder_of_repeat(store, tree->folder, repeat);
    bool is_visible = true;
    for (size_t i = 0; i < folders->count; i++)
        is_visible &=
            text_starts_with(folders->items[i], store) && folders->items[i][strlen(store)] == '/';
    for (size_t i = 0; is_visible && i < folders->count; i++)
        fprintf(out, "/%s", basename(folders->items[i]));
    putc('\n', out);
}

int tree_plant(struct tree *tree, struct error *err)
{
    char path[PATH_MAX];
    struct output output;
    tree->is_planted = true;
    snprintf(path, sizeof path, "%s/" NODES, tree->folder);
    if (output_make_folder(path, err) < 0)
        return -1;
    snprintf(path, sizeof path, HOST_LIST, tree->folder);
    if (output_open(&output, path, err) < 0)
        return -1;
    for (size_t i = 0; i < tree->hosts.count; i++)
        for (int repeat = 0; repeat < tree->hosts.repeats; repeat++)
            write_host(tree, i, repeat, output.stream);
    return output_commit(&output, err);
}

static int read_hosts(struct tree *tree, struct error *err)
{
    char path[PATH_MAX], *line = NULL;
    snprintf(path, sizeof path, HOST_LIST, tree->folder);
    FILE *in = fopen(path, "re");
    if (!in)
        return error_system(err, errno, "cannot read %s", path);
    bool failed = false;
    size_t repeats = (size_t)(tree->hosts.repeats = folder_count_repeats(tree->folder));
    for (size_t room = 0, number = 0; !failed && getline(&line, &room, in) > 0; number++) {
        SCOPED(strlist_clear) struct strlist names = {0};
        size_t host = number / repeats, repeat = number % repeats;
        struct strlist *folders = raw_find_host(&tree->hosts, &host, sizeof host);
        folder_of_repeat(path, tree->folder, (int)repeat);
        failed = !folders || strlist_split(&names, line, "/\n") < 0;
        for (size_t i = 0; !failed && i < names.count; i++)
            failed = strlist_addf(&folders[repeat], "%s/%s", path, names.items[i]) < 0;
    }
    free(line);
    fclose(in);
    tree->is_planted = tree->is_remote = true;
    return failed ? error_no_memory(err) : 0;
}

/* Where a host's ranks go. */
struct host_reading {
    struct harvest *harvest;
    struct sections *sections; /* NULL if they are only to be saved */
    FILE *saved;               /* may be NULL */
    struct runfile_writer writer;
};

static int add_rank(struct host_reading *reading, struct result_rank *rank, bool is_unfinished,
                    struct error *err)
{
    struct roll *roll = harvest_roll(reading->harvest, (size_t)rank->repeat);
    if (!roll || roll_add_rank(roll, rank) < 0)
        return error_no_memory(err);
    rank->is_unfinished |= is_unfinished;
    if (reading->saved && !reading->writer.result)
        runfile_begin(&reading->writer, reading->harvest->summary.result, reading->saved);
    if (reading->saved)
        runfile_write_rank(&reading->writer, rank);
    return reading->sections ? sections_add_rank(reading->sections, rank, err) : 0;
}

static int read_host(const struct tree *tree, size_t host, struct host_reading reading,
                     struct error *err)
{
    struct result *result = reading.harvest->summary.result;
    int status = 0;
    for (int repeat = 0; status == 0 && repeat < tree->hosts.repeats; repeat++) {
        const struct strlist *folders = raw_folders(&tree->hosts, host, repeat);
        bool is_unfinished = tree->lacks_repeats && repeat == tree->hosts.repeats - 1;
        if (tree->is_remote && !folders->count)
            return error_set(err, "host %zu is out of sight", host);
        status = raw_read_host(result, folders, &reading.harvest->damage, err);
        for (size_t i = 0; status == 0 && i < result->rank_count; i++) {
            result->ranks[i].repeat = repeat;
            status = add_rank(&reading, &result->ranks[i], is_unfinished, err);
        }
        result_drop_ranks(result);
    }
    if (reading.writer.result)
        runfile_end(&reading.writer);
    return status;
}

static int add_host(const struct tree *tree, size_t host, struct harvest *harvest, FILE *saved,
                    struct error *err)
{
    SCOPED(sections_clear) struct sections sections = {harvest->summary.result, tree->by_path};
    if (read_host(tree, host, (struct host_reading){harvest, &sections, saved}, err) < 0)
        return -1;
    return summarize_sections(&harvest->summary, &sections, err);
}

static int add_and_save_host(const struct tree *tree, size_t host, struct harvest *harvest,
                             struct error *err)
{
    char path[PATH_MAX];
    struct output output;
    snprintf(path, sizeof path, HOST_RUN_FILE, tree->folder, host);
    if (output_open(&output, path, err) < 0)
        return -1;
    if (add_host(tree, host, harvest, output.stream, err) == 0)
        return output_commit(&output, err);
    output_discard(&output);
    return -1;
}

static int add_node(const struct tree *tree, size_t level, size_t index, struct harvest *harvest,
                    struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, NODE_FILE, tree->folder, level, index);
    int found = tree->is_planted ? harvest_merge_file(harvest, path, err) : 0;
    if (found)
        return found < 0 ? -1 : 0;
    if (level == 0)
        return add_host(tree, index, harvest, NULL, err);
    for (size_t child = index * tree->fan_in;
         child < (index + 1) * tree->fan_in && child < tree_width(tree, level - 1); child++)
        if (add_node(tree, level - 1, child, harvest, err) < 0)
            return -1;
    return 0;
}

int tree_grow(struct tree *tree, size_t level, size_t index, struct error *err)
{
    char path[PATH_MAX];
    if (read_hosts(tree, err) < 0)
        return -1;
    if (index >= tree_width(tree, level))
        return 0;
    struct result *result = result_new();
    struct harvest harvest = {{result}};
    int status = !result                     ? error_no_memory(err)
                 : level == 0 && tree->saves ? add_and_save_host(tree, index, &harvest, err)
                                             : add_node(tree, level, index, &harvest, err);
    snprintf(path, sizeof path, NODE_FILE, tree->folder, level, index);
    if (status == 0)
        status = harvest_save(&harvest, path, err);
    harvest_clear(&harvest);
    result_free(result);
    return status;
}

int tree_harvest(const struct tree *tree, struct harvest *harvest, struct error *err)
{
    size_t top = 0;
    while (tree_width(tree, top) > 1)
        top++;
    return tree->hosts.count ? add_node(tree, top, 0, harvest, err) : 0;
}

static int copy(FILE *in, const char *path, FILE *out, struct error *err)
{
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, in)) > 0;)
        fwrite(block, 1, size, out);
    int status = ferror(in) ? error_system(err, errno, "cannot read %s", path) : 0;
    fclose(in);
    return status;
}

static int write_run_file(const struct tree *tree, size_t host, FILE *out, struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, HOST_RUN_FILE, tree->folder, host);
    FILE *in = tree->is_planted ? fopen(path, "re") : NULL;
    if (in)
        return copy(in, path, out, err);
    struct result *result = result_new();
    struct harvest told_already = {{result}};
    int status =
        result ? read_host(tree, host, (struct host_reading){&told_already, .saved = out}, err)
               : error_no_memory(err);
    harvest_clear(&told_already);
    result_free(result);
    return status;
}

int tree_write_run_files(const struct tree *tree, FILE *out, struct error *err)
{
    for (size_t host = 0; host < tree->hosts.count && !ferror(out); host++)
        if (write_run_file(tree, host, out, err) < 0)
            return -1;
    return 0;
}

void tree_uproot(struct tree *tree)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" NODES, tree->folder);
    if (tree->is_planted)
        records_folder_remove(path);
    tree->is_planted = false;
}

void tree_clear(struct tree *tree)
{
    raw_hosts_clear(&tree->hosts);
}
