/* Plays the part of NVTX 3's header, which Debian lacks: it loads the tool, and calls its slots. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SLOTS = 16, PLAIN = 1, DOMAINS = 5 };

struct attributes {
    uint16_t version, size;
    uint32_t unused[5];
    uint64_t payload;
    int32_t message_type;
    const void *message;
};

static void *functions[DOMAINS + 1][SLOTS], **slots[DOMAINS + 1][SLOTS];

#define CALL(module, slot, type, ...) ((type(*)())functions[module][slot])(__VA_ARGS__)

static int get_slots(int module, void ****table, unsigned *count)
{
    for (int i = 1; i < SLOTS; i++)
        slots[module][i] = &functions[module][i];
    *table = slots[module];
    *count = SLOTS - 1;
    return 1;
}

static const void *get_table(uint32_t number)
{
    static const struct {
        size_t size;
        void *get_slots;
    } table = {sizeof table, get_slots};
    return number == 1 ? &table : NULL;
}

static void *finish(void *range)
{
    usleep(20000);
    CALL(PLAIN, 7, void, *(uint64_t *)range);
    return NULL;
}

int main(void)
{
    const char *path = getenv("NVTX_INJECTION64_PATH");
    int (*initialise)(void *) =
        path ? dlsym(dlopen(path, RTLD_LAZY), "InitializeInjectionNvtx2") : NULL;
    if (!initialise || !initialise(get_table))
        return 2;
    char label[16];
    int depths = CALL(PLAIN, 9, int, "outer");
    for (int i = 0; i < 6; i++) {
        snprintf(label, sizeof label, "step %d", i % 2);
        depths += CALL(PLAIN, 9, int, label);
        CALL(PLAIN, 11, int);
    }
    CALL(PLAIN, 10, int, L"Größe");
    CALL(PLAIN, 11, int);
    void *domain = CALL(DOMAINS, 12, void *, "solver");
    struct attributes range = {3, sizeof range, .message_type = 3,
                               .message = CALL(DOMAINS, 10, void *, domain, "registered")};
    depths += CALL(DOMAINS, 4, int, domain, &range);
    CALL(DOMAINS, 5, int, domain);
    CALL(PLAIN, 11, int);
    printf("%d %d\n", depths, CALL(PLAIN, 11, int));

    CALL(PLAIN, 7, void, CALL(PLAIN, 5, uint64_t, "here"));
    pthread_t thread;
    uint64_t handed = CALL(PLAIN, 5, uint64_t, "handed over");
    pthread_create(&thread, NULL, finish, &handed);
    pthread_join(thread, NULL);
    CALL(PLAIN, 9, int, "afterwards");
    usleep(20000);
    CALL(PLAIN, 11, int);
    return 0;
}
