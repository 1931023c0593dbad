/* A key is the segment's id, below a secret. Every user may write the segment, but only the key raises it. */
#include "util/alarm.h"
#include <stddef.h>
#include <sys/random.h>
#include <sys/shm.h>

/* Tells an alarm from another program's segment that has got the id since. */
#define SIGNATURE 0x6d72616c61666577U

struct alarm_page {
    uint64_t signature;
    _Atomic uint64_t key;
};

static struct alarm_page *attach(int id)
{
    void *page = shmat(id, NULL, 0);
    return (intptr_t)page == -1 ? NULL : page;
}

/* Linux lets a segment that is marked for removal be attached, so none is ever left behind. */
struct alarm alarm_create(void)
{
    uint32_t secret = 0;
    (void)!getrandom(&secret, sizeof secret, GRND_NONBLOCK);
    int id = shmget(IPC_PRIVATE, sizeof(struct alarm_page), 0666);
    struct alarm_page *page = attach(id);
    shmctl(id, IPC_RMID, NULL);
    if (!page)
        return (struct alarm){0};
    page->signature = SIGNATURE;
    return (struct alarm){(uint64_t)(secret | 1) << 32 | (uint32_t)id, page};
}

bool alarm_is_raised(const struct alarm *alarm)
{
    return alarm->page && alarm->page->key == alarm->key;
}

void alarm_raise(uint64_t key)
{
    struct alarm_page *page = key ? attach((int)(uint32_t)key) : NULL;
    if (!page)
        return;
    if (page->signature == SIGNATURE)
        page->key = key;
    shmdt(page);
}
