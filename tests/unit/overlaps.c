/* Boxes and trees of spans, against answers that are found byte by byte. */
#include "devices/cpu/transfer.h"
#include "runtime/watch/spans.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROOM = 1024 };

static size_t below(size_t limit)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (size_t)nrand48(seed) % limit;
}

static struct box random_box(char *bytes)
{
    struct box box = box_of_bytes(bytes + below(64), 1 + below(4));
    box.height = 1 + below(4);
    box.depth = 1 + below(4);
    box.row_pitch = box.width + below(8);
    box.slice_pitch = (box.height - 1) * box.row_pitch + box.width + below(24);
    return box;
}

/* Gives whether a byte was marked already. */
static bool mark(const struct box *box)
{
    bool was_marked = false;
    for (size_t i = 0; i < box_volume(box); i++) {
        size_t row = i / box->width;
        was_marked |= box->data[row / box->height * box->slice_pitch + row % box->height * box->row_pitch +
                                i % box->width]++ != 0;
    }
    return was_marked;
}

static void boxes_overlap_where_they_share_a_byte(void **state)
{
    (void)state;
    for (int round = 0; round < 100000; round++) {
        char bytes[ROOM] = {0};
        struct box first = random_box(bytes), second = random_box(bytes);
        if (round % 2) {
            second = (struct box){second.data,  1 + below(first.width), 1 + below(first.height),
                                  second.depth, first.row_pitch,        first.slice_pitch};
        }
        mark(&first);
        assert_int_equal(boxes_overlap(&first, &second), mark(&second));
    }
}

/* Going through the rows would take hours. */
static void tall_boxes_take_no_time(void **state)
{
    (void)state;
    static char base[8];
    const size_t many = (size_t)1 << 22;
    const struct box left = {base, 4, many, many, 8, 8 * many};
    struct box right = left;
    right.data += 4;
    assert_false(boxes_overlap(&left, &right));
    right.data++;
    assert_true(boxes_overlap(&left, &right));
}

static bool count_span(struct span *span, void *count)
{
    (void)span;
    ++*(size_t *)count;
    return false;
}

static void a_tree_finds_all_spans_in_a_range(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    struct span spans[COUNT] = {0}, *root = NULL;
    for (int round = 0; round < 20000; round++) {
        size_t chosen = below(COUNT), start = below(ROOM), end = start + 1 + below(32);
        spans_remove(&root, &spans[chosen]);
        spans[chosen] = (struct span){.number = chosen};
        if (below(4)) {
            spans[chosen].start = 8 * below(ROOM / 8);
            spans[chosen].end = spans[chosen].start + 1 + below(64);
            spans_add(&root, &spans[chosen]);
        }
        size_t expected = 0, found = 0;
        for (size_t i = 0; i < COUNT; i++)
            expected += spans[i].start < end && start < spans[i].end;
        assert_null(spans_find(root, start, end, count_span, &found));
        assert_int_equal(found, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_overlap_where_they_share_a_byte),
        cmocka_unit_test(tall_boxes_take_no_time),
        cmocka_unit_test(a_tree_finds_all_spans_in_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
