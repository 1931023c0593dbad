/* Kernels that enqueue kernels, for device_enqueue.c. Each starts as one work-item. */
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ONE ndrange_1D(1)

enum { ITEMS = 1000 };

/* Every step turns the right value of the step before into its own, so only the right order ends on 1. */
kernel void ordered_by_events(global int *out, queue_t queue)
{
    clk_event_t gate = create_user_event(), halves[2], both;
    out[ITEMS] = is_valid_event(gate) && !is_valid_event(CLK_NULL_EVENT);
    int failures = enqueue_kernel(queue, NO_WAIT, ndrange_1D(ITEMS / 2), 1, &gate, &halves[0], ^{
      out[get_global_id(0)] = out[ITEMS + 1] * 7;
    });
    failures |= enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP,
                               ndrange_1D(ITEMS / 2, ITEMS / 2, 48), 0, NULL, &halves[1], ^{
                                 size_t id = get_global_id(0);
                                 enqueue_kernel(queue, NO_WAIT, ONE, ^{
                                   out[id] = 7;
                                 });
                               });
    failures |= enqueue_marker(queue, 2, halves, &both);
    failures |= enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(ITEMS), 1, &both, NULL, ^{
      out[get_global_id(0)] = out[get_global_id(0)] == 7;
    });
    failures |= enqueue_kernel(queue, NO_WAIT, ONE, ^{
      out[ITEMS + 1] = 1;
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    });
    release_event(halves[0]);
    release_event(halves[1]);
    release_event(both);
    out[ITEMS] &= !failures;
}

kernel void local_memory_and_captures(global int *out, queue_t queue)
{
    const long16 wide = out[0] + 5;
    const size_t global_size[2] = {ITEMS / 10, 10}, local_size[2] = {32, 1};
    void (^reverse)(local void *, local void *) = ^(local void *first, local void *second) {
      local int *ids = first;
      local char *mark = second;
      size_t id = get_local_id(0), mirror = get_local_size(0) - 1 - id;
      ids[id] = id;
      if (id == 0)
          *mark = wide.sf;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_linear_id()] = ids[mirror] == mirror && *mark == 5;
    };
    out[ITEMS] = !enqueue_kernel(queue, NO_WAIT, ndrange_2D(global_size, local_size), reverse, 128U, 1U);
    out[ITEMS + 1] =
        get_kernel_work_group_size(reverse) >= get_kernel_preferred_work_group_size_multiple(reverse);
}

kernel void profiled(global ulong *times, queue_t queue)
{
    clk_event_t done;
    enqueue_kernel(queue, NO_WAIT, ONE, 0, NULL, &done, ^{
      enqueue_kernel(queue, NO_WAIT, ONE, ^{
        times[2] = 1;
      });
    });
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, times);
    release_event(done);
}

/* Longer than the queue or the event pool could hold, if links outlived their turn. */
kernel void chain(global int *out, queue_t queue)
{
    clk_event_t unused;
    if (++*out < 100000 && !enqueue_kernel(
                               queue, NO_WAIT, ONE, 0, NULL, &unused,
                               ^{
                                 chain(out, queue);
                               }))
        release_event(unused);
}

void split(global int *leaves, queue_t queue, int depth)
{
    if (depth == 0)
        atomic_inc(leaves);
    for (int i = 0; depth > 0 && i < 2; i++)
        enqueue_kernel(queue, NO_WAIT, ONE, ^{
          split(leaves, queue, depth - 1);
        });
}

kernel void tree(global int *out, queue_t queue)
{
    clk_event_t grown;
    enqueue_kernel(queue, NO_WAIT, ONE, 0, NULL, &grown, ^{
      split(out, queue, 12);
    });
    enqueue_kernel(queue, NO_WAIT, ONE, 1, &grown, NULL, ^{
      out[1] = out[0];
    });
    release_event(grown);
}

/* Leaks its events, which must do no harm. */
kernel void refused(global int *out, queue_t queue)
{
    void (^count)(void) = ^{
      atomic_inc(out);
    };
    clk_event_t event = CLK_NULL_EVENT;
    queue_t none = CLK_NULL_QUEUE;
    out[2] = enqueue_kernel(none, NO_WAIT, ONE, count);
    out[3] = enqueue_kernel(queue, NO_WAIT, ndrange_1D(1 << 20, 1 << 20), count);
    out[4] = enqueue_kernel(queue, NO_WAIT, ONE, 1, &event, NULL, count);
    out[5] = enqueue_kernel(queue, NO_WAIT, ONE,
                            ^(local void *unused){
                            },
                            0U);
    while (is_valid_event(create_user_event())) {
    }
    out[6] = enqueue_kernel(queue, NO_WAIT, ONE, 0, NULL, &event, count);
    while (!(out[7] = enqueue_kernel(queue, NO_WAIT, ONE, count)))
        out[1]++;
}

/* Sets the gate to the status in out[1], unless that is positive. */
kernel void gated(global int *out, queue_t queue)
{
    enqueue_kernel(queue, NO_WAIT, ONE, ^{
      clk_event_t gate = create_user_event();
      enqueue_kernel(queue, NO_WAIT, ONE, 1, &gate, NULL, ^{
        out[0] = 1;
      });
      if (out[1] <= 0)
          set_user_event_status(gate, out[1]);
      release_event(gate);
    });
}
