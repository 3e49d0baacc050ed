#include "findings/loops.h"

#include "base/keyed.h"

#include <cJSON.h>
#include <stdio.h>

struct version {
    const char *texts[LOOP_TEXT_COUNT];
    double numbers[LOOP_NUMBER_COUNT];
};

/* Fields after the known ones are left for later formats. */
static bool read_version(const cJSON *list, struct version *version)
{
    const cJSON *field = cJSON_IsArray(list) ? list->child : NULL;
    for (size_t i = 0; i < LOOP_TEXT_COUNT; i++, field = field->next)
        if (!field || !(version->texts[i] = cJSON_GetStringValue(field)))
            return false;
    for (size_t i = 0; i < LOOP_NUMBER_COUNT; i++, field = field ? field->next : NULL) {
        double highest = i == LOOP_AMOUNT ? 1e30 : i == LOOP_VECTOR_SHARE ? 1 : INT32_MAX;
        bool is_absent =
            field ? cJSON_IsNull(field) && i >= LOOP_VECTOR_SHARE : i >= LOOP_ARRAY_ACCESSES;
        if (!is_absent && !(field && cJSON_IsNumber(field) && field->valuedouble >= 0 &&
                            field->valuedouble <= highest))
            return false;
        version->numbers[i] = is_absent ? NAN : field->valuedouble;
    }
    return true;
}

static bool is_sound(const cJSON *list, double total)
{
    const double rounding = 1.0001;
    double sum = 0;
    if (!cJSON_IsArray(list) || !(total > 0 && isfinite(total)))
        return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        struct version version;
        if (!read_version(item, &version))
            return false;
        sum += version.numbers[LOOP_AMOUNT];
    }
    return sum <= total * rounding;
}

static bool add_version(struct hot_loops *loops, const struct version *version)
{
    const char *const *texts = version->texts;
    const double *numbers = version->numbers;
    const long key[] = {keyset_add(&loops->texts, texts[LOOP_ROUTINE], strlen(texts[LOOP_ROUTINE])),
                        keyset_add(&loops->texts, texts[LOOP_FILE], strlen(texts[LOOP_FILE])),
                        (long)numbers[LOOP_LINE], (long)numbers[LOOP_OFFSET]};
    struct hot_loop *loop = key[0] < 0 || key[1] < 0
                                ? NULL
                                : KEYED_ELEMENT(&loops->keys, key, loops->items, loops->count);
    if (!loop)
        return false;
    double last_line = fmax(loop->numbers[LOOP_LAST_LINE], numbers[LOOP_LAST_LINE]);
    if (loops->keys.added || numbers[LOOP_AMOUNT] > loop->numbers[LOOP_AMOUNT]) {
        loop->routine = keyset_key(&loops->texts, key[0]);
        loop->file = keyset_key(&loops->texts, key[1]);
        snprintf(loop->optimisation, sizeof loop->optimisation, "%s", texts[LOOP_OPTIMISATION]);
        memcpy(loop->numbers, numbers, sizeof loop->numbers);
    }
    loop->numbers[LOOP_LAST_LINE] = last_line;
    loop->amount += numbers[LOOP_AMOUNT];
    if (!isnan(numbers[LOOP_VECTOR_SHARE])) {
        loop->judged += numbers[LOOP_AMOUNT];
        loop->vector += numbers[LOOP_AMOUNT] * numbers[LOOP_VECTOR_SHARE];
    }
    return true;
}

static bool add_process(struct hot_loops *loops, const cJSON *root)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(root, "loops");
    const cJSON *total = cJSON_GetObjectItemCaseSensitive(root, "total");
    const char *missing = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, "missing"));
    if (!cJSON_IsNumber(total) || !is_sound(list, total->valuedouble)) {
        error_format(&loops->missing, 0, "the metadata \"" LOOPS_KEY "\" of a process is damaged");
        return true;
    }
    if (missing)
        error_format(&loops->missing, 0, "%s", missing);
    loops->total += total->valuedouble;
    for (const cJSON *item = list->child; item; item = item->next) {
        struct version version;
        if (read_version(item, &version) && !add_version(loops, &version))
            return false;
    }
    return true;
}

int hot_loops_add_rank(struct hot_loops *loops, const struct result_rank *rank, struct error *err)
{
    for (size_t i = 0; i + 1 < rank->metadata.count; i += 2) {
        if (!loops_is_key(rank->metadata.items[i]))
            continue;
        cJSON *root = cJSON_Parse(rank->metadata.items[i + 1]);
        bool went_well = add_process(loops, root);
        cJSON_Delete(root);
        if (!went_well)
            return error_no_memory(err);
    }
    return 0;
}

size_t hot_loops_list(const struct hot_loops *loops, const struct hot_loop **list, size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; i < loops->count; i++) {
        size_t at = count;
        for (; at > 0 && list[at - 1]->amount < loops->items[i].amount; at--)
            if (at < capacity)
                list[at] = list[at - 1];
        if (at < capacity) {
            list[at] = &loops->items[i];
            count += count < capacity;
        }
    }
    return count;
}

void hot_loops_clear(struct hot_loops *loops)
{
    keyset_clear(&loops->keys);
    keyset_clear(&loops->texts);
    free(loops->items);
    *loops = (struct hot_loops){0};
}
