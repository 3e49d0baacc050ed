/* Reads the metadata WAITS_KEY. A late rank's site and activity keep that rank's numbers for now.
 */
#include "base/clock.h"
#include "base/keyed.h"
#include "result/packed.h"
#include "result/waits/specimens.h"

#include <cJSON.h>
#include <stdlib.h>

enum { MOST_FIELDS = 9 };

/* One element of a list. A field is a text or a number. */
struct fields {
    const char *texts[MOST_FIELDS];
    double numbers[MOST_FIELDS];
};

struct rank_reader {
    struct waits *waits;
    struct told_process process;
    struct packed lists[TOLD_LISTS];
    struct keyset sampled_keys;
};

#define TELL(reader, list, element) pack_bytes(&(reader)->lists[list], &(element), sizeof(element))

/* The position in `struct waits` for one of the rank's own sites or activities. */
static int32_t position_of(const struct rank_reader *reader, enum told_list list, double number)
{
    const struct packed *positions = &reader->lists[list];
    return number_at((const int32_t *)(void *)positions->bytes, positions->size / sizeof(int32_t),
                     (int32_t)number);
}

static double seconds_of(double nanoseconds)
{
    return nanoseconds / NANOSECONDS_PER_SECOND;
}

static const char *intern(struct waits_index *index, const char *text)
{
    long number = keyset_add(&index->texts, text, strlen(text));
    return number < 0 ? NULL : keyset_key(&index->texts, (size_t)number);
}

static struct sampled_site *sampled_at(struct rank_reader *reader, int32_t site)
{
    struct packed *list = &reader->lists[TOLD_SAMPLED];
    long number = keyset_add(&reader->sampled_keys, &site, sizeof site);
    if (reader->sampled_keys.added)
        TELL(reader, TOLD_SAMPLED, (struct sampled_site){site});
    return number < 0 || list->failed ? NULL : (struct sampled_site *)(void *)list->bytes + number;
}

/* Copies that the compiler has made of one line are one site. */
static bool add_site(struct rank_reader *reader, const struct fields *fields)
{
    struct waits *waits = reader->waits;
    struct wait_site model = {intern(waits->index, fields->texts[0]),
                              intern(waits->index, fields->texts[1]),
                              intern(waits->index, fields->texts[2]), (int)fields->numbers[3]};
    uintptr_t key[] = {(uintptr_t)model.call, model.line ? 0 : (uintptr_t)model.routine,
                       (uintptr_t)model.file, (uintptr_t)model.line};
    struct wait_site *site =
        model.call && model.routine && model.file
            ? KEYED_ELEMENT(&waits->index->sites, key, waits->sites, waits->site_count)
            : NULL;
    if (!site)
        return false;
    if (waits->index->sites.added)
        *site = model;
    int32_t number = (int32_t)(site - waits->sites);
    TELL(reader, TOLD_SITES, number);
    site->calls += fields->numbers[4];
    site->seconds += seconds_of(fields->numbers[5]);
    site->untold_seconds += seconds_of(fields->numbers[6]);
    struct sampled_site *sampled = fields->numbers[7] ? sampled_at(reader, number) : NULL;
    if (sampled) {
        sampled->calls += fields->numbers[7];
        sampled->seconds += seconds_of(fields->numbers[8]);
    }
    return (sampled || !fields->numbers[7]) && !reader->lists[TOLD_SITES].failed;
}

static bool add_activity(struct rank_reader *reader, const struct fields *fields)
{
    struct waits *waits = reader->waits;
    struct wait_activity model = {intern(waits->index, fields->texts[0]),
                                  position_of(reader, TOLD_SITES, fields->numbers[1]),
                                  fields->numbers[2] != 0};
    uintptr_t key[] = {(uintptr_t)model.timer, (uintptr_t)model.site, model.is_in_call};
    struct wait_activity *activity = model.timer
                                         ? KEYED_ELEMENT(&waits->index->activities, key,
                                                         waits->activities, waits->activity_count)
                                         : NULL;
    if (!activity)
        return false;
    *activity = model;
    int32_t number = (int32_t)(activity - waits->activities);
    TELL(reader, TOLD_ACTIVITIES, number);
    return true;
}

static bool add_wait(struct rank_reader *reader, const struct fields *fields)
{
    const double *numbers = fields->numbers;
    struct wait wait = {{(enum wait_kind)numbers[1], position_of(reader, TOLD_SITES, numbers[0]),
                         (int)numbers[2], (int32_t)numbers[3], (int32_t)numbers[4]},
                        {numbers[6], seconds_of(numbers[7]), seconds_of(numbers[8]),
                         numbers[5] ? WAIT_ESTIMATED : WAIT_MEASURED}};
    TELL(reader, TOLD_WAITS, wait);
    return true;
}

static bool add_specimen(struct rank_reader *reader, const struct fields *fields)
{
    const double *numbers = fields->numbers;
    struct told_specimen specimen = {(uint64_t)numbers[2],
                                     (enum specimen_role)numbers[1],
                                     position_of(reader, TOLD_SITES, numbers[0]),
                                     position_of(reader, TOLD_ACTIVITIES, numbers[3]),
                                     (int)numbers[4],
                                     (uint32_t)numbers[5],
                                     seconds_of(numbers[6])};
    TELL(reader, specimen.role == SPECIMEN_SENT ? TOLD_SENT : TOLD_SPECIMENS, specimen);
    return specimen.role != SPECIMEN_MET ||
           (sampled_at(reader, specimen.site) &&
            specimens_note(reader->waits->index, &reader->process, &specimen) == 0);
}

