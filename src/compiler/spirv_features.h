/* The one list of what a SPIR-V module may use. The device reports the first three lists, and the reader
 * refuses by name whatever is in none. tests/programs/spirv-grammar checks them against the grammar. */
#pragma once

/* clang-format off */
#define SPIRV_MINOR_VERSIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6)

#define SPIRV_EXTENSIONS(X) \
    X(SPV_EXT_shader_atomic_float16_add) X(SPV_EXT_shader_atomic_float_add) \
    X(SPV_EXT_shader_atomic_float_min_max) X(SPV_INTEL_subgroups) X(SPV_INTEL_usm_storage_classes) \
    X(SPV_KHR_bit_instructions) X(SPV_KHR_expect_assume) X(SPV_KHR_integer_dot_product) \
    X(SPV_KHR_linkonce_odr) X(SPV_KHR_no_integer_wrap_decoration) X(SPV_KHR_non_semantic_info) \
    X(SPV_KHR_shader_clock) X(SPV_KHR_subgroup_rotate) X(SPV_KHR_uniform_group_instructions)

#define SPIRV_CAPABILITIES(X) \
    X(Addresses) X(AtomicFloat16AddEXT) X(AtomicFloat16MinMaxEXT) X(AtomicFloat32AddEXT) \
    X(AtomicFloat32MinMaxEXT) X(AtomicFloat64AddEXT) X(AtomicFloat64MinMaxEXT) X(BitInstructions) \
    X(DeviceEnqueue) X(DotProduct) X(DotProductInput4x8Bit) X(DotProductInput4x8BitPacked) \
    X(ExpectAssumeKHR) X(Float16) X(Float16Buffer) X(Float64) X(GenericPointer) X(GroupNonUniform) \
    X(GroupNonUniformArithmetic) X(GroupNonUniformBallot) X(GroupNonUniformClustered) \
    X(GroupNonUniformRotateKHR) X(GroupNonUniformShuffle) X(GroupNonUniformShuffleRelative) \
    X(GroupNonUniformVote) X(GroupUniformArithmeticKHR) X(Groups) X(Image1D) X(ImageBasic) X(ImageBuffer) \
    X(ImageMipmap) X(ImageReadWrite) X(Int16) X(Int64) X(Int64Atomics) X(Int8) X(Kernel) X(Linkage) \
    X(LiteralSampler) X(Pipes) X(Sampled1D) X(SampledBuffer) X(ShaderClockKHR) \
    X(SubgroupBufferBlockIOINTEL) X(SubgroupDispatch) X(SubgroupImageBlockIOINTEL) X(SubgroupShuffleINTEL) \
    X(USMStorageClassesINTEL) X(UniformDecoration) X(Vector16)

/* Producers declare these for a hint, or use little or nothing of them. What a module does use is judged apart. */
#define SPIRV_TOLERATED_CAPABILITIES(X) \
    X(Shader) X(Matrix) X(ImageQuery) X(StorageImageReadWithoutFormat) X(StorageImageWriteWithoutFormat) \
    X(VariablePointers) X(VariablePointersStorageBuffer) X(SubgroupBallotKHR) X(DotProductInputAll) \
    X(DenormPreserve) X(SignedZeroInfNanPreserve) X(RoundingModeRTE) X(ArbitraryPrecisionIntegersINTEL) \
    X(DebugInfoModuleINTEL) X(FPFastMathModeINTEL) X(FPGABufferLocationINTEL) \
    X(FPGAClusterAttributesINTEL) X(FPGADSPControlINTEL) X(FPGAInvocationPipeliningAttributesINTEL) \
    X(FPGAKernelAttributesINTEL) X(FPGALoopControlsINTEL) X(FPGAMemoryAccessesINTEL) \
    X(FPGAMemoryAttributesINTEL) X(FunctionPointersINTEL) X(IndirectReferencesINTEL) \
    X(KernelAttributesINTEL) X(LoopFuseINTEL) X(MemoryAccessAliasingINTEL) X(OptNoneINTEL) \
    X(RuntimeAlignedAttributeINTEL) X(UnstructuredLoopControlsINTEL) X(VectorAnyINTEL)

#define SPIRV_DECORATIONS(X) \
    X(Alignment) X(AlignmentId) X(BuiltIn) X(CPacked) X(FPFastMathMode) X(FPRoundingMode) X(FuncParamAttr) \
    X(LinkageAttributes) X(MaxByteOffset) X(MaxByteOffsetId) X(NoContraction) X(SaturatedConversion) \
    X(SpecId) X(Volatile)

/* Promises and hints: a result is the same without them. */
#define SPIRV_IGNORED_DECORATIONS(X) \
    X(Aliased) X(Coherent) X(Constant) X(NoSignedWrap) \
    X(NoUnsignedWrap) X(NonReadable) X(NonWritable) X(RelaxedPrecision) X(Restrict) X(Uniform) \
    X(UniformId) X(UserSemantic) X(UserTypeGOOGLE) X(AliasScopeINTEL) X(BankBitsINTEL) X(BankwidthINTEL) \
    X(BufferLocationINTEL) X(BurstCoalesceINTEL) X(CacheSizeINTEL) X(DontStaticallyCoalesceINTEL) \
    X(DoublepumpINTEL) X(ForcePow2DepthINTEL) X(FuseLoopsInFunctionINTEL) X(InitiationIntervalINTEL) \
    X(MathOpDSPModeINTEL) X(MaxConcurrencyINTEL) X(MaxPrivateCopiesINTEL) X(MaxReplicatesINTEL) \
    X(MemoryINTEL) X(MergeINTEL) X(NoAliasINTEL) X(NumbanksINTEL) X(PipelineEnableINTEL) X(PrefetchINTEL) \
    X(ReferencedIndirectlyINTEL) X(RegisterINTEL) X(SimpleDualPortINTEL) X(SinglepumpINTEL) \
    X(StallEnableINTEL)

#define SPIRV_EXECUTION_MODES(X) \
    X(ContractionOff) X(DenormPreserve) X(Finalizer) X(Initializer) X(LocalSize) X(LocalSizeHint) \
    X(LocalSizeHintId) X(LocalSizeId) X(SignedZeroInfNanPreserve) X(SubgroupSize) X(SubgroupsPerWorkgroup) \
    X(SubgroupsPerWorkgroupId) X(VecTypeHint)

/* What the device does anyway, promises and hints. */
#define SPIRV_IGNORED_EXECUTION_MODES(X) \
    X(RoundingModeRTE) X(MaxWorkDimINTEL) X(MaxWorkgroupSizeINTEL) \
    X(NoGlobalOffsetINTEL) X(NumSIMDWorkitemsINTEL) X(SchedulerTargetFmaxMhzINTEL)
/* clang-format on */
