/* Chunks are sized by time, so that neither a heavy stretch of the range nor a slow core ends up with much
 * more than its share. */
#include "devices/cpu/parts.h"
#include "util/clock.h"
#include <string.h>

enum {
    STEP_BITS = 20,
    RANGE_NUMBERS = 1 << (64 - 2 * STEP_BITS),
    PROBES_PER_CPU = 128, /* a thread's first chunk is this small, since it knows nothing of the steps */
    GROWTH = 8, /* and while more threads could come, a later one is at most this many times all before */
    /* How many chunks would fill the time that the range lasts. Stolen ones come when the end is near. */
    CHUNKS_OF_OWN = 32,
    CHUNKS_OF_STOLEN = 64,
    CHUNKS_AT_FINEST = 200,
    LEAST_CHUNK_TIME = 2 * MICROSECOND, /* less does not repay a call of its own */
    EVEN_CHUNK_TIME = 8 * MICROSECOND,  /* less gains no balance, except at the end of a part */
    LEAST_CAUTIOUS_TIME =
        500,                /* what a chunk may be cut down to, in case its steps are slower than the last */
    CHUNKS_AT_COARSEST = 4, /* for each CPU */
    COUNTER_TIME =
        250, /* between the visits of all threads to one counter, so that they seldom queue for it */
    LOOKS_PER_CIRCLE = 3,
    PLENTY = 8,   /* a thief that finds this fraction of a CPU's share looks no further */
    NEARNESS = 2, /* a farther part is robbed only if it has this many times as much */
};

void parts_reset(struct parts *parts, struct cpu_share cpus, unsigned steps, const struct cpu_plan *plan)
{
    if (++parts->range_number == RANGE_NUMBERS) {
        memset(parts->array, 0, parts->capacity * sizeof *parts->array);
        parts->range_number = 1;
    }
    parts->cpus = cpus;
    parts->slots = plan->threads;
    parts->steps = steps;
    parts->cost = plan->cost;
    parts->is_step_by_step = plan->is_side_by_side;
    parts->is_in_order = plan->is_in_order;
    atomic_store_explicit(&parts->next_step, 0, memory_order_relaxed);
    atomic_store_explicit(&parts->threads, plan->threads, memory_order_relaxed);
    for (unsigned first = 0; first <= outsider_part(parts); first += PARTS_PER_WORD) {
        unsigned slots = parts->slots > first ? parts->slots - first : 0;
        atomic_store_explicit(&parts->open[first / PARTS_PER_WORD].bits,
                              slots < PARTS_PER_WORD ? (UINT64_C(1) << slots) - 1 : UINT64_MAX,
                              memory_order_relaxed);
    }
}

static uint64_t pack(const struct parts *parts, unsigned first, unsigned end)
{
    return ((uint64_t)parts->range_number << STEP_BITS | end) << STEP_BITS | first;
}

static struct chunk unpack(const struct parts *parts, unsigned part, uint64_t word)
{
    const uint64_t mask = (1 << STEP_BITS) - 1;
    if (word >> 2 * STEP_BITS == parts->range_number)
        return (struct chunk){word & mask, word >> STEP_BITS & mask};
    if (part >= parts->slots)
        return (struct chunk){0};
    if (parts->slots == 1)
        return (struct chunk){0, parts->steps};
    return (struct chunk){parts->steps * part / parts->slots, parts->steps * (part + 1) / parts->slots};
}

static void mark(struct parts *parts, unsigned part, bool is_open)
{
    _Atomic uint64_t *bits = &parts->open[part / PARTS_PER_WORD].bits;
    uint64_t bit = UINT64_C(1) << part % PARTS_PER_WORD;
    if (is_open && !(*bits & bit))
        *bits |= bit;
    else if (!is_open && *bits & bit)
        *bits &= ~bit;
}

/* Its owner may be refilling it at the same time. */
static void mark_empty(struct parts *parts, unsigned part)
{
    mark(parts, part, false);
    struct chunk left = unpack(parts, part, parts->array[part].steps);
    if (left.first != left.end)
        mark(parts, part, true);
}

/* ---- A thread's own part ---- */

static float least_of(float a, float b)
{
    return a < b ? a : b;
}

static float most_of(float a, float b)
{
    return a > b ? a : b;
}

/* A slow chunk is believed at once, and a quick one by halves. */
uint64_t taker_finish_chunk(struct taker *taker, uint64_t elapsed)
{
    float measured = (float)(int64_t)(elapsed - taker->since + 1) / (float)taker->size;
    taker->step_time = most_of(measured, (measured + taker->step_time) / 2);
    taker->steps_done += taker->size;
    return (int64_t)((float)taker->steps_left * measured);
}

