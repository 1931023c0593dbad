/* Reads, writes and queries of images. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include <string.h>

/* The values of CLK_R and CLK_SNORM_INT8, from which SPIR-V counts. */
enum { FIRST_CHANNEL_ORDER = 0x10B0, FIRST_CHANNEL_TYPE = 0x10D0 };

struct arguments {
    struct value values[6];
    unsigned count;
};

static void add(struct arguments *arguments, struct value value)
{
    arguments->values[arguments->count++] = value;
}

static struct value image_at(struct reader *reader, unsigned index)
{
    struct value value = value_at(reader, index);
    if (kind_of(value.type) == SpvOpTypeSampledImage)
        value =
            (struct value){LLVMBuildExtractValue(reader->builder, value.llvm, 0, ""), value.type->element};
    if (kind_of(value.type) != SpvOpTypeImage)
        reject(reader, "%%%u must be an image", word_at(reader, index));
    return value;
}

static bool image_is(struct value image, const char *trait)
{
    return strstr(image.type->handle_name, trait);
}

static unsigned dimensions_of(struct value image)
{
    return image_is(image, "3d") ? 3 : image_is(image, "2d") ? 2 : 1;
}

/* The first `count` elements, padded with zeros. */
static LLVMValueRef with_length(struct reader *reader, LLVMValueRef value, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (count == ir_element_count(type))
        return value;
    if (!ir_is_integer(ir_element_type(type)) && !is_float(ir_element_type(type)))
        reject(reader, "an operand must be made of numbers");
    LLVMValueRef result = LLVMConstNull(LLVMVectorType(ir_element_type(type), count));
    for (unsigned i = 0; i < count && i < ir_element_count(type); i++) {
        LLVMValueRef index = integer(reader, 32, i);
        LLVMValueRef element =
            ir_is_vector(type) ? LLVMBuildExtractElement(reader->builder, value, index, "") : value;
        if (count == 1)
            return element;
        result = LLVMBuildInsertElement(reader->builder, result, element, index, "");
    }
    return result;
}

/* As ints or floats, whatever its own width. */
static struct value coordinate_at(struct reader *reader, unsigned index, unsigned length, bool needs_floats)
{
    LLVMValueRef value = with_length(reader, llvm_at(reader, index), length == 3 ? 4 : length);
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(value));
    require(reader, ir_is_integer(element) || is_float(element));
    LLVMTypeRef type = shaped_like(needs_floats || is_float(element) ? LLVMFloatTypeInContext(reader->context)
                                                                     : integer_type(reader, 32),
                                   LLVMTypeOf(value));
    return number(
        LLVMBuildCast(reader->builder, LLVMGetCastOpcode(value, true, type, true), value, type, ""));
}

/* Adds the coordinate, and the level or gradients of the image operands that start at `mask`. */
static void add_position(struct reader *reader, struct arguments *arguments, unsigned mask)
{
    enum {
        KNOWN = SpvImageOperandsLodMask | SpvImageOperandsGradMask | SpvImageOperandsSignExtendMask |
                SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask
    };
    struct value image = arguments->values[0];
    uint32_t operands = mask < reader->current->count ? word_at(reader, mask) : 0;
    if (operands & ~KNOWN)
        reject(reader, "these image operands are not supported");
    bool has_gradients = operands & SpvImageOperandsGradMask;
    bool has_level = (operands & SpvImageOperandsLodMask) && !LLVMIsNull(llvm_at(reader, mask + 1));
    bool samples_levels = arguments->count > 1 && (has_gradients || has_level);
    add(arguments, coordinate_at(reader, 1, dimensions_of(image) + image_is(image, "array"), samples_levels));
    if (has_gradients) {
        add(arguments, coordinate_at(reader, mask + 1, dimensions_of(image), true));
        add(arguments, coordinate_at(reader, mask + 2, dimensions_of(image), true));
    } else if (has_level) {
        add(arguments, coordinate_at(reader, mask + 1, 1, samples_levels));
    }
}

/* The library extends integers as the image's format says, so one function serves both signs. */
static const char *function_for(struct reader *reader, const char *verb, LLVMTypeRef texel)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_element_type(texel));
    return job_format(reader->job, "%s_image%s", verb,
                      kind == LLVMFloatTypeKind  ? "f"
                      : kind == LLVMHalfTypeKind ? "h"
                                                 : "i");
}

