/* The device queries about SPIR-V. */
#pragma once
#include "api/info.h"

cl_int answer_spirv(const struct info_request *request, cl_device_info name);
