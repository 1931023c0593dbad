/* Runs kernels with planted bugs in the checking mode, and compares the findings with their comments.
 *
 *     kernel void past_the_end(global int *out)
 *     {
 *         out[get_global_id(0) + 1] = 0; // FINDS out-of-bounds
 *     }
 *
 * Such a line must have a finding of each kind that it names, or the note of one, and no other line may have
 * any. Each kernel runs once, on 128 work-items in groups of 64, or on two groups of its
 * reqd_work_group_size. Its arguments are:
 *
 *     a pointer to global or constant memory   a buffer of the 128 ints 0, 1, 2...; with no contents if its
 * name starts with "unset", and null if with "null"; and the buffer before it again if with "same" a pointer
 * to local memory                64 ints an image2d_t                             8 by 16 pixels a pipe room
 * for 128 ints a value                                  zeros if its name starts with "zero", else ints of 1
 */
#pragma once
#include "support/support.h"

/* cmocka's group setup, in place of open_device. It sets WEFT_CHECK=all unless that is set. */
int open_checking_device(void **state);

/* Standard error, from the first call to the second. The text is from malloc. */
void begin_capture(void);
char *end_capture(void);

/* The text of a file in tests/checks, from malloc. */
char *read_checks_file(const char *name);

/* Runs every kernel of the program as above, and returns what was printed. */
char *run_planted(cl_program program);

/* Fails unless the findings in `output` are those that the comments of `source` name. */
void assert_findings(const char *source, const char *output);

/* All of that, for a file in tests/checks. A place is reported only once in a process. */
void check_planted(const char *name, const char *options);
