#include "support/spirv_frame.h"
#include <stdio.h>
#include <stdlib.h>

char *assemble(struct parts parts, const char *filter, size_t *size)
{
    enum { CAPACITY = 1 << 20 };
    char *command, *output = calloc(1, CAPACITY);
    assert_true(
        asprintf(&command,
                 "sed 's/ANNOTATIONS/%s/; s/DECLARATIONS/%s/; s/VARIABLES/%s/; s/BODY/%s/; s/ENDING/%s/' "
                 "'" TESTS_FOLDER "/programs/fixtures/frame.spvasm' | spirv-as -o - - %s",
                 parts.annotations ?: "", parts.declarations ?: "", parts.variables ?: "",
                 parts.body ?: "%r = OpCopyObject %int %x", parts.ending ?: "", filter) > 0);
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c): fixed commands */
    assert_non_null(pipe);
    *size = fread(output, 1, CAPACITY - 1, pipe);
    assert_int_equal(pclose(pipe), 0);
    free(command);
    return output;
}

cl_program program_of(struct parts parts)
{
    size_t size;
    cl_int status;
    char *module = assemble(parts, "", &size);
    cl_program program = clCreateProgramWithIL(context, module, size, &status);
    assert_ok(status);
    free(module);
    return program;
}
