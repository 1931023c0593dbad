/* The one list of entry points. OWN(name) is a function of that name; AS(name, function) is served by
 * another. */
#pragma once
#include "api/command_buffer.h"

/* Newer than the packaged headers. */
CL_API_ENTRY cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel,
                                                      cl_uint work_dim, const size_t *global_work_offset,
                                                      const size_t *global_work_size,
                                                      size_t *suggested_local_work_size);
KEEPS_FRAME cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_ulong arg_value);
KEEPS_FRAME cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                                    const char *name, cl_bool blocking, size_t size,
                                                    size_t offset, void *ptr, cl_uint wait_count,
                                                    const cl_event *wait_list, cl_event *event);
KEEPS_FRAME cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                                     const char *name, cl_bool blocking, size_t size,
                                                     size_t offset, const void *ptr, cl_uint wait_count,
                                                     const cl_event *wait_list, cl_event *event);

/* In the order of the loader's dispatch table. The Direct3D slots are never called on Linux. */
#define DISPATCHED_ENTRY_POINTS(OWN, AS)             \
    OWN(clGetPlatformIDs)                            \
    OWN(clGetPlatformInfo)                           \
    OWN(clGetDeviceIDs)                              \
    OWN(clGetDeviceInfo)                             \
    OWN(clCreateContext)                             \
    OWN(clCreateContextFromType)                     \
    OWN(clRetainContext)                             \
    OWN(clReleaseContext)                            \
    OWN(clGetContextInfo)                            \
    OWN(clCreateCommandQueue)                        \
    OWN(clRetainCommandQueue)                        \
    OWN(clReleaseCommandQueue)                       \
    OWN(clGetCommandQueueInfo)                       \
    OWN(clSetCommandQueueProperty)                   \
    OWN(clCreateBuffer)                              \
    OWN(clCreateImage2D)                             \
    OWN(clCreateImage3D)                             \
    OWN(clRetainMemObject)                           \
    OWN(clReleaseMemObject)                          \
    OWN(clGetSupportedImageFormats)                  \
    OWN(clGetMemObjectInfo)                          \
    OWN(clGetImageInfo)                              \
    OWN(clCreateSampler)                             \
    OWN(clRetainSampler)                             \
    OWN(clReleaseSampler)                            \
    OWN(clGetSamplerInfo)                            \
    OWN(clCreateProgramWithSource)                   \
    OWN(clCreateProgramWithBinary)                   \
    OWN(clRetainProgram)                             \
    OWN(clReleaseProgram)                            \
    OWN(clBuildProgram)                              \
    OWN(clUnloadCompiler)                            \
    OWN(clGetProgramInfo)                            \
    OWN(clGetProgramBuildInfo)                       \
    OWN(clCreateKernel)                              \
    OWN(clCreateKernelsInProgram)                    \
    OWN(clRetainKernel)                              \
    OWN(clReleaseKernel)                             \
    OWN(clSetKernelArg)                              \
    OWN(clGetKernelInfo)                             \
    OWN(clGetKernelWorkGroupInfo)                    \
    OWN(clWaitForEvents)                             \
    OWN(clGetEventInfo)                              \
    OWN(clRetainEvent)                               \
    OWN(clReleaseEvent)                              \
    OWN(clGetEventProfilingInfo)                     \
    OWN(clFlush)                                     \
    OWN(clFinish)                                    \
    OWN(clEnqueueReadBuffer)                         \
    OWN(clEnqueueWriteBuffer)                        \
    OWN(clEnqueueCopyBuffer)                         \
    OWN(clEnqueueReadImage)                          \
    OWN(clEnqueueWriteImage)                         \
    OWN(clEnqueueCopyImage)                          \
    OWN(clEnqueueCopyImageToBuffer)                  \
    OWN(clEnqueueCopyBufferToImage)                  \
    OWN(clEnqueueMapBuffer)                          \
    OWN(clEnqueueMapImage)                           \
    OWN(clEnqueueUnmapMemObject)                     \
    OWN(clEnqueueNDRangeKernel)                      \
    OWN(clEnqueueTask)                               \
    OWN(clEnqueueNativeKernel)                       \
    OWN(clEnqueueMarker)                             \
    OWN(clEnqueueWaitForEvents)                      \
    OWN(clEnqueueBarrier)                            \
    OWN(clGetExtensionFunctionAddress)               \
    AS(clCreateFromGLBuffer, refuse_with_4th)        \
    AS(clCreateFromGLTexture2D, refuse_with_6th)     \
    AS(clCreateFromGLTexture3D, refuse_with_6th)     \
    AS(clCreateFromGLRenderbuffer, refuse_with_4th)  \
    AS(clGetGLObjectInfo, refuse)                    \
    AS(clGetGLTextureInfo, refuse)                   \
    AS(clEnqueueAcquireGLObjects, refuse)            \
    AS(clEnqueueReleaseGLObjects, refuse)            \
    AS(clGetGLContextInfoKHR, refuse)                \
    AS(clGetDeviceIDsFromD3D10KHR, NULL)             \
    AS(clCreateFromD3D10BufferKHR, NULL)             \
    AS(clCreateFromD3D10Texture2DKHR, NULL)          \
    AS(clCreateFromD3D10Texture3DKHR, NULL)          \
    AS(clEnqueueAcquireD3D10ObjectsKHR, NULL)        \
    AS(clEnqueueReleaseD3D10ObjectsKHR, NULL)        \
    OWN(clSetEventCallback)                          \
    OWN(clCreateSubBuffer)                           \
    OWN(clSetMemObjectDestructorCallback)            \
    OWN(clCreateUserEvent)                           \
    OWN(clSetUserEventStatus)                        \
    OWN(clEnqueueReadBufferRect)                     \
    OWN(clEnqueueWriteBufferRect)                    \
    OWN(clEnqueueCopyBufferRect)                     \
    AS(clCreateSubDevicesEXT, refuse)                \
    AS(clRetainDeviceEXT, clRetainDevice)            \
    AS(clReleaseDeviceEXT, clReleaseDevice)          \
    AS(clCreateEventFromGLsyncKHR, refuse_with_3rd)  \
    OWN(clCreateSubDevices)                          \
    OWN(clRetainDevice)                              \
    OWN(clReleaseDevice)                             \
    OWN(clCreateImage)                               \
    OWN(clCreateProgramWithBuiltInKernels)           \
    OWN(clCompileProgram)                            \
    OWN(clLinkProgram)                               \
    OWN(clUnloadPlatformCompiler)                    \
    OWN(clGetKernelArgInfo)                          \
    OWN(clEnqueueFillBuffer)                         \
    OWN(clEnqueueFillImage)                          \
    OWN(clEnqueueMigrateMemObjects)                  \
    OWN(clEnqueueMarkerWithWaitList)                 \
    OWN(clEnqueueBarrierWithWaitList)                \
    OWN(clGetExtensionFunctionAddressForPlatform)    \
    AS(clCreateFromGLTexture, refuse_with_6th)       \
    AS(clGetDeviceIDsFromD3D11KHR, NULL)             \
    AS(clCreateFromD3D11BufferKHR, NULL)             \
    AS(clCreateFromD3D11Texture2DKHR, NULL)          \
    AS(clCreateFromD3D11Texture3DKHR, NULL)          \
    AS(clCreateFromDX9MediaSurfaceKHR, NULL)         \
    AS(clEnqueueAcquireD3D11ObjectsKHR, NULL)        \
    AS(clEnqueueReleaseD3D11ObjectsKHR, NULL)        \
    AS(clGetDeviceIDsFromDX9MediaAdapterKHR, NULL)   \
    AS(clEnqueueAcquireDX9MediaSurfacesKHR, NULL)    \
    AS(clEnqueueReleaseDX9MediaSurfacesKHR, NULL)    \
    AS(clCreateFromEGLImageKHR, refuse_with_6th)     \
    AS(clEnqueueAcquireEGLObjectsKHR, refuse)        \
    AS(clEnqueueReleaseEGLObjectsKHR, refuse)        \
    AS(clCreateEventFromEGLSyncKHR, refuse_with_4th) \
    OWN(clCreateCommandQueueWithProperties)          \
    OWN(clCreatePipe)                                \
    OWN(clGetPipeInfo)                               \
    OWN(clSVMAlloc)                                  \
    OWN(clSVMFree)                                   \
    OWN(clEnqueueSVMFree)                            \
    OWN(clEnqueueSVMMemcpy)                          \
    OWN(clEnqueueSVMMemFill)                         \
    OWN(clEnqueueSVMMap)                             \
    OWN(clEnqueueSVMUnmap)                           \
    OWN(clCreateSamplerWithProperties)               \
    OWN(clSetKernelArgSVMPointer)                    \
    OWN(clSetKernelExecInfo)                         \
    OWN(clGetKernelSubGroupInfoKHR)                  \
    OWN(clCloneKernel)                               \
    OWN(clCreateProgramWithIL)                       \
    OWN(clEnqueueSVMMigrateMem)                      \
    OWN(clGetDeviceAndHostTimer)                     \
    OWN(clGetHostTimer)                              \
    OWN(clGetKernelSubGroupInfo)                     \
    OWN(clSetDefaultDeviceCommandQueue)              \
    OWN(clSetProgramReleaseCallback)                 \
    OWN(clSetProgramSpecializationConstant)          \
    OWN(clCreateBufferWithProperties)                \
    OWN(clCreateImageWithProperties)                 \
    OWN(clSetContextDestructorCallback)              \
    OWN(clGetKernelSuggestedLocalWorkSize)