/*
 * A list's form has a letter for each field: text, own site, kind, role, boolean, a number that may
 * be RESULT_NONE, a line, a 32-bit word, or a wider amount.
 */
static const struct list {
    const char *key, *form;
    bool (*add)(struct rank_reader *reader, const struct fields *fields);
} LISTS[] = {{"sites", "tttlaaaaa", add_site},
             {"activities", "tnb", add_activity},
             {"waits", "sknnnbaaa", add_wait},
             {"specimens", "sranlwa", add_specimen}};

static bool is_in_range(char letter, double number, int site_count)
{
    double end = letter == 's'   ? site_count
                 : letter == 'k' ? WAIT_KIND_COUNT
                 : letter == 'r' ? SPECIMEN_ROLE_COUNT
                 : letter == 'b' ? 2
                 : letter == 'w' ? 0x1p32
                 : letter == 'a' ? 0x1p63
                                 : 0x1p31;
    return number >= (letter == 'n' ? RESULT_NONE : 0) && number < end && number == floor(number);
}

/* Further fields are ignored, so that a later release can add some. */
static bool take_fields(struct fields *fields, const cJSON *element, const char *form,
                        int site_count)
{
    const cJSON *field = cJSON_IsArray(element) ? element->child : NULL;
    for (size_t i = 0; form[i]; i++, field = field->next) {
        if (!field || (form[i] == 't' ? !cJSON_IsString(field)
                                      : !cJSON_IsNumber(field) ||
                                            !is_in_range(form[i], field->valuedouble, site_count)))
            return false;
        fields->texts[i] = field->valuestring;
        fields->numbers[i] = field->valuedouble;
    }
    return true;
}

/* Without a reader it only checks. */
static bool read_lists(struct rank_reader *reader, const cJSON *root)
{
    int site_count = cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(root, LISTS->key));
    for (const struct list *list = LISTS; list < LISTS + ARRAY_LENGTH(LISTS); list++) {
        const cJSON *elements = cJSON_GetObjectItemCaseSensitive(root, list->key);
        struct fields fields;
        if (!cJSON_IsArray(elements))
            return false;
        for (const cJSON *element = elements->child; element; element = element->next)
            if (!take_fields(&fields, element, list->form, site_count) ||
                (reader && !list->add(reader, &fields)))
                return false;
    }
    return true;
}

/* Returns the number of the job or board that `root` names under `key`. -1 if memory is short. */
static int32_t join(const struct rank_reader *reader, const cJSON *root, const char *key)
{
    struct waits_index *index = reader->waits->index;
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, key));
    uintptr_t name[] = {(uintptr_t)key, (uintptr_t)intern(index, text ? text : "")};
    int32_t number = name[1] ? (int32_t)keyset_add(&index->names, name, sizeof name) : -1;
    int32_t member[] = {number, reader->process.rank};
    int32_t *process = number < 0 ? NULL
                                  : KEYED_ELEMENT(&index->members, member, index->member_processes,
                                                  index->member_count);
    if (!process ||
        (!index->members.added && keyset_add(&index->ambiguous, &number, sizeof number) < 0))
        return -1;
    *process = (int32_t)index->process_count;
    return number;
}

static bool spool_lists(struct rank_reader *reader)
{
    for (enum told_list list = 0; list < TOLD_LISTS; list++) {
        const struct packed *told = &reader->lists[list];
        struct spool_block block;
        if (told->failed || spool_add(&reader->waits->index->spool, told->bytes, told->size, &block,
                                      &(struct error){0}) < 0)
            return false;
        reader->process.offset = list ? reader->process.offset : block.offset;
        reader->process.sizes[list] = told->size;
    }
    return true;
}

static bool add_process(struct rank_reader *reader, const cJSON *root)
{
    struct waits_index *index = reader->waits->index;
    reader->process.job = join(reader, root, "job");
    reader->process.board = join(reader, root, "board");
    bool went_well = reader->process.job >= 0 && reader->process.board >= 0 &&
                     read_lists(reader, root) && spool_lists(reader) &&
                     ARRAY_PUSH(index->processes, index->process_count, reader->process) == 0;
    for (enum told_list list = 0; list < TOLD_LISTS; list++)
        packed_clear(&reader->lists[list]);
    keyset_clear(&reader->sampled_keys);
    return went_well;
}

static bool add_text(struct waits *waits, int rank, const char *text)
{
    cJSON *root = cJSON_Parse(text);
    struct rank_reader reader = {waits, {rank}};
    bool is_sound = read_lists(NULL, root);
    bool went_well = !is_sound || add_process(&reader, root);
    ++*(is_sound ? &waits->rank_count : &waits->damaged_count);
    cJSON_Delete(root);
    return went_well;
}

int waits_add_rank(struct waits *waits, const struct result_rank *rank, struct error *err)
{
    for (size_t i = 0; i + 1 < rank->metadata.count; i += 2) {
        if (!waits_is_key(rank->metadata.items[i]))
            continue;
        if (!waits->index) {
            if (!(waits->index = calloc(1, sizeof *waits->index)))
                return error_no_memory(err);
            waits->index->repeat = rank->repeat;
        }
        if (rank->repeat == waits->index->repeat &&
            !add_text(waits, rank->rank, rank->metadata.items[i + 1]))
            return error_no_memory(err);
    }
    return 0;
}
