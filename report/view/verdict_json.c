#include "base/text.h"
#include "report/view/verdict.h"
#include "report/view/verdict_words.h"

static void write_text_or_null(struct json *json, const char *key, const char *text)
{
    if (text && *text)
        json_text(json, key, text);
    else
        json_raw(json, key, "null");
}

static void write_finding(const struct finding *finding, bool in_one_text, struct json *json)
{
    char whole[4 * VERDICT_TEXT_SIZE];
    snprintf(whole, sizeof whole, "%s. %s %s%s%s", finding_title(finding->kind), finding->evidence,
             finding->advice,
             !*finding->command       ? ""
             : finding->command_cures ? " Run: "
                                      : " Look closer: ",
             finding->command);
    json_open(json, NULL, '{');
    json_text(json, "kind", finding_key(finding->kind));
    json_text(json, "title", finding_title(finding->kind));
    const char *routine = finding->spot.routine ? finding->spot.routine : "";
    SCOPED_FREE char *name = text_format("%.*s", (int)spots_name_length(routine), routine);
    write_text_or_null(json, "routine", name);
    write_text_or_null(json, "file", finding->spot.file);
    json_number(json, "line", finding->spot.line > 0 ? (double)finding->spot.line : NAN);
    json_number(json, "rank", finding->rank != RESULT_NONE ? (double)finding->rank : NAN);
    json_number(json, "lost", finding->lost);
    json_text(json, "text", in_one_text ? whole : finding->evidence);
    if (in_one_text)
        json_text(json, "evidence", finding->evidence);
    json_text(json, "advice", finding->advice);
    write_text_or_null(json, "command", finding->command);
    if (!in_one_text)
        json_raw(json, "cures", finding->command_cures ? "true" : "false");
    json_close(json, '}');
}

static void write_shared(const struct verdict *verdict, bool in_one_text, struct json *json)
{
    const struct survey *survey = &verdict->findings->survey;
    json_number(json, "seconds", survey->ranks ? survey->elapsed : NAN);
    json_number(json, "ranks", survey->ranks ? (double)survey->ranks : NAN);
    json_number(json, "threads", survey->ranks ? survey->threads : NAN);
    json_open(json, "findings", '[');
    for (size_t i = 0; i < verdict->count; i++)
        write_finding(&verdict->items[i], in_one_text, json);
    json_close(json, ']');
    json_open(json, "not_checked", '[');
    for (size_t i = 0; i < verdict->gap_count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "what", verdict->gaps[i].what);
        json_text(json, "why", verdict->gaps[i].why);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void verdict_write_json(const struct verdict *verdict, struct json *json)
{
    const struct survey *survey = &verdict->findings->survey;
    write_shared(verdict, true, json);
    json_open(json, "time", '{');
    for (enum time_use i = 0; i < USE_COUNT; i++)
        json_number(json, TIME_USES[i].key,
                    survey->is_measured[i] ? survey->uses[i] / survey_total(survey) : NAN);
    json_close(json, '}');
    json_open(json, "hardware", '{');
    for (enum counted_kind i = 0; i < COUNTED_KIND_COUNT; i++)
        json_number(json, COUNTED_FIGURES[i].key, counted_figure(&verdict->findings->counted, i));
    json_close(json, '}');
}

void verdict_write_for_page(const struct verdict *verdict, struct json *json)
{
    const struct survey *survey = &verdict->findings->survey;
    if (!(survey_total(survey) > 0) || !(verdict->is_judged || survey->is_measured[USE_KERNEL])) {
        json_raw(json, "verdict", "null");
        return;
    }
    json_open(json, "verdict", '{');
    write_shared(verdict, false, json);
    json_raw(json, "judged", verdict->is_judged ? "true" : "false");
    json_open(json, "time", '[');
    for (enum time_use i = 0; i < USE_COUNT; i++) {
        if (!survey->is_measured[i])
            continue;
        json_open(json, NULL, '{');
        json_text(json, "key", TIME_USES[i].key);
        json_text(json, "label", TIME_USES[i].label);
        json_number(json, "share", survey->uses[i] / survey_total(survey));
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}
