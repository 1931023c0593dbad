#include "runtime/check/pixels.h"
#include "runtime/check/report.h"
#include "runtime/memory/memory.h"
#include "runtime/variants/binding.h"
#include "runtime/variants/executable.h"
#include <stdio.h>

enum { LIST_BYTES = 48 };

/* Those that an image of this type has. The last is a layer or a depth. */
static void write_list(char list[LIST_BYTES], cl_mem_object_type type, const char *between, int64_t x,
                       int64_t y, int64_t z)
{
    const long long numbers[] = {x, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? z : y, z};
    int length = 0;
    for (unsigned i = 0; i < image_coordinate_count(type); i++)
        length += snprintf(list + length, LIST_BYTES - length, "%s%lld", i ? between : "", numbers[i]);
}

/* False for an image that a block has captured. */
static bool describe(const struct checked_launch *launch, uint64_t data, const int32_t at[3],
                     const char *verb, char sentence[SENTENCE_BYTES])
{
    const struct kernel_info *kernel = launch->kernel->info;
    const struct argument_info *arguments = info_at(launch->kernel->executable->info, kernel->arguments);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        cl_mem image = (cl_mem)bindings_after(launch->launch, kernel)[i].object;
        if (arguments[i].kind != ARGUMENT_IMAGE || data - (uintptr_t)image->image.data >= image->size)
            continue;
        struct image_descriptor level = image->image;
        for (uint32_t n = 1; n < image->image.mip_levels && (uintptr_t)level.data < data; n++)
            level = image_level(level, 1);
        char pixel[LIST_BYTES], sides[LIST_BYTES];
        write_list(pixel, image->type, ", ", at[0], at[1], at[2]);
        write_list(sides, image->type, " x ", level.width, level.height,
                   (int64_t)level.depth * level.array_size);
        (void)snprintf(sentence, SENTENCE_BYTES, "%s of pixel (%s) of %s, which is %s", verb, pixel,
                       launch->arguments[i].name, sides);
        return true;
    }
    return false;
}

void service_check_report_pixel(struct worker *worker, const struct check_sites *sites, uint32_t site,
                                uint64_t item, uint64_t data, int32_t x, int32_t y, int32_t z,
                                uint32_t writes)
{
    struct checked_launch *launch = checked_worker_of(worker)->launch;
    enum problem problem = writes ? PROBLEM_WRITE_OUTSIDE : PROBLEM_READ_OUTSIDE;
    if (!report_is_first(launch, site, problem))
        return;
    char sentence[SENTENCE_BYTES];
    const char *verb = writes ? "write" : "read";
    if (!describe(launch, data, (int32_t[]){x, y, z}, verb, sentence))
        (void)snprintf(sentence, sizeof sentence, "%s of pixel (%d, %d, %d) of an image", verb, x, y, z);
    report_print(&(struct report){launch, sites, problem, {site, item}, .sentence = sentence});
}
