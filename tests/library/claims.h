/* Tests that are written in OpenCL C, as claims which must hold in every work-item. */
#pragma once
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

enum { CLAIM_WORDS = 4096 };

/* Runs the block `body`, in which CLAIM(condition) checks a condition and `words` is global memory that
 * starts as 0, 1, 2 and so on. `helpers` goes before the kernel. Returns what `words` holds afterwards. */
static inline const cl_uint *check_claims(const char *options, struct range range, const char *helpers,
                                          const char *body)
{
    static cl_uint words[CLAIM_WORDS];
    for (cl_uint i = 0; i < CLAIM_WORDS; i++)
        words[i] = i;
    struct {
        cl_uint made, broken;
    } claims = {0};
    char *source;
    assert_true(asprintf(&source,
                         "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "#define CLAIM(...) (atomic_inc(claims), atomic_max(claims + 1, (__VA_ARGS__) ? 0 : "
                         "__COUNTER__ + 1))\n"
                         "%s\nkernel void check(global uint *words, global uint *claims) %s\n",
                         helpers, body) > 0);
    cl_kernel kernel = build_kernel(source, options, "check");
    run_kernel(kernel, range, ARRAY(words), BYTES(&claims, sizeof claims));
    clReleaseKernel(kernel);
    free(source);
    assert_int_not_equal(claims.made, 0);
    if (claims.broken != 0)
        fail_msg("claim %u does not hold with \"%s\" in groups of %zu", claims.broken, options,
                 range.local[0]);
    return words;
}
