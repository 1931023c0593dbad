/* Records where time goes, for `weft profile`. These are for when the process is profiled. */
#pragma once
#include "util/clock.h"
#include "util/journal.h"
#include "weft/opencl.h"

/* Something that began at `start` has just ended. */
void profile_record(enum record_kind kind, const char *name, uint64_t number, uint64_t start);

/* Such as "read buffer". */
const char *profile_transfer_name(cl_command_type type);
