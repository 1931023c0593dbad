/* Runs a program's constructors and destructors, and starts its first compiles. */
#include "runtime/program/startup.h"
#include "runtime/launch/grid.h"
#include "runtime/launch/ndrange.h"
#include "runtime/objects/device.h"
#include "runtime/store/compiler_library.h"
#include "runtime/variants/prepare.h"
#include <stdlib.h>

/* A program with more kernels than this usually runs only some, so each waits for its clCreateKernel. */
enum { FEW_KERNELS = 4 };

/* Runs each kernel that has this flag, as one work-item. There is no queue that it could enqueue on. */
static bool run_all(struct executable *executable, uint32_t flag, char **log)
{
    _Alignas(LAUNCH_ALIGNMENT) struct launch launch = {.program_data = executable->data.data};
    ndrange_write(&(struct ndrange){.work_dim = 1, .global_size = {1, 1, 1}, .local_size = {1, 1, 1}},
                  &launch);
    for (uint32_t i = 0; i < executable->info->kernel_count; i++) {
        struct compiled_kernel *kernel = &executable->kernels[i];
        const struct grid grid = {kernel, &launch, kernel->info->local_bytes, NULL, NULL, NULL};
        if (kernel->info->flags & flag &&
            (kernel->info->flags & KERNEL_ENQUEUES || !variants_prepare(kernel, &launch, log) ||
             grid_run(&grid, device_root()->cpus, NULL) != CL_SUCCESS))
            return false;
    }
    return true;
}

enum build_status executable_start(const struct binary *binary, struct executable **started, char **log)
{
    struct executable *executable = NULL;
    enum build_status status = executable_create(binary, &executable, log);
    if (status != BUILD_OK)
        return status;
    char *constructor_log = NULL;
    if (!run_all(executable, KERNEL_CONSTRUCTOR, &constructor_log)) {
        free(*log);
        *log = constructor_log;
        object_drop(&executable->object);
        return BUILD_FAILED;
    }
    uint32_t kernel_count = executable->info->kernel_count;
    /* No thread of the application's enqueues these, so none would open the compiler for them. */
    for (uint32_t i = 0; i < kernel_count; i++)
        if ((executable->kernels[i].info->flags & (KERNEL_HIDDEN | KERNEL_CONSTRUCTOR)) == KERNEL_HIDDEN)
            compiler_open(NULL);
    for (uint32_t i = 0; kernel_count <= FEW_KERNELS && i < kernel_count; i++)
        variants_compile_ahead(&executable->kernels[i]);
    *started = executable;
    return BUILD_OK;
}

void executable_retire(struct executable *executable)
{
    char *log = NULL;
    run_all(executable, KERNEL_DESTRUCTOR, &log);
    free(log);
    executable->is_retired = true;
    object_drop(&executable->object);
}