static LLVMValueRef read_texel(struct reader *reader, bool is_sampled)
{
    static const struct instruction sampler_definition = {.opcode = SpvOpTypeSampler};
    static const struct type sampler = {.definition = &sampler_definition, .handle_name = "sampler"};
    struct arguments arguments = {{image_at(reader, 0)}, 1};
    if (is_sampled && kind_of(value_at(reader, 0).type) == SpvOpTypeSampledImage)
        add(&arguments,
            (struct value){LLVMBuildExtractValue(reader->builder, llvm_at(reader, 0), 1, ""), &sampler});
    add_position(reader, &arguments, 2);
    LLVMTypeRef element = ir_element_type(result_type(reader));
    if (!ir_is_integer(element) && !is_float(element))
        reject(reader, "a texel must be made of numbers");
    LLVMTypeRef texel = image_is(arguments.values[0], "depth") ? element : LLVMVectorType(element, 4);
    LLVMValueRef color = call_builtin(reader, function_for(reader, "read", texel), "s", texel,
                                      arguments.values, arguments.count);
    return with_length(reader, color, ir_element_count(result_type(reader)));
}

static LLVMValueRef write_texel(struct reader *reader)
{
    struct arguments arguments = {{image_at(reader, 0)}, 1};
    add_position(reader, &arguments, 3);
    LLVMValueRef color =
        with_length(reader, llvm_at(reader, 2), image_is(arguments.values[0], "depth") ? 1 : 4);
    add(&arguments, number(color));
    return call_builtin(reader, function_for(reader, "write", LLVMTypeOf(color)), "s", result_type(reader),
                        arguments.values, arguments.count);
}

static LLVMValueRef query(struct reader *reader, const char *property, unsigned bits, uint32_t base)
{
    struct value image = image_at(reader, 0);
    LLVMTypeRef type = ir_element_type(result_type(reader));
    if (!ir_is_integer(type))
        reject(reader, "the result must be made of integers");
    LLVMValueRef answer = call_builtin(reader, job_format(reader->job, "get_image_%s", property), "s",
                                       integer_type(reader, bits), &image, 1);
    return resize(reader, LLVMBuildSub(reader->builder, answer, integer(reader, bits, base), ""),
                  LLVMGetIntTypeWidth(type));
}

static LLVMValueRef size_at_level(struct reader *reader, LLVMValueRef size)
{
    if (reader->current->opcode != SpvOpImageQuerySizeLod || LLVMIsNull(llvm_at(reader, 1)))
        return size;
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(size));
    LLVMValueRef level = resize(reader, with_length(reader, llvm_at(reader, 1), 1), bits);
    LLVMValueRef bounds[] = {LLVMBuildLShr(reader->builder, size, level, ""), integer(reader, bits, 1)};
    return ir_build_intrinsic(reader->builder, "llvm.umax", LLVMTypeOf(size), bounds, 2);
}

static LLVMValueRef query_size(struct reader *reader)
{
    static const char *const extents[] = {"width", "height", "depth"};
    struct value image = image_at(reader, 0);
    unsigned dimensions = dimensions_of(image);
    LLVMValueRef sizes = with_length(reader, size_at_level(reader, query(reader, "width", 32, 0)),
                                     ir_element_count(result_type(reader)));
    for (unsigned i = 1;
         i < dimensions + image_is(image, "array") && i < ir_element_count(result_type(reader)); i++) {
        LLVMValueRef size = i < dimensions ? size_at_level(reader, query(reader, extents[i], 32, 0))
                                           : query(reader, "array_size", 64, 0);
        sizes = LLVMBuildInsertElement(reader->builder, sizes, size, integer(reader, 32, i), "");
    }
    return sizes;
}

static LLVMValueRef pair_with_sampler(struct reader *reader)
{
    if (kind_of(type_of(reader, reader->current->type)) != SpvOpTypeSampledImage ||
        kind_of(value_at(reader, 1).type) != SpvOpTypeSampler)
        reject(reader, "the types do not fit");
    LLVMValueRef pair = LLVMBuildInsertValue(reader->builder, LLVMGetPoison(result_type(reader)),
                                             image_at(reader, 0).llvm, 0, "");
    return LLVMBuildInsertValue(reader->builder, pair, llvm_at(reader, 1), 1, "");
}

LLVMValueRef translate_image(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpSampledImage:
        return pair_with_sampler(reader);
    case SpvOpImage:
        return image_at(reader, 0).llvm;
    case SpvOpImageSampleExplicitLod:
        return read_texel(reader, true);
    case SpvOpImageRead:
    case SpvOpImageFetch:
        return read_texel(reader, false);
    case SpvOpImageWrite:
        return write_texel(reader);
    case SpvOpImageQueryFormat:
        return query(reader, "channel_data_type", 32, FIRST_CHANNEL_TYPE);
    case SpvOpImageQueryOrder:
        return query(reader, "channel_order", 32, FIRST_CHANNEL_ORDER);
    case SpvOpImageQueryLevels:
        return query(reader, "num_mip_levels", 32, 0);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
        return query_size(reader);
    default:
        return NULL;
    }
}
