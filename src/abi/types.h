/* Lets the headers of this folder mean the same in C and in OpenCL C. */
#pragma once

#ifdef __OPENCL_C_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define ABI_GLOBAL global
#else
#include <stdint.h>
#define ABI_GLOBAL
#endif
