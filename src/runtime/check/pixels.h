/* Reports image coordinates that lie outside their image. */
#pragma once
#include "runtime/check/checked_launch.h"

/* A service of abi/services.h. `data` is where the pixels of the image, or of one of its levels, start. */
void service_check_report_pixel(struct worker *worker, const struct check_sites *sites, uint32_t site,
                                uint64_t item, uint64_t data, int32_t x, int32_t y, int32_t z,
                                uint32_t writes);
