/* cl_intel_devicelib_assert: what SYCL's `assert` calls when it fails. */
#include "abi/services.h"
#include "builtins/overloads.h"
#include "builtins/primitives.h"

void __devicelib_assert_fail(const char *condition, const char *file, int line, const char *function,
                             size_t global_x, size_t global_y, size_t global_z, size_t local_x, size_t local_y,
                             size_t local_z)
{
    __weft_service_fail_assertion(__weft_worker(), condition, file, line, function, global_x, global_y, global_z,
                                  local_x, local_y, local_z);
}
