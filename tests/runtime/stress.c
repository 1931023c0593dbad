/* Eight threads use queues, user events, callbacks, kernels and command-buffers at random, and a model says
 * what must have happened. Some are bound to a CPU, callbacks block, two queues are on sub-devices, and
 * programs are compiled in the background. usage: runtime_stress [SECONDS [SEED]]
 *
 * In a round, the threads add nodes to one graph. A node waits for earlier nodes of any thread. The model: a
 * node fails exactly if something that it waits for fails; it runs once if it does not, and only after those
 * and after its thread's earlier nodes in the same in-order queue; and each callback is called once. */
#include "support/command_buffers.h"
#include "support/events.h"
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { THREADS = 8, QUEUES = 4, STEPS = 40, MAX_INPUTS = 3, NODES = THREADS * STEPS };
enum kind { USER, CALL, MARKER, BARRIER, REPLAY, LAUNCH, MEETING, KINDS };

/* Some programs last long enough to be tuned and to hold trials. Its loop and gather give it challengers. */
enum { LEAST_ROUNDS = 25, TABLE_BITS = 10, TABLE = 1 << TABLE_BITS, LAUNCH_ITEMS = 32 * TABLE };
static const char source[] = SOURCE(
    kernel void halve(global int *cells, int cell, global int *halves) {
        int steps = SALT;
        for (int at = get_global_id(0) % TABLE; at; at = halves[at])
            steps++;
        atomic_add(&cells[cell], steps);
    }

    kernel void meet(global int *cells, int cell) {
        atomic_inc(&cells[cell]);
        while (atomic_or(&cells[cell], 0) < get_num_groups(0)) {
        }
    });

struct node {
    enum kind kind;
    cl_event event;
    bool must_fail;
    atomic_bool is_set; /* of a user event */
    struct node *inputs[MAX_INPUTS], *predecessor;
    cl_uint input_count;
    atomic_int runs, callbacks;
    size_t groups; /* of a meeting */
};

static struct command_buffer_functions khr;
static cl_device_id devices[QUEUES]; /* of the queues: the whole device twice, and its halves */
static cpu_set_t all_cpus;
static double seconds;
static uint64_t first_seed = 1;

/* The round's. A node is listed once it has its event. */
static struct node nodes[THREADS][STEPS], *_Atomic listed[NODES];
static atomic_int listed_count, callbacks_due, callbacks_made, violations;
static cl_command_queue queues[QUEUES]; /* the odd ones are out of order */
static cl_mem cells[THREADS];           /* each step's REPLAY, LAUNCH or MEETING writes its own cell */
static cl_program program;
static int salt;

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char *text)
{
    if (!holds && violations++ < 10)
        fprintf(stderr, "violated: %s\n", text);
}

static void run_node(void *argument)
{
    struct node *node = *(struct node **)argument;
    for (cl_uint i = 0; i < node->input_count; i++)
        EXPECT(node->inputs[i]->kind == USER ? node->inputs[i]->is_set
                                             : node->inputs[i]->kind != CALL || node->inputs[i]->runs);
    EXPECT(!node->predecessor || node->predecessor->must_fail || node->predecessor->runs);
    node->runs++;
}

/* Threads hold it while they wait. */
static pthread_mutex_t application_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_releasing;

static void pass_lock(void)
{
    pthread_mutex_lock(&application_lock);
    pthread_mutex_unlock(&application_lock);
}

static void note_destruction(cl_mem buffer, void *unused)
{
    (void)buffer, (void)unused;
    if (!is_releasing)
        pass_lock();
    callbacks_made++;
}

static void note_callback(cl_event event, cl_int status, void *data)
{
    struct node *node = data;
    EXPECT(event == node->event && (status < 0) == node->must_fail);
    EXPECT(clReleaseEvent(event) == CL_SUCCESS);
    pass_lock();
    node->callbacks--;
    callbacks_made++;
}

struct actor {
    int index, step;
    uint64_t seed;
    struct node *last_call[QUEUES];
};

