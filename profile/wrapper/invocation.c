#include "profile/wrapper/invocation.h"

#include "base/output.h"
#include "base/text.h"
#include "base/textfile.h"
#include "launch/line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { RESPONSE_FILE_LIMIT = 64 << 20 };

static const char TAKES_NEXT_WORD[] =
    "-o -x -D -U -I -L -l -J -A -B -T -u -e -z -MF -MT -MQ -MJ -include -imacros -isystem -iquote "
    "-idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib -include-pch "
    "-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target --param --sysroot -aux-info "
    "-dumpbase -dumpbase-ext -dumpdir -wrapper -fintrinsic-modules-path";

static const char SOURCE_SUFFIXES[] = "c i ii cc cp cxx cpp CPP c++ C f for ftn fpp f90 f95 f03 "
                                      "f08 F FOR FTN FPP F90 F95 F03 F08";

/* GCC's hooks after inlining are also gprof's, come only in AT&T syntax, and need one stack. */
static const char EARLY_HOOK_FLAGS[] = "-finstrument-functions -pg -p -masm=intel -fsplit-stack";

static bool is_one_of(const char *word, const char *choices)
{
    return text_has_word(choices, " ", word);
}

static bool is_own(const char *word)
{
    return text_starts_with(word, "-tau_") || text_starts_with(word, "-tau:") ||
           (text_starts_with(word, "-opt") && isupper((unsigned char)word[strlen("-opt")]));
}

static bool names_probe(const char *path)
{
    return text_starts_with(basename(path), "conftest.") || strstr(path, "cmTC_");
}

/* `language` is the value of the latest -x. */
static void note_input(struct invocation *invocation, const char *path, const char *language)
{
    bool by_suffix = strcmp(language, "none") == 0;
    const char *suffix = output_suffix(path);
    invocation->has_inputs = true;
    invocation->is_probe |= names_probe(path);
    if (by_suffix ? is_one_of(suffix, "h hh hpp hxx H") : strstr(language, "-header") != NULL)
        invocation->skips_link = true;
    else if (by_suffix ? is_one_of(suffix, SOURCE_SUFFIXES)
                       : !text_starts_with(language, "assembler"))
        strlist_add(&invocation->sources, path);
}

static void note_output(struct invocation *invocation, const char *path)
{
    invocation->is_probe |= names_probe(path);
    free(invocation->output);
    invocation->output = strdup(path);
    invocation->arguments.failed |= !invocation->output;
}

static void note_words(struct invocation *invocation, const struct strlist *words)
{
    const char *language = "none";
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *value = word + strnlen(word, 2);
        if (is_one_of(word, TAKES_NEXT_WORD) && i + 1 < words->count)
            value = words->items[++i];
        if (word[0] != '-' || !word[1])
            note_input(invocation, word, language);
        else if (word[1] == 'x')
            language = value;
        else if (word[1] == 'o')
            note_output(invocation, value);
        invocation->has_inputs |= text_starts_with(word, "-l");
        invocation->makes_objects |= is_one_of(word, "-c");
        invocation->defers_code |=
            text_starts_with(word, "-flto") || is_one_of(word, "-S -emit-llvm");
        invocation->makes_no_code |= is_one_of(word, "-E -M -MM -fsyntax-only -###");
        invocation->skips_link |= invocation->makes_no_code || is_one_of(word, "-c -S -r");
        invocation->links_statically |= is_one_of(word, "-static --static -static-pie");
        invocation->chooses_hooks |=
            is_one_of(word, "-finstrument-functions-after-inlining -fno-instrument-functions");
        invocation->needs_early_hooks |= is_one_of(word, EARLY_HOOK_FLAGS) ||
                                         text_starts_with(word, "-finstrument-functions-exclude");
    }
}

/* A response file that cannot be read is for the compiler to report. */
static void expand(struct strlist *expanded, const char *word)
{
    struct textfile file;
    struct error ignored;
    if (word[0] != '@' || textfile_open(&file, word + 1, RESPONSE_FILE_LIMIT, &ignored) < 0) {
        strlist_add(expanded, word);
        return;
    }
    line_split(expanded, file.next, true, &ignored);
    textfile_close(&file);
}

int invocation_read(struct invocation *invocation, char *const *words, struct error *err)
{
    SCOPED(strlist_clear) struct strlist expanded = {0};
    for (bool is_value = false; *words; words++) {
        if (!is_value && is_own(*words)) {
            strlist_add(&invocation->own, *words);
            continue;
        }
        strlist_add(&invocation->arguments, *words);
        expand(&expanded, *words);
        is_value = !is_value && is_one_of(*words, TAKES_NEXT_WORD);
    }
    note_words(invocation, &expanded);
    bool failed = expanded.failed || invocation->own.failed || invocation->arguments.failed ||
                  invocation->sources.failed;
    return failed ? error_no_memory(err) : 0;
}

void invocation_clear(struct invocation *invocation)
{
    strlist_clear(&invocation->arguments);
    free(invocation->output);
    strlist_clear(&invocation->own);
    strlist_clear(&invocation->sources);
}
