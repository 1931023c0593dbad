/* A transfer's bytes are numbered row by row and cut into chunks, which are the pool's units. One that
 * would only flush the cache uses streaming stores, which also spare reading the target. */
#include "devices/cpu/transfer.h"
#include "devices/cpu/machine.h"
#include "util/common.h"
#include <stdatomic.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10,
    BLOCK_SIZE = MAX_PATTERN_SIZE, /* what one turn of a loop stores */
    BYTES_PER_NANOSECOND = 32,     /* of one thread, in the cache */
    SHORTEST_STREAMED_ROW = 1024,
};

typedef char block __attribute__((vector_size(BLOCK_SIZE), aligned(CACHE_LINE), may_alias));

/* Stores are as wide as the CPU allows. */
#ifdef __x86_64__
#define FOR_EACH_ISA __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_ISA
#endif

struct transfer {
    struct box target, source;
    const char *pattern; /* of a fill, repeated to two blocks; NULL for a copy */
    bool streams;
};

/* A row of a box. */
struct row {
    size_t y, z;
};

static char *start_of(const struct box *box, struct row row)
{
    return box->data + row.z * box->slice_pitch + row.y * box->row_pitch;
}

static struct row row_after(const struct box *box, struct row row)
{
    return row.y + 1 < box->height ? (struct row){row.y + 1, row.z} : (struct row){0, row.z + 1};
}

/* A box as its slices, or as its rows if it has one slice. A lone row has a pitch of 0. */
struct layers {
    struct box first;
    size_t count, pitch;
};

static struct layers layers_of(const struct box *box)
{
    struct layers layers = {*box, box->depth, box->slice_pitch};
    layers.first.depth = 1;
    if (box->depth == 1) {
        layers.first.height = 1;
        layers.count = box->height;
        layers.pitch = box->height > 1 ? box->row_pitch : 0;
    }
    return layers;
}

/* Tries only the layers that lie between the box's ends. */
static bool layers_overlap(const struct layers *layers, const struct box *box)
{
    const char *first_end = box_end(&layers->first), *end = box_end(box);
    struct box layer = layers->first;
    for (size_t i = box->data < first_end ? 0 : (size_t)(box->data - first_end) / layers->pitch + 1;
         i < layers->count && (layer.data = layers->first.data + i * layers->pitch) < end; i++)
        if (boxes_overlap(&layer, box))
            return true;
    return false;
}

bool boxes_overlap(const struct box *first, const struct box *second)
{
    if (box_end(first) <= second->data || box_end(second) <= first->data)
        return false;
    const struct layers a = layers_of(first), b = layers_of(second);
    if (a.pitch != b.pitch)
        return a.pitch > b.pitch ? layers_overlap(&a, second) : layers_overlap(&b, first);
    /* Two layers that meet still do when both are moved back, until one is its box's first. */
    return !a.pitch || layers_overlap(&a, &b.first) || layers_overlap(&b, &a.first);
}

static size_t bytes_to_cache_line(const char *address, size_t limit)
{
    return min_u64(-(uintptr_t)address % CACHE_LINE, limit);
}

FOR_EACH_ISA static void stream_span(char *target, const char *source, size_t size)
{
    size_t done = bytes_to_cache_line(target, size);
    memcpy(target, source, done);
    for (; size - done >= BLOCK_SIZE; done += BLOCK_SIZE) {
        block bytes;
        memcpy(&bytes, source + done, BLOCK_SIZE);
        __builtin_nontemporal_store(bytes, (block *)(target + done));
    }
    memcpy(target + done, source + done, size - done);
}

/* AMD's CPUs zero cache lines in memory twice as fast as they can store to them. False on others. */
static bool stream_zeros(block *blocks, size_t count)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("clzero"))
        return false;
    for (char *line = (char *)blocks; line < (char *)(blocks + count); line += CACHE_LINE)
        __asm__ volatile("clzero" : : "a"(line) : "memory");
    return true;
#else
    (void)blocks, (void)count;
    return false;
#endif
}