static unsigned choose(struct actor *actor, unsigned count)
{
    return next_random(&actor->seed) % count;
}

/* One of the latest, which are likely to be unfinished. May be NULL. */
static struct node *choose_node(struct actor *actor)
{
    int index = listed_count - 1 - (int)choose(actor, 12);
    return index >= 0 ? listed[index] : NULL;
}

/* Half of them span a second queue, and do a fill there that is large enough to be shared out. */
static cl_int enqueue_replay(struct actor *actor, unsigned which, const cl_event *inputs, struct node *node)
{
    enum { LARGE = 1 << 19 };
    cl_int status;
    cl_command_queue on[] = {queues[which], queues[(which + 1 + choose(actor, QUEUES - 1)) % QUEUES]};
    cl_uint count = 1 + choose(actor, 2);
    cl_command_buffer_khr commands = khr.create(count, on, NULL, &status);
    status |= khr.fill(commands, on[0], NULL, cells[actor->index], &(int){1}, sizeof(int),
                       actor->step * sizeof(int), sizeof(int), 0, NULL, NULL, NULL);
    if (count > 1) {
        cl_mem large = clCreateBuffer(context, 0, LARGE, NULL, NULL);
        status |= khr.fill(commands, on[1], NULL, large, "x", 1, 0, LARGE, 0, NULL, NULL, NULL);
        status |= clReleaseMemObject(large);
    }
    status |= khr.finalize(commands);
    status |= khr.enqueue(0, NULL, commands, node->input_count, inputs, &node->event);
    return status | khr.release(commands);
}

static cl_int enqueue_meeting(struct actor *actor, unsigned which, const cl_event *inputs, struct node *node)
{
    cl_int status;
    cl_uint units;
    cl_kernel kernel = clCreateKernel(program, "meet", &status);
    status |= clGetDeviceInfo(devices[which], CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    node->groups = 1 + choose(actor, units);
    status |= clSetKernelArg(kernel, 0, sizeof(cl_mem), &cells[actor->index]);
    status |= clSetKernelArg(kernel, 1, sizeof(int), &actor->step);
    status |= clEnqueueNDRangeKernel(queues[which], kernel, 1, NULL, &node->groups, &(size_t){1},
                                     node->input_count, inputs, &node->event);
    return status | clReleaseKernel(kernel);
}

/* The command outlives the application's references to its kernel and its table. */
static cl_int enqueue_launch(struct actor *actor, cl_command_queue on, const cl_event *inputs,
                             struct node *node)
{
    int halves[TABLE];
    for (int i = 0; i < TABLE; i++)
        halves[i] = i / 2;
    cl_int status;
    cl_mem table = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof halves, halves, NULL);
    cl_kernel kernel = clCreateKernel(program, "halve", &status);
    status |= clSetKernelArg(kernel, 0, sizeof(cl_mem), &cells[actor->index]);
    status |= clSetKernelArg(kernel, 1, sizeof(int), &actor->step);
    status |= clSetKernelArg(kernel, 2, sizeof(cl_mem), &table);
    status |= clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){LAUNCH_ITEMS}, NULL, node->input_count,
                                     inputs, &node->event);
    callbacks_due++;
    status |= clSetMemObjectDestructorCallback(table, note_destruction, NULL);
    is_releasing = true;
    status |= clReleaseMemObject(table);
    is_releasing = false;
    return status | clReleaseKernel(kernel);
}

static int expected_cell(const struct node *node)
{
    int steps_of_table = (TABLE_BITS - 1) * TABLE + 1;
    if (node->must_fail)
        return 0;
    if (node->kind == MEETING)
        return (int)node->groups;
    return node->kind == LAUNCH ? LAUNCH_ITEMS / TABLE * steps_of_table + LAUNCH_ITEMS * salt
                                : node->kind == REPLAY;
}