/* Those that applications ask for by name. */
#define EXTENSION_ENTRY_POINTS(OWN, AS)                                           \
    OWN(clIcdGetPlatformIDsKHR)                                                   \
    AS(clIcdGetFunctionAddressForPlatformKHR, find_any_function)                  \
    AS(clIcdSetPlatformDispatchDataKHR, set_dispatch_data)                        \
    AS(clCreateCommandBufferKHR, create_command_buffer)                           \
    AS(clRetainCommandBufferKHR, retain_command_buffer)                           \
    AS(clReleaseCommandBufferKHR, release_command_buffer)                         \
    AS(clFinalizeCommandBufferKHR, finalize_command_buffer)                       \
    AS(clEnqueueCommandBufferKHR, enqueue_command_buffer)                         \
    AS(clRemapCommandBufferKHR, remap_command_buffer)                             \
    AS(clGetCommandBufferInfoKHR, get_command_buffer_info)                        \
    AS(clCommandBarrierWithWaitListKHR, record_barrier)                           \
    AS(clCommandCopyBufferKHR, record_copy_buffer)                                \
    AS(clCommandCopyBufferRectKHR, record_copy_buffer_rect)                       \
    AS(clCommandCopyBufferToImageKHR, record_copy_buffer_to_image)                \
    AS(clCommandCopyImageKHR, record_copy_image)                                  \
    AS(clCommandCopyImageToBufferKHR, record_copy_image_to_buffer)                \
    AS(clCommandFillBufferKHR, record_fill_buffer)                                \
    AS(clCommandFillImageKHR, record_fill_image)                                  \
    AS(clCommandSVMMemcpyKHR, record_svm_copy)                                    \
    AS(clCommandSVMMemFillKHR, record_svm_fill)                                   \
    AS(clCommandNDRangeKernelKHR, record_ndrange)                                 \
    AS(clUpdateMutableCommandsKHR, update_mutable_commands)                       \
    AS(clGetMutableCommandInfoKHR, get_mutable_command_info)                      \
    OWN(clCreateSemaphoreWithPropertiesKHR)                                       \
    OWN(clRetainSemaphoreKHR)                                                     \
    OWN(clReleaseSemaphoreKHR)                                                    \
    AS(clGetSemaphoreHandleForTypeKHR, refuse)                                    \
    OWN(clGetSemaphoreInfoKHR)                                                    \
    OWN(clEnqueueWaitSemaphoresKHR)                                               \
    OWN(clEnqueueSignalSemaphoresKHR)                                             \
    OWN(clEnqueueAcquireExternalMemObjectsKHR)                                    \
    OWN(clEnqueueReleaseExternalMemObjectsKHR)                                    \
    OWN(clGetImageRequirementsInfoEXT)                                            \
    OWN(clHostMemAllocINTEL)                                                      \
    OWN(clDeviceMemAllocINTEL)                                                    \
    OWN(clSharedMemAllocINTEL)                                                    \
    OWN(clMemFreeINTEL)                                                           \
    OWN(clMemBlockingFreeINTEL)                                                   \
    OWN(clGetMemAllocInfoINTEL)                                                   \
    OWN(clEnqueueMemFillINTEL)                                                    \
    OWN(clEnqueueMemcpyINTEL)                                                     \
    OWN(clEnqueueMemAdviseINTEL)                                                  \
    OWN(clEnqueueMigrateMemINTEL)                                                 \
    OWN(clEnqueueReadGlobalVariableINTEL)                                         \
    OWN(clEnqueueWriteGlobalVariableINTEL)                                        \
    OWN(clEnqueueMemsetINTEL)                                                     \
    OWN(clGetKernelSuggestedLocalWorkSizeKHR)                                     \
    AS(clCreateCommandQueueWithPropertiesKHR, clCreateCommandQueueWithProperties) \
    OWN(clCreateProgramWithILKHR)                                                 \
    OWN(clGetKernelSubGroupInfoKHR)                                               \
    OWN(clSetKernelArgMemPointerINTEL)                                            \
    OWN(clSetKernelArgDevicePointerEXT)
