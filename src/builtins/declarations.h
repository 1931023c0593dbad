/* The extension functions that Clang does not know. Programs are compiled after this header, so it stands
 * alone and takes no name from them: it names no parameter, and its macros are reserved words. */

#define __WEFT_BUILTIN __attribute__((overloadable))
#define __WEFT_FOR_WIDTHS(M, T) M(T) M(T##2) M(T##3) M(T##4) M(T##8) M(T##16)

#ifdef cl_khr_async_work_group_copy_fence
__WEFT_BUILTIN void async_work_group_copy_fence(cl_mem_fence_flags);
#endif

#ifdef cl_khr_extended_async_copies
#define __WEFT_BOX_COPIES(TO, FROM)                                                                         \
    __WEFT_BUILTIN event_t async_work_group_copy_2D2D(TO void *, size_t, const FROM void *, size_t, size_t, \
                                                      size_t, size_t, size_t, size_t, event_t);             \
    __WEFT_BUILTIN event_t async_work_group_copy_3D3D(TO void *, size_t, const FROM void *, size_t, size_t, \
                                                      size_t, size_t, size_t, size_t, size_t, size_t,       \
                                                      size_t, event_t);
__WEFT_BOX_COPIES(__local, __global)
__WEFT_BOX_COPIES(__global, __local)
#endif

#define __WEFT_FOLDS(prefix, suffix, T)                  \
    __WEFT_BUILTIN T prefix##_reduce##suffix(T);         \
    __WEFT_BUILTIN T prefix##_scan_inclusive##suffix(T); \
    __WEFT_BUILTIN T prefix##_scan_exclusive##suffix(T);

#ifdef cl_khr_work_group_uniform_arithmetic
#define __WEFT_INTEGER_FOLDS(T)       \
    __WEFT_FOLDS(work_group, _mul, T) \
    __WEFT_FOLDS(work_group, _and, T) \
    __WEFT_FOLDS(work_group, _or, T)  \
    __WEFT_FOLDS(work_group, _xor, T)
__WEFT_INTEGER_FOLDS(int)
__WEFT_INTEGER_FOLDS(uint)
__WEFT_INTEGER_FOLDS(long)
__WEFT_INTEGER_FOLDS(ulong)
__WEFT_FOLDS(work_group, _mul, float)
__WEFT_FOLDS(work_group, _mul, double)
__WEFT_FOLDS(work_group, _logical_and, int)
__WEFT_FOLDS(work_group, _logical_or, int)
__WEFT_FOLDS(work_group, _logical_xor, int)
#ifdef cl_khr_fp16
__WEFT_FOLDS(work_group, _mul, half)
#endif
#endif

#ifdef cl_intel_subgroups
#define __WEFT_SHUFFLES(T)                                     \
    __WEFT_BUILTIN T intel_sub_group_shuffle(T, uint);         \
    __WEFT_BUILTIN T intel_sub_group_shuffle_xor(T, uint);     \
    __WEFT_BUILTIN T intel_sub_group_shuffle_down(T, T, uint); \
    __WEFT_BUILTIN T intel_sub_group_shuffle_up(T, T, uint);
#define __WEFT_SMALL_TYPE(T)                             \
    __WEFT_BUILTIN T intel_sub_group_broadcast(T, uint); \
    __WEFT_FOLDS(intel_sub_group, _add, T)               \
    __WEFT_FOLDS(intel_sub_group, _min, T)               \
    __WEFT_FOLDS(intel_sub_group, _max, T)               \
    __WEFT_FOR_WIDTHS(__WEFT_SHUFFLES, T)

#define __WEFT_IMAGE_BLOCK(suffix, T, READABLE, WRITABLE)                          \
    __WEFT_BUILTIN T intel_sub_group_block_read##suffix(READABLE image2d_t, int2); \
    __WEFT_BUILTIN void intel_sub_group_block_write##suffix(WRITABLE image2d_t, int2, T);
#ifdef __opencl_c_read_write_images
#define __WEFT_READ_WRITE_BLOCK(suffix, T) __WEFT_IMAGE_BLOCK(suffix, T, __read_write, __read_write)
#else
#define __WEFT_READ_WRITE_BLOCK(suffix, T)
#endif
#define __WEFT_MEMORY_BLOCK(suffix, T, N, SPACE)                                \
    __WEFT_BUILTIN T##N intel_sub_group_block_read##suffix##N(const SPACE T *); \
    __WEFT_BUILTIN void intel_sub_group_block_write##suffix##N(SPACE T *, T##N);
#define __WEFT_BLOCK(suffix, T, N)                                 \
    __WEFT_MEMORY_BLOCK(suffix, T, N, __global)                    \
    __WEFT_MEMORY_BLOCK(suffix, T, N, __local)                     \
    __WEFT_IMAGE_BLOCK(suffix##N, T##N, __read_only, __write_only) \
    __WEFT_READ_WRITE_BLOCK(suffix##N, T##N)
#define __WEFT_BLOCKS(suffix, T) \
    __WEFT_BLOCK(suffix, T, )    \
    __WEFT_BLOCK(suffix, T, 2)   \
    __WEFT_BLOCK(suffix, T, 4)   \
    __WEFT_BLOCK(suffix, T, 8)

__WEFT_FOR_WIDTHS(__WEFT_SHUFFLES, int)
__WEFT_FOR_WIDTHS(__WEFT_SHUFFLES, uint)
__WEFT_FOR_WIDTHS(__WEFT_SHUFFLES, float)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
__WEFT_SHUFFLES(double)
#ifdef cl_khr_fp16
__WEFT_SHUFFLES(half)
#endif
__WEFT_BLOCKS(, uint)
__WEFT_BLOCKS(_ui, uint)
#endif

#ifdef cl_intel_subgroups_char
__WEFT_SMALL_TYPE(char)
__WEFT_SMALL_TYPE(uchar)
__WEFT_BLOCKS(_uc, uchar)
__WEFT_BLOCK(_uc, uchar, 16)
#endif

#ifdef cl_intel_subgroups_short
__WEFT_SMALL_TYPE(short)
__WEFT_SMALL_TYPE(ushort)
__WEFT_BLOCKS(_us, ushort)
__WEFT_BLOCK(_us, ushort, 16)
#endif

#ifdef cl_intel_subgroups_long
__WEFT_BLOCKS(_ul, ulong)
#endif