static cl_int enqueue_node(struct actor *actor, struct node *node)
{
    cl_event events[MAX_INPUTS];
    for (unsigned tries = choose(actor, MAX_INPUTS + 1); tries; tries--) {
        struct node *input = choose_node(actor);
        if (!input)
            continue;
        events[node->input_count] = input->event;
        node->inputs[node->input_count++] = input;
        node->must_fail |= input->must_fail;
    }
    const cl_event *inputs = node->input_count ? events : NULL;
    unsigned which = choose(actor, QUEUES);
    switch (node->kind) {
    case CALL:
        node->predecessor = which % 2 ? NULL : actor->last_call[which];
        actor->last_call[which] = node;
        return clEnqueueNativeKernel(queues[which], run_node, &node, sizeof node, 0, NULL, NULL,
                                     node->input_count, inputs, &node->event);
    case MARKER:
        return clEnqueueMarkerWithWaitList(queues[which], node->input_count, inputs, &node->event);
    case BARRIER:
        return clEnqueueBarrierWithWaitList(queues[which], node->input_count, inputs, &node->event);
    case LAUNCH:
        return enqueue_launch(actor, queues[which], inputs, node);
    case MEETING:
        return enqueue_meeting(actor, which, inputs, node);
    default:
        return enqueue_replay(actor, which, inputs, node);
    }
}

static void add_node(struct actor *actor)
{
    struct node *node = &nodes[actor->index][actor->step];
    node->kind = choose(actor, 2) ? CALL : choose(actor, KINDS);
    if (node->kind == USER) {
        node->must_fail = choose(actor, 8) == 0;
        node->event = clCreateUserEvent(context, NULL);
    } else {
        EXPECT(enqueue_node(actor, node) == CL_SUCCESS);
    }
    listed[listed_count++] = node;
}

/* A thread does this before it waits, so every wait ends. */
static void set_own_user_events(struct actor *actor)
{
    for (struct node *node = nodes[actor->index]; node <= &nodes[actor->index][actor->step]; node++)
        if (node->kind == USER && !atomic_exchange(&node->is_set, true))
            EXPECT(clSetUserEventStatus(node->event, node->must_fail ? -1 : CL_COMPLETE) == CL_SUCCESS);
}

/* Its kernel is being compiled ahead of need when it is released. */
static void build_and_drop_program(struct actor *actor)
{
    char options[64];
    snprintf(options, sizeof options, "-DSALT=%u -DTABLE=1", choose(actor, 1000));
    EXPECT(clReleaseProgram(build_program(source, options)) == CL_SUCCESS);
}

static void bind_to_some_cpu(struct actor *actor)
{
    cpu_set_t one = {0};
    unsigned cpu = choose(actor, CPU_SETSIZE);
    while (!CPU_ISSET(cpu, &all_cpus))
        cpu = choose(actor, CPU_SETSIZE);
    CPU_SET(cpu, &one);
    EXPECT(sched_setaffinity(0, sizeof one, &one) == 0);
}

static void disturb(struct actor *actor, struct node *node)
{
    cl_command_queue some_queue = queues[choose(actor, QUEUES)];
    switch (choose(actor, 16)) {
    case 0:
        set_own_user_events(actor);
        EXPECT((clWaitForEvents(1, &node->event) != CL_SUCCESS) == node->must_fail);
        EXPECT(node->kind != CALL || node->runs == !node->must_fail);
        break;
    case 1:
        set_own_user_events(actor);
        EXPECT(clFinish(some_queue) == CL_SUCCESS);
        break;
    case 2:
        EXPECT(clRetainCommandQueue(some_queue) == CL_SUCCESS &&
               clReleaseCommandQueue(some_queue) == CL_SUCCESS);
        break;
    case 3:
        EXPECT(status_of(node->event) >= 0 || node->must_fail);
        break;
    case 4:
    case 5:
        node->callbacks++;
        callbacks_due++;
        EXPECT(clRetainEvent(node->event) == CL_SUCCESS);
        EXPECT(clSetEventCallback(node->event, CL_COMPLETE, note_callback, node) == CL_SUCCESS);
        break;
    case 6:
        set_own_user_events(actor);
        pthread_mutex_lock(&application_lock);
        EXPECT(clFinish(some_queue) == CL_SUCCESS);
        pthread_mutex_unlock(&application_lock);
        break;
    case 7:
        if (choose(actor, 100) == 0)
            build_and_drop_program(actor);
        else if (choose(actor, 4) == 0)
            bind_to_some_cpu(actor);
        break;
    }
}