static unsigned size_by_time(const struct parts *parts, const struct taker *taker, uint64_t elapsed,
                             unsigned left)
{
    if ((float)left * taker->step_time < LEAST_CHUNK_TIME && left <= 2 * GROWTH * taker->steps_done &&
        parts->cost < EVEN_CHUNK_TIME)
        return left; /* as below, but sooner */

    float threads = (float)atomic_load_explicit(&parts->threads, memory_order_relaxed);
    float duration = most_of((float)(int64_t)parts->cost / threads, (float)(int64_t)elapsed + 1);
    float time = most_of(duration / (taker->steals ? CHUNKS_OF_STOLEN : CHUNKS_OF_OWN), EVEN_CHUNK_TIME);
    float size = time / taker->step_time,
          least = most_of(LEAST_CHUNK_TIME, duration / CHUNKS_AT_FINEST) / taker->step_time;
    if (threads > 1) {
        /* Steps that have been quick may lie before slow ones, and thieves must find something left. */
        float even_size = (float)parts->steps / threads * time / duration;
        least = least_of(least, even_size);
        size = most_of(least_of(least_of(size, even_size), (float)left / 2), least);
    }
    if (threads < (float)parts->cpus.count)
        size = least_of(size, (float)(GROWTH * taker->steps_done));
    size = most_of(size, 1);
    return (float)left - size < least_of(least, size) ? left : (unsigned)size;
}

/* Nobody can help with a chunk once it is taken. So even where all steps have been quick, a large share of
 * the range is taken by halves, and in pieces as short as repay their calls. */
static unsigned choose_size(const struct parts *parts, const struct taker *taker, uint64_t elapsed,
                            unsigned left)
{
    if (parts->is_step_by_step || left == 1)
        return 1;
    if (!taker->step_time)
        return min_u64(max_u64(parts->steps / (PROBES_PER_CPU * parts->cpus.count), 1), left);
    unsigned size = size_by_time(parts, taker, elapsed, left);
    if (parts->cpus.count == 1)
        return size;
    unsigned harmless = max_u64(parts->steps / (CHUNKS_AT_COARSEST * parts->cpus.count), 1);
    unsigned cautious = (unsigned)least_of((float)(left + 1) / 2, LEAST_CAUTIOUS_TIME / taker->step_time);
    return min_u64(size, max_u64(harmless, cautious));
}

static bool take_own(struct parts *parts, struct taker *taker, uint64_t elapsed, struct chunk *chunk)
{
    _Atomic uint64_t *word = &parts->array[taker->part].steps;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);
    struct chunk left;
    do {
        left = unpack(parts, taker->part, old);
        if (left.first == left.end)
            return false;
        taker->size = choose_size(parts, taker, elapsed, left.end - left.first);
    } while (!atomic_compare_exchange_weak(word, &old, pack(parts, left.first + taker->size, left.end)));
    *chunk = (struct chunk){left.first, left.first + taker->size};
    if (chunk->end == left.end && parts->slots > 1)
        mark(parts, taker->part, false);
    taker->steps_left = (left.end - chunk->end) * atomic_load_explicit(&parts->threads, memory_order_relaxed);
    return true;
}

/* ---- A range in order ---- */

/* A step that waits for the one before waits for that one's whole chunk, so chunks are as short as the
 * counter allows. But where threads share a CPU, each such wait lasts a time slice, and there must be few. */
static unsigned choose_size_in_order(const struct parts *parts, const struct taker *taker, uint64_t elapsed,
                                     unsigned left)
{
    unsigned threads = atomic_load_explicit(&parts->threads, memory_order_relaxed);
    if (threads == 1)
        return choose_size(parts, taker, elapsed, left);
    if (!taker->step_time)
        return 1;
    float time = most_of(LEAST_CHUNK_TIME, (float)(threads * COUNTER_TIME));
    float size = (float)(GROWTH * taker->size);
    if (!taker->was_preempted)
        size = least_of(size, time / taker->step_time);
    return (unsigned)most_of(least_of(size, (float)left / (float)threads), 1);
}

static bool take_in_order(struct parts *parts, struct taker *taker, uint64_t elapsed, struct chunk *chunk)
{
    unsigned first = atomic_load_explicit(&parts->next_step, memory_order_relaxed);
    if (first >= parts->steps)
        return false;
    unsigned size = choose_size_in_order(parts, taker, elapsed, parts->steps - first);
    first = atomic_fetch_add(&parts->next_step, size);
    if (first >= parts->steps)
        return false;
    *chunk = (struct chunk){first, min_u64(first + size, parts->steps)};
    taker->size = chunk->end - first;
    taker->steps_left = parts->steps - chunk->end;
    return true;
}

/* ---- Stealing ---- */

static unsigned first_open(const struct parts *parts, unsigned first, unsigned end)
{
    for (; first < end; first += PARTS_PER_WORD - first % PARTS_PER_WORD) {
        uint64_t open = parts->open[first / PARTS_PER_WORD].bits >> first % PARTS_PER_WORD;
        if (open)
            return first + __builtin_ctzll(open) < end ? first + __builtin_ctzll(open) : NO_PART;
    }
    return NO_PART;
}

