/* What DPC++ needs for `device_global` and `assert`. */
#include "support/child.h"
#include "support/spirv_frame.h"
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef cl_int transfer_function(cl_command_queue, cl_program, const char *name, cl_bool blocking,
                                 size_t size, size_t offset, void *host, cl_uint, const cl_event *,
                                 cl_event *);

static cl_int transfer(const char *function, cl_program program, const char *name, size_t offset,
                       cl_int *value)
{
    return ((transfer_function *)extension_function(function))(queue, program, name, true, sizeof *value,
                                                               offset, value, 0, NULL, NULL);
}
#define READ(...) transfer("clEnqueueReadGlobalVariableINTEL", __VA_ARGS__)
#define WRITE(...) transfer("clEnqueueWriteGlobalVariableINTEL", __VA_ARGS__)

static const char counters[] =
    SOURCE(global int steps[2] = {1, 2}; global int total; static global int hidden; constant int fixed = 3;
           kernel void k(global int *out) { *out = total += steps[1] + fixed + hidden++; });

static void the_host_shares_variables_with_kernels(void)
{
    open_device(NULL);
    cl_program program = build_program(counters, "-cl-std=CL2.0");
    cl_int value, out[1];
    assert_ok(READ(program, "steps", 4, &value));
    assert_int_equal(value, 2);
    assert_ok(WRITE(program, "steps", 4, &(cl_int){40}));
    run_kernel(make_kernel(program, "k"), RANGE(1, 1), ARRAY(out));
    assert_ok(READ(program, "total", 0, &value));
    assert_int_equal(value, 43);

    assert_status(READ(program, "hidden", 0, &value), CL_INVALID_ARG_VALUE);
    assert_status(WRITE(program, "fixed", 0, &value), CL_INVALID_ARG_VALUE);
    assert_status(READ(program, "steps", 5, &value), CL_INVALID_VALUE);
    assert_status(READ(program, "steps", SIZE_MAX, &value), CL_INVALID_VALUE);
    assert_status(READ(program, NULL, 0, &value), CL_INVALID_VALUE);
    assert_status(READ(program, "steps", 0, NULL), CL_INVALID_VALUE);
    assert_status(READ(NULL, "steps", 0, &value), CL_INVALID_PROGRAM);
    assert_status(READ(make_program(counters), "steps", 0, &value), CL_INVALID_PROGRAM_EXECUTABLE);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    assert_status(READ(make_program(counters), "steps", 0, &value), CL_INVALID_CONTEXT);
}

static void a_transfer_outlives_its_program(void)
{
    open_device(NULL);
    cl_program program = build_program("global int large[1 << 20] = {7};", "-cl-std=CL2.0");
    cl_event gate = clCreateUserEvent(context, NULL), done;
    cl_int value = 0;
    transfer_function *enqueue_read = extension_function("clEnqueueReadGlobalVariableINTEL");
    assert_ok(enqueue_read(queue, program, "large", false, sizeof value, 0, &value, 1, &gate, &done));
    assert_ok(clReleaseProgram(program));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &done));
    assert_int_equal(value, 7);
    cl_command_type type;
    assert_ok(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    assert_int_equal(type, WEFT_COMMAND_READ_GLOBAL_VARIABLE_INTEL);
}

/* The assembler does not know the decoration. In the draft, 0 is Read; in the final form, 2 is Write. */
static void a_decoration_names_a_variable_and_limits_access(void)
{
    open_device(NULL);
    cl_program program = MODULE(.annotations = "OpDecorate %a !6147 !0 \"b\" OpDecorate %b !6188 !2 \"in\" "
                                               "OpDecorate %b LinkageAttributes \"b\" Export",
                                .declarations = "%a = OpVariable %ints CrossWorkgroup %c3 "
                                                "%b = OpVariable %ints CrossWorkgroup %c1",
                                .body = "%l = OpLoad %int %a %m = OpLoad %int %b %r = OpIMul %int %l %m");
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_int value, out[1];
    assert_ok(READ(program, "b", 0, &value));
    assert_int_equal(value, 3);
    assert_status(WRITE(program, "b", 0, &value), CL_INVALID_OPERATION);
    assert_status(READ(program, "in", 0, &value), CL_INVALID_OPERATION);
    assert_ok(WRITE(program, "in", 0, &(cl_int){5}));
    run_kernel(make_kernel(program, "k"), RANGE(1, 1), ARRAY(out));
    assert_int_equal(*out, 15);
}

/* Work-item 70 fails. The module brings a stand-in for the function, as DPC++'s do. */
static void run_assertion(size_t items)
{
    open_device(NULL);
    cl_program program =
        MODULE(.annotations = "OpName %fail \"__devicelib_assert_fail\"",
               .declarations =
                   "%text = OpTypePointer Generic %char %longs = OpTypePointer CrossWorkgroup %long "
                   "%letters = OpConstant %long 0x6b6f %ok = OpVariable %longs CrossWorkgroup %letters "
                   "%any = OpTypePointer Generic %long %c70 = OpConstant %int 70 %l1 = OpConstant %long 1 "
                   "%type = OpTypeFunction %void %text %text %int %text %long %long %long %long %long %long",
               .body =
                   "%bad = OpIEqual %bool %x %c70 OpBranchConditional %bad %then %else %then = OpLabel "
                   "%g = OpPtrCastToGeneric %any %ok %t = OpBitcast %text %g "
                   "%v = OpFunctionCall %void %fail %t %t %c3 %t %wide %l1 %l1 %l1 %l1 %wide OpBranch %else "
                   "%else = OpLabel %r = OpCopyObject %int %x",
               .ending = "%fail = OpFunction %void None %type %p0 = OpFunctionParameter %text "
                         "%p1 = OpFunctionParameter %text %p2 = OpFunctionParameter %int %p3 = "
                         "OpFunctionParameter %text "
                         "%p4 = OpFunctionParameter %long %p5 = OpFunctionParameter %long %p6 = "
                         "OpFunctionParameter %long "
                         "%p7 = OpFunctionParameter %long %p8 = OpFunctionParameter %long %p9 = "
                         "OpFunctionParameter %long "
                         "%silent = OpLabel OpReturn OpFunctionEnd");
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_int out[128];
    run_kernel(make_kernel(program, "k"), RANGE(items, 0), ARRAY(out));
    assert_int_equal(out[items - 1], items - 1);
}

static void an_assertion_that_holds_does_nothing(void)
{
    run_assertion(70);
}

static void an_assertion_that_fails_says_so_and_aborts(void **state)
{
    (void)state;
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    if (fork() == 0) {
        dup2(ends[1], STDERR_FILENO);
        run_assertion(128);
        _exit(0);
    }
    close(ends[1]);
    char said[256] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    assert_true(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_string_equal(said, "ok:3: ok: global id: [70,1,1], local id: [1,1,70] Assertion `ok` failed.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_child(the_host_shares_variables_with_kernels),
        test_in_child(a_transfer_outlives_its_program),
        test_in_child(a_decoration_names_a_variable_and_limits_access),
        test_in_child(an_assertion_that_holds_does_nothing),
        cmocka_unit_test(an_assertion_that_fails_says_so_and_aborts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
