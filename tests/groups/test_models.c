#include "base/array.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"
#include "topology/cpu_model.h"

#define INTEL(model, stepping) "GenuineIntel", 6, model, stepping
#define AMD(family, model) "AuthenticAMD", family, model, 1
#define ARM(number) .implementer = 0x41, .part = (number)

START_TEST(knows_processors_by_their_numbers)
{
    /* In decimal, as /proc/cpuinfo has them on x86. */
    static const struct {
        const char *product;
        struct cpu_identity identity;
        const char *architecture;
    } processors[] = {
        {"Xeon E5-2680 v2", {INTEL(62, 4)}, "ivybridgeEP"},
        {"Xeon E5-2680 v3", {INTEL(63, 2)}, "haswellEP"},
        {"Xeon E5-2680 v4", {INTEL(79, 1)}, "broadwellEP"},
        {"Xeon Gold 6148", {INTEL(85, 4)}, "skylakeX"},
        {"Xeon Gold 6248", {INTEL(85, 7)}, "CLX"},
        {"Xeon Platinum 8380H", {INTEL(85, 11)}, "CLX"},
        {"Xeon Platinum 8360Y", {INTEL(106, 6)}, "ICX"},
        {"Xeon Platinum 8480+", {INTEL(143, 8)}, "SPR"},
        {"Xeon Platinum 8592+", {INTEL(207, 2)}, "EMR"},
        {"Xeon 6980P", {INTEL(173, 1)}, "GNR"},
        {"Xeon 6780E", {INTEL(175, 3)}, "SRF"},
        {"Clearwater Forest", {INTEL(221, 0)}, "CWF"},
        {"Core i7-6700K", {INTEL(94, 3)}, "skylake"},
        {"Core i7-8550U", {INTEL(142, 10)}, "skylake"},
        {"Core i9-10900K", {INTEL(165, 5)}, "skylake"},
        {"Core i7-1065G7", {INTEL(126, 5)}, "ICL"},
        {"Core i7-1165G7", {INTEL(140, 1)}, "TGL"},
        {"Core i9-11900K", {INTEL(167, 1)}, "RKL"},
        {"Core i9-12900K", {INTEL(151, 2)}, "ADL"},
        {"Core i9-13900K", {INTEL(183, 1)}, "ADL"},
        {"N100, which has only E-cores", {INTEL(190, 0)}, "generic"},
        {"Core Ultra 7 155H", {INTEL(170, 4)}, "MTL"},
        {"Core Ultra 7 258V", {INTEL(189, 1)}, "LNL"},
        {"Core Ultra 9 285K", {INTEL(198, 2)}, "ARL"},
        {"Panther Lake", {INTEL(204, 2)}, "PTL"},
        {"EPYC 7601", {AMD(23, 1)}, "zen"},
        {"Ryzen 5 3400G", {AMD(23, 24)}, "zen"},
        {"EPYC 7742", {AMD(23, 49)}, "zen2"},
        {"Ryzen 9 3900X", {AMD(23, 113)}, "zen2"},
        {"EPYC 7763", {AMD(25, 1)}, "zen3"},
        {"Ryzen 9 5950X", {AMD(25, 33)}, "zen3"},
        {"Ryzen 7 5800H", {AMD(25, 80)}, "zen3"},
        {"EPYC 9654", {AMD(25, 17)}, "zen4"},
        {"Ryzen 9 7950X", {AMD(25, 97)}, "zen4"},
        {"EPYC 9754", {AMD(25, 160)}, "zen4c"},
        {"EPYC 9755", {AMD(26, 2)}, "zen5"},
        {"EPYC 9965", {AMD(26, 17)}, "zen5"},
        {"Ryzen 9 9950X", {AMD(26, 68)}, "zen5"},
        {"Graviton2", {ARM(0xd0c)}, "arm8_n1"},
        {"Graviton3", {ARM(0xd40)}, "arm8_v1"},
        {"Grace", {ARM(0xd4f)}, "nvidia_grace"},
        {"Yitian 710", {ARM(0xd49)}, "arm8_n2"},
        {"Neoverse N2 r0p3", {ARM(0xd49), .revision = 3}, "arm8_n2_r0p3"},
        {"Cobalt 100", {.implementer = 0x6d, .part = 0xd49}, "arm8_n2"},
        {"Neoverse N3", {ARM(0xd8e)}, "arm8_n3"},
        {"Neoverse V3", {ARM(0xd84), .revision = 1}, "arm8_v3"},
        {"A64FX", {.implementer = 0x46, .part = 0x001}, "arm64fx"},
        {"Kunpeng 920", {.implementer = 0x48, .part = 0xd01}, "kunpeng920"},
        {"AmpereOne", {.implementer = 0xc0, .part = 0xac3}, "ampereone"},
        {"Cortex-A32, which has Kunpeng's number", {ARM(0xd01)}, "generic"},
        {"Cortex-A72", {ARM(0xd08)}, "generic"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(processors); i++) {
        struct cpu_model model;
        struct error err;
        ck_assert_int_eq(cpu_model_find_in(installed_data("cpu-models.txt"),
                                           &processors[i].identity, &model, &err),
                         0);
        ck_assert_msg(strcmp(model.architecture, processors[i].architecture) == 0,
                      "%s is taken for %s", processors[i].product, model.architecture);
    }
}
END_TEST

UNIT_SUITE("models", knows_processors_by_their_numbers)
