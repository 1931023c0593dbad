/* Image coordinates that no addressing mode brings inside. */
#include "abi/image.h"
#include "builtins/check/check.h"

/* As in image/access.h, a layer is `at.z`. A read takes the nearest one. */
void __weft_check_pixel(global void *data, uint width, uint height, uint depth, uint layers, ulong sampler,
                        int dimensions, int3 at, uint writes)
{
    bool is_outside =
        ((uint)at.x >= width) | ((uint)at.y >= height) | ((dimensions == 3) & ((uint)at.z >= depth * layers));
    if (__builtin_expect(is_outside & ((sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_ADDRESS_NONE), 0))
        __weft_service_check_report_pixel(__weft_worker(), __weft_check_sites(), __weft_check_site(),
                                          get_global_linear_id(), (ulong)data, at.x, at.y, at.z, writes);
}
