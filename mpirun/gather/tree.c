#include "mpirun/gather/tree.h"

#include "base/array.h"
#include "base/output.h"
#include "base/text.h"
#include "perfctr/regions/folder.h"
#include "report/view/summarize.h"
#include "result/runfile.h"

#include <errno.h>
#include <string.h>

#define NODES "merged"

/* A line for each host, with the names of its folders. */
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
static void write_host(const struct tree *tree, const struct strlist *folders, FILE *out)
{
    bool is_visible = true;
    for (size_t i = 0; i < folders->count; i++)
        is_visible &= text_starts_with(folders->items[i], tree->folder) &&
                      folders->items[i][strlen(tree->folder)] == '/';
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
        write_host(tree, &tree->hosts.folders[i], output.stream);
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
    for (size_t room = 0; !failed && getline(&line, &room, in) > 0;) {
        SCOPED(strlist_clear) struct strlist names = {0};
        struct strlist *folders = ARRAY_APPEND(tree->hosts.folders, tree->hosts.count);
        failed = !folders || strlist_split(&names, line, "/\n") < 0;
        for (size_t i = 0; !failed && i < names.count; i++)
            failed = strlist_addf(folders, "%s/%s", tree->folder, names.items[i]) < 0;
    }
    free(line);
    fclose(in);
    tree->is_planted = true;
    return failed ? error_no_memory(err) : 0;
}

/* It leaves the host's ranks in the result. */
static int add_host(const struct tree *tree, size_t host, struct harvest *harvest,
                    struct error *err)
{
    struct result *result = harvest->summary.result;
    result_drop_ranks(result);
    if (!tree->hosts.folders[host].count)
        return error_set(err, "host %zu is out of sight", host);
    if (raw_read_host(result, &tree->hosts.folders[host], &harvest->damage, err) < 0)
        return -1;
    for (size_t i = 0; i < result->rank_count; i++)
        if (roll_add_rank(&harvest->roll, &result->ranks[i]) < 0)
            return error_no_memory(err);
    return summarize_ranks(&harvest->summary, tree->by_path, err);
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
        return add_host(tree, index, harvest, err);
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
    int status = result ? add_node(tree, level, index, &harvest, err) : error_no_memory(err);
    snprintf(path, sizeof path, NODE_FILE, tree->folder, level, index);
    if (status == 0)
        status = harvest_save(&harvest, path, err);
    snprintf(path, sizeof path, HOST_RUN_FILE, tree->folder, index);
    if (status == 0 && level == 0 && tree->saves && result->rank_count)
        status = runfile_save(result, path, err);
    harvest_clear(&harvest);
    result_free(result);
    return status;
}

int tree_harvest(const struct tree *tree, struct harvest *harvest, struct error *err)
{
    size_t top = 0;
    while (tree_width(tree, top) > 1)
        top++;
    int status = tree->hosts.count ? add_node(tree, top, 0, harvest, err) : 0;
    result_drop_ranks(harvest->summary.result);
    return status;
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
    SCOPED(strlist_clear) struct strlist named_already = {0};
    struct result *result = result_new();
    int status = result ? raw_read_host(result, &tree->hosts.folders[host], &named_already, err)
                        : error_no_memory(err);
    if (status == 0 && result->rank_count)
        runfile_write(result, out);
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
