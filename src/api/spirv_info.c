/* What the compiler's SPIR-V reader understands. */
#include "api/spirv_info.h"
#include "weft/opencl.h"
#include <spirv/unified1/spirv.h>

#define MINOR_VERSIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6)
#define VERSION_TEXT(minor) " SPIR-V_1." #minor
#define NAMED_VERSION(minor) {CL_MAKE_VERSION(1, minor, 0), "SPIR-V"},

static const char *const instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

static const char *const extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_subgroups",
    "SPV_INTEL_usm_storage_classes",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

static const cl_uint capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityBitInstructions,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityFloat16,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat64,
    SpvCapabilityGenericPointer,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilityGroups,
    SpvCapabilityImage1D,
    SpvCapabilityImageBasic,
    SpvCapabilityImageBuffer,
    SpvCapabilityImageMipmap,
    SpvCapabilityImageReadWrite,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityInt8,
    SpvCapabilityKernel,
    SpvCapabilityLinkage,
    SpvCapabilityLiteralSampler,
    SpvCapabilityPipes,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityShaderClockKHR,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilityUSMStorageClassesINTEL,
    SpvCapabilityUniformDecoration,
    SpvCapabilityVector16,
};

cl_int answer_spirv(const struct info_request *request, cl_device_info name)
{
    static const char text[] = MINOR_VERSIONS(VERSION_TEXT);
    static const cl_name_version versions[] = {MINOR_VERSIONS(NAMED_VERSION)};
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
