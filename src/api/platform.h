/* The checks and answers that the platform, its device and contexts share. */
#pragma once
#include "api/info.h"

/* NULL stands for Weft. */
cl_int check_platform(cl_platform_id platform);

/* Succeeds if the type selects the CPU, and Weft can run on it. */
cl_int check_device_type(cl_device_type type);

/* Checks the last three arguments of a clGet*IDs call. */
cl_int check_room(cl_uint room, const void *list, const cl_uint *count);

cl_int info_extensions(const struct info_request *request);
cl_int info_extensions_with_version(const struct info_request *request);
cl_int info_profile(const struct info_request *request);
cl_int info_version(const struct info_request *request);
cl_int info_numeric_version(const struct info_request *request);
