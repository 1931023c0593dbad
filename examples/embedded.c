/* A program with Weft linked in, which needs no ICD loader. Given a binary from weftc, it needs no compiler
 * library either.
 * usage: embedded embedded.cl | embedded embedded.bin */
#include "common.h"
#include <string.h>

enum { STEPS = 5, MAX_FILE_BYTES = 1 << 20 };

static cl_kernel load_kernel(struct session session, const char *path)
{
    static unsigned char bytes[MAX_FILE_BYTES + 1];
    FILE *file = fopen(path, "rb");
    check(!file, "open the file");
    size_t size = fread(bytes, 1, MAX_FILE_BYTES, file);
    check(fclose(file), "read the file");
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".cl") == 0)
        return kernel_from_source(session, (const char *)bytes, NULL, "brightness");

    cl_int status;
    const unsigned char *binary = bytes;
    cl_program program =
        clCreateProgramWithBinary(session.context, 1, &session.device, &size, &binary, NULL, &status);
    check(status, "load the binary");
    return kernel_of(program, NULL, "brightness");
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: embedded embedded.cl | embedded embedded.bin\n", stderr);
        return EXIT_FAILURE;
    }
    struct session session = open_session();
    cl_bool has_compiler;
    check(clGetDeviceInfo(session.device, CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler, &has_compiler,
                          NULL),
          "ask about the compiler");
    cl_kernel kernel = load_kernel(session, argv[1]);

    float levels[STEPS] = {0, 0.25F, 0.5F, 0.75F, 1};
    check(clSetKernelArgSVMPointer(kernel, 0, levels), "pass the array");
    check(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &(size_t){STEPS}, NULL, 0, NULL, NULL),
          "launch");
    check(clFinish(session.queue), "run the kernel");
    printf("%s a compiler:", has_compiler ? "With" : "Without");
    for (int i = 0; i < STEPS; i++)
        printf(" %.2f", levels[i]);
    printf("\n");
    check(clReleaseKernel(kernel), "release the kernel");
    close_session(session);
}