/* Thieves start their searches at scattered places, so that they do not all meet at one part. */
static unsigned any_open(const struct parts *parts, unsigned first, unsigned end, uint32_t scatter)
{
    unsigned start = first + (unsigned)((uint64_t)scatter * (end - first) >> 32);
    unsigned found = first_open(parts, start, end);
    return found != NO_PART ? found : first_open(parts, first, start);
}

static unsigned find_among(const struct parts *parts, struct cpu_share workers, uint32_t scatter)
{
    struct cpu_share cpus = parts->cpus;
    unsigned low = max_u64(workers.first, cpus.first);
    unsigned high = min_u64(workers.first + workers.count, cpus.first + cpus.count);
    unsigned first = low > cpus.first ? slot_of_worker(cpus, parts->slots, low - 1) + 1 : 0;
    unsigned slot = any_open(parts, first, slot_of_worker(cpus, parts->slots, high - 1) + 1, scatter);
    unsigned late = any_open(parts, late_part(parts, low), late_part(parts, high), scatter);
    return late == NO_PART || (slot != NO_PART && scatter / 2 % (high - low) < parts->slots) ? slot : late;
}

static unsigned steps_in(const struct parts *parts, unsigned part)
{
    struct chunk left =
        unpack(parts, part, atomic_load_explicit(&parts->array[part].steps, memory_order_relaxed));
    return left.end - left.first;
}

/* Looks at a few parts in the taker's cache, in its node and anywhere. A nearer one is preferred unless it
 * has far less left, since every steal costs the same. */
static unsigned choose_victim(const struct parts *parts, struct taker *taker)
{
    bool has_distances = taker->neighbours && taker->neighbours->cache.count < parts->cpus.count;
    const struct cpu_share circles[] = {has_distances ? taker->neighbours->cache : parts->cpus,
                                        has_distances ? taker->neighbours->node : parts->cpus, parts->cpus};
    uint32_t scatter = taker->part + taker->steals++ * NO_PART;
    unsigned victim = NO_PART, most = 0, looks = parts->cpus.count > 2 ? LOOKS_PER_CIRCLE : 1;
    for (unsigned circle = has_distances ? 0 : COUNT_OF(circles) - 1; circle < COUNT_OF(circles); circle++) {
        if (most > parts->steps / parts->cpus.count / PLENTY)
            break;
        unsigned enough = most * NEARNESS;
        for (unsigned look = 0; look < looks; look++) {
            scatter = (scatter ^ scatter >> 15) * 0x9e3779b9U + 1;
            unsigned part = find_among(parts, circles[circle], scatter);
            if (part == NO_PART)
                break;
            unsigned steps = steps_in(parts, part);
            if (victim == NO_PART || (steps > enough && steps > most)) {
                victim = part;
                most = steps;
            }
        }
    }
    return victim;
}

/* Half, unless that would be a crumb or the owner has not come. */
static unsigned steps_to_steal(const struct parts *parts, const struct taker *taker, uint64_t word,
                               unsigned left)
{
    if (taker->part == NO_PART || parts->is_step_by_step)
        return 1;
    bool is_crumb = taker->step_time && (float)left * taker->step_time < 2 * LEAST_CHUNK_TIME;
    return is_crumb || word >> 2 * STEP_BITS != parts->range_number ? left : (left + 1) / 2;
}

static bool steal_from(struct parts *parts, const struct taker *taker, unsigned victim, struct chunk *stolen)
{
    _Atomic uint64_t *word = &parts->array[victim].steps;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);
    struct chunk left;
    do {
        left = unpack(parts, victim, old);
        if (left.first == left.end)
            return false;
        *stolen =
            (struct chunk){left.end - steps_to_steal(parts, taker, old, left.end - left.first), left.end};
    } while (!atomic_compare_exchange_weak(word, &old, pack(parts, left.first, stolen->first)));
    if (stolen->first == left.first)
        mark_empty(parts, victim);
    return true;
}

bool parts_take(struct parts *parts, struct taker *taker, uint64_t elapsed, struct chunk *chunk)
{
    bool takes_one = taker->part == NO_PART || parts->is_step_by_step;
    taker->since = elapsed;
    if (parts->is_in_order)
        return take_in_order(parts, taker, elapsed, chunk);
    while (taker->part == NO_PART || !take_own(parts, taker, elapsed, chunk)) {
        if (taker->part == 0 && parts->slots == 1 && parts->threads == 1)
            return false;
        unsigned victim;
        while ((victim = choose_victim(parts, taker)) != NO_PART && !steal_from(parts, taker, victim, chunk))
            mark_empty(parts, victim);
        if (victim == NO_PART)
            return false;
        if (takes_one) {
            taker->size = 1;
            return true;
        }
        parts->array[taker->part].steps = pack(parts, chunk->first, chunk->end);
        mark(parts, taker->part, true);
    }
    return true;
}
