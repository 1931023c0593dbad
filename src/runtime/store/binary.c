/* Which sections make a program binary. */
#include "runtime/store/binary.h"
#include "weft/opencl.h"
#include <string.h>

struct blob binary_pack(const struct binary *binary)
{
    struct container container = {0};
    container.sections[SECTION_TYPE] = (struct blob){(void *)&binary->type, sizeof binary->type};
    container.sections[SECTION_IR] = binary->ir;
    container.sections[SECTION_NATIVE] = binary->native;
    return container_pack(&container);
}

const char *binary_read(struct binary *binary, struct blob bytes)
{
    struct container container;
    const char *fault = container_read(&container, bytes.data, bytes.size);
    if (fault)
        return fault;
    *binary =
        (struct binary){.ir = container.sections[SECTION_IR], .native = container.sections[SECTION_NATIVE]};
    if (container.sections[SECTION_TYPE].size == sizeof binary->type)
        memcpy(&binary->type, container.sections[SECTION_TYPE].data, sizeof binary->type);
    bool has_type = binary->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                    binary->type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                    binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return has_type && binary->ir.size ? NULL : "it holds no program";
}