static void *act(void *data)
{
    struct actor *actor = data;
    for (;; actor->step++) {
        add_node(actor);
        struct node *node = choose_node(actor);
        if (node)
            disturb(actor, node);
        if (actor->step == STEPS - 1)
            break;
    }
    set_own_user_events(actor);
    return NULL;
}

static void check_thread(int thread)
{
    int written[STEPS];
    for (struct node *node = nodes[thread]; node < nodes[thread] + STEPS; node++)
        EXPECT((clWaitForEvents(1, &node->event) != CL_SUCCESS) == node->must_fail);
    read_buffer(cells[thread], sizeof written, written);
    for (int step = 0; step < STEPS; step++) {
        const struct node *node = &nodes[thread][step];
        EXPECT(node->runs == (node->kind == CALL && !node->must_fail));
        EXPECT(written[step] == expected_cell(node));
        EXPECT(node->callbacks == 0);
        assert_ok(clReleaseEvent(node->event));
    }
    assert_ok(clReleaseMemObject(cells[thread]));
}

/* Each salt comes back now and then, to find its variants in the disk cache. */
static void build_next_program(void)
{
    char options[64];
    salt = (salt + 1) % 20;
    snprintf(options, sizeof options, "-DSALT=%d -DTABLE=%d", salt, TABLE);
    program = build_program(source, options);
}

static void play_round(uint64_t seed, bool ends_program)
{
    memset(nodes, 0, sizeof nodes);
    memset(listed, 0, sizeof listed);
    listed_count = 0;
    for (int i = 0; i < QUEUES; i++)
        queues[i] = clCreateCommandQueue(context, devices[i],
                                         i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);

    pthread_t threads[THREADS];
    struct actor actors[THREADS];
    for (int i = 0; i < THREADS; i++) {
        cells[i] = make_buffer(STEPS * sizeof(int), NULL);
        actors[i] = (struct actor){.index = i, .seed = seed * THREADS + i};
        assert_int_equal(pthread_create(&threads[i], NULL, act, &actors[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    if (ends_program)
        assert_ok(clReleaseProgram(program));
    for (int i = 0; i < QUEUES; i++)
        assert_ok(clReleaseCommandQueue(queues[i]));
    assert_true(reaches(&callbacks_made, callbacks_due));
    for (int i = 0; i < THREADS; i++)
        check_thread(i);
    if (violations)
        fail_msg("the round with seed %lu broke the model", seed);
}

static void random_use_follows_the_model(void **state)
{
    (void)state;
    khr = find_command_buffer_functions();
    time_t start = time(NULL);
    uint64_t round = 0;
    do {
        build_next_program();
        for (int left = LEAST_ROUNDS << salt % 5; left--;)
            play_round(first_seed + round++, !left);
    } while (difftime(time(NULL), start) < seconds);
    print_message("%lu rounds\n", round);
}

/* A device of one CPU has no halves, and stands in for them. */
static int open_with_halves(void **state)
{
    cl_uint units;
    sched_getaffinity(0, sizeof all_cpus, &all_cpus);
    open_device(state);
    close_device(state);
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    for (int i = 0; i < QUEUES; i++)
        devices[i] = device;
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, units / 2,
                                                   units - units / 2, 0, 0};
    if (units > 1)
        assert_ok(clCreateSubDevices(device, halves, 2, &devices[2], NULL));
    context = clCreateContext(NULL, QUEUES, devices, NULL, NULL, NULL);
    queue = make_queue(0);
    return 0;
}

int main(int argc, char **argv)
{
    seconds = argc > 1 ? strtod(argv[1], NULL) : 0;
    first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_use_follows_the_model)};
    return cmocka_run_group_tests(tests, open_with_halves, close_device);
}