FOR_EACH_ISA static void fill_span(char *target, const char *pattern, size_t size, bool streams)
{
    size_t head = bytes_to_cache_line(target, size), count = (size - head) / BLOCK_SIZE;
    block bytes, *blocks = (block *)(target + head);
    memcpy(&bytes, pattern + head, BLOCK_SIZE);

    memcpy(target, pattern, head);
    if (!streams)
        for (size_t i = 0; i < count; i++)
            blocks[i] = bytes;
    else if (__builtin_reduce_or(bytes) || !stream_zeros(blocks, count))
        for (size_t i = 0; i < count; i++)
            __builtin_nontemporal_store(bytes, &blocks[i]);
    memcpy(target + head + count * BLOCK_SIZE, pattern + head, (size - head) % BLOCK_SIZE);
}

static void run_span(const struct transfer *transfer, struct row row, size_t column, size_t size)
{
    char *target = start_of(&transfer->target, row) + column;
    if (transfer->pattern)
        fill_span(target, transfer->pattern, size, transfer->streams);
    else if (transfer->streams)
        stream_span(target, start_of(&transfer->source, row) + column, size);
    else
        memmove(target, start_of(&transfer->source, row) + column, size);
}

/* Streaming stores are weakly ordered even on x86, where a C fence need not cover them. */
static void finish_streaming(void)
{
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

static void run_chunks(void *data, uint64_t first, uint64_t end)
{
    const struct transfer *transfer = data;
    size_t width = transfer->target.width, start = first * CHUNK_SIZE;
    size_t left = min_u64(end * CHUNK_SIZE, box_volume(&transfer->target)) - start;
    struct row row = {start / width % transfer->target.height, start / width / transfer->target.height};
    for (size_t column = start % width; left; row = row_after(&transfer->target, row), column = 0) {
        size_t size = min_u64(width - column, left);
        run_span(transfer, row, column, size);
        left -= size;
    }
    if (transfer->streams)
        finish_streaming();
}

static bool has_gaps_between_rows(const struct box *box)
{
    return box->height > 1 && box->row_pitch != box->width;
}

/* Each slice becomes one row. */
static struct box with_rows_joined(const struct box *box)
{
    return (struct box){box->data, box->width * box->height, box->depth, 1, box->slice_pitch, 0};
}

static void join_rows(struct transfer *transfer)
{
    while (transfer->target.height * transfer->target.depth > 1 &&
           !has_gaps_between_rows(&transfer->target) && !has_gaps_between_rows(&transfer->source)) {
        transfer->target = with_rows_joined(&transfer->target);
        transfer->source = with_rows_joined(&transfer->source);
    }
}

static void run_transfer(struct cpu_share cpus, struct transfer *transfer)
{
    size_t volume = box_volume(&transfer->target);
    if (!volume)
        return;
    join_rows(transfer);
    if (volume <= CHUNK_SIZE) {
        run_chunks(transfer, 0, 1);
        return;
    }
    size_t touched = transfer->pattern ? volume : 2 * volume;
    transfer->streams =
        touched > machine()->last_cache_bytes && transfer->target.width >= SHORTEST_STREAMED_ROW;
    const struct cpu_plan plan = cpu_plan_for_cost(volume / BYTES_PER_NANOSECOND, cpus.count);
    pool_run(cpus, &(struct range){run_chunks, transfer, divide_up(volume, CHUNK_SIZE), 1}, &plan);
}

void transfer_copy(struct cpu_share cpus, const struct box *target, const struct box *source)
{
    if (memcmp(target, source, sizeof *target) != 0)
        run_transfer(cpus, &(struct transfer){.target = *target, .source = *source});
}

void transfer_fill(struct cpu_share cpus, const struct box *target, const void *pattern, size_t pattern_size)
{
    char repeated[2 * BLOCK_SIZE];
    memcpy(repeated, pattern, pattern_size);
    for (size_t size = pattern_size; size < sizeof repeated; size *= 2)
        memcpy(repeated + size, repeated, size);
    run_transfer(cpus, &(struct transfer){.target = *target, .source = *target, .pattern = repeated});
}
