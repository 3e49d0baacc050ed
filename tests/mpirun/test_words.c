#include "launch/line.h"
#include "mpirun/words.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

START_TEST(any_word_survives_and_means_nothing_to_a_launcher)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[12] = "";
        for (uint32_t i = 0, length = unit_random(&seed, sizeof text); i < length; i++)
            text[i] = (char)(unit_random(&seed, 2) ? "%-:4 "[unit_random(&seed, 5)]
                                                   : 1 + (int)unit_random(&seed, 255));
        struct strlist words = {0};
        words_add_encoded(&words, text);
        char *word = words.items[0];
        ck_assert(word[0] && word[0] != '-' && word[0] != ':');
        ck_assert_ptr_null(strpbrk(word, " \t\n'\"\\$`*?[]{}()<>|&;#~!"));
        words_decode(word);
        ck_assert_str_eq(word, text);
        strlist_clear(&words);
    }
}
END_TEST

START_TEST(options_split_at_blanks_outside_quotes)
{
    struct strlist words = {0};
    struct error err;
    ck_assert_int_eq(line_split(&words, " -x\t'A=b c' --mca \"it's\"  '' $HOME ", false, &err), 0);
    char *joined = strlist_join(&words, "|");
    ck_assert_str_eq(joined, "-x|A=b c|--mca|it's||$HOME");
    ck_assert_int_eq(line_split(&words, "-x 'open", false, &err), -1);
    ck_assert_str_eq(err.message, "a ' is not closed");
    free(joined);
    strlist_clear(&words);
}
END_TEST

UNIT_SUITE("words", any_word_survives_and_means_nothing_to_a_launcher,
           options_split_at_blanks_outside_quotes)
