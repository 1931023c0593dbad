/* What the compiler's SPIR-V reader understands. */
#include "api/spirv_info.h"
#include "compiler/spirv_features.h"
#include "weft/opencl.h"
#include <spirv/unified1/spirv.h>

#define EXTENSION(name) #name,
#define CAPABILITY(name) SpvCapability##name,
#define VERSION_TEXT(minor) " SPIR-V_1." #minor
#define NAMED_VERSION(minor) {CL_MAKE_VERSION(1, minor, 0), "SPIR-V"},

static const char *const instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};
static const char *const extensions[] = {SPIRV_EXTENSIONS(EXTENSION)};
static const cl_uint capabilities[] = {SPIRV_CAPABILITIES(CAPABILITY)};

cl_int answer_spirv(const struct info_request *request, cl_device_info name)
{
    static const char text[] = SPIRV_MINOR_VERSIONS(VERSION_TEXT);
    static const cl_name_version versions[] = {SPIRV_MINOR_VERSIONS(NAMED_VERSION)};
    switch (name) {
    case CL_DEVICE_IL_VERSION:
        return info_string(request, text + 1);
    case CL_DEVICE_ILS_WITH_VERSION:
        return info_bytes(request, versions, sizeof versions);
    case WEFT_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
        return info_bytes(request, (const void *)instruction_sets, sizeof instruction_sets);
    case WEFT_DEVICE_SPIRV_EXTENSIONS:
        return info_bytes(request, (const void *)extensions, sizeof extensions);
    default:
        return info_bytes(request, capabilities, sizeof capabilities);
    }
}
