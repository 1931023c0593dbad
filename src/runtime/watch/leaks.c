/* An object's `destroy` is replaced by one that first forgets it, so that releasing needs no hook. */
#include "runtime/watch/leaks.h"
#include "runtime/watch/call_site.h"
#include "util/list.h"
#include "util/short_lock.h"
#include "util/thread.h"
#include <search.h>
#include <stdlib.h>

struct made {
    const void *handle;
    void (*destroy)(struct object *); /* the object's own; NULL for an allocation */
    const char *noun;
    struct call_site site;
    unsigned generation; /* a forked child does not answer for its parent's */
    struct list link;
};

static struct short_lock lock;
static void *by_handle; /* a tsearch tree */
static struct list by_age = {&by_age, &by_age};

static int compare_handles(const void *left, const void *right)
{
    uintptr_t first = (uintptr_t)((const struct made *)left)->handle;
    uintptr_t second = (uintptr_t)((const struct made *)right)->handle;
    return (first > second) - (first < second);
}

/* An allocation that went with its context stays in the list, and may lose its address to another. */
static bool add(const void *handle, void (*destroy)(struct object *), const char *noun)
{
    struct made *made = malloc(sizeof *made);
    if (!made)
        return false;
    *made = (struct made){handle, destroy, noun, call_site_here(), .generation = process_generation};
    short_lock_take(&lock);
    struct made **node = tsearch(made, &by_handle, compare_handles);
    if (node) {
        *node = made;
        list_append(&by_age, &made->link);
    }
    short_lock_release(&lock);
    if (!node)
        free(made);
    return node;
}

/* To free, or NULL. */
static struct made *take(const void *handle)
{
    short_lock_take(&lock);
    struct made **node = tfind(&(struct made){.handle = handle}, &by_handle, compare_handles);
    struct made *made = node ? *node : NULL;
    if (made) {
        tdelete(made, &by_handle, compare_handles);
        list_remove(&made->link);
    }
    short_lock_release(&lock);
    return made;
}

static void forget_and_destroy(struct object *object)
{
    struct made *made = take(object);
    object->destroy = made->destroy;
    free(made);
    object->destroy(object);
}

void leaks_add_object(struct object *object, const char *noun)
{
    if (add(object, object->destroy, noun))
        object->destroy = forget_and_destroy;
}

void leaks_add_allocation(const void *pointer)
{
    add(pointer, NULL, "an allocation");
}

void leaks_remove_allocation(const void *pointer)
{
    free(take(pointer));
}

static void report(const struct made *made)
{
    struct party party = {.site = &made->site};
    snprintf(party.line, sizeof party.line, "made by: %s", call_site_name(&made->site));
    api_report(true, &party, NULL, "%s makes %s that is never %s", call_site_name(&made->site), made->noun,
               made->destroy ? "released" : "freed");
}

/* What only the driver still holds has been released. */
static void report_all(int status, void *unused)
{
    (void)status, (void)unused;
    short_lock_take(&lock);
    for (const struct list *link = by_age.next; link != &by_age; link = link->next) {
        const struct made *made = CONTAINER_OF(link, struct made, link);
        if (made->generation == process_generation && (!made->destroy || object_references(made->handle)))
            report(made);
    }
    short_lock_release(&lock);
}

/* As finding.c does for the count. This handler is added after that one, so it runs before it. */
__attribute__((destructor(101))) static void report_after_destructors(void)
{
    if (IS_WATCHED(checks_api))
        on_exit(report_all, NULL);
}
