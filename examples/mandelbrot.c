/* Names the OpenCL device and renders the Mandelbrot set on it, to the terminal and to a PPM file.
 * usage: mandelbrot PICTURE.ppm */
#include "common.h"

enum { WIDTH = 1440, HEIGHT = 960, COLUMNS = 72, ROWS = 24 };

static const char source[] = //
    "kernel void render(global uchar *picture)\n"
    "{\n"
    "    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), steps = 0;\n"
    "    float2 c = (float2)(x, y) * 3.3f / width - (float2)(2.3f, 1.1f), z = 0;\n"
    "    for (; steps < 400 && dot(z, z) < 256; steps++)\n"
    "        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;\n"
    "    float glow = steps == 400 ? 0 : (steps + 4 - log2(log2(dot(z, z)))) / 32;\n"
    "    float3 colour = (float3)(glow * glow, glow, sqrt(glow));\n"
    "    vstore3(convert_uchar3_sat(255 * colour), y * width + x, picture);\n"
    "}\n";

static unsigned char picture[HEIGHT][WIDTH][3];

static void render(struct session session)
{
    cl_int status;
    cl_kernel kernel = kernel_from_source(session, source, NULL, "render");
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_WRITE_ONLY, sizeof picture, NULL, &status);
    check(status, "create a buffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "set the argument");
    size_t size[2] = {WIDTH, HEIGHT};
    check(clEnqueueNDRangeKernel(session.queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, sizeof picture, picture, 0, NULL, NULL),
          "read the picture");
    check(clReleaseMemObject(buffer), "release the buffer");
    check(clReleaseKernel(kernel), "release the kernel");
}

static void print_preview(void)
{
    static const char shades[] = "   .:-=+*#";
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const unsigned char *pixel = picture[(2 * row + 1) * HEIGHT / ROWS / 2][column * WIDTH / COLUMNS];
            putchar(pixel[2] ? shades[pixel[1] * (sizeof shades - 1) / 256] : '@');
        }
        putchar('\n');
    }
}

static int save(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file || fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) < 0 ||
        !fwrite(picture, sizeof picture, 1, file) || fclose(file)) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("Wrote %s\n", path);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: mandelbrot PICTURE.ppm\n", stderr);
        return EXIT_FAILURE;
    }
    char name[256], version[256];
    struct session session = open_session();
    check(clGetDeviceInfo(session.device, CL_DEVICE_NAME, sizeof name, name, NULL), "name the device");
    check(clGetDeviceInfo(session.device, CL_DEVICE_VERSION, sizeof version, version, NULL),
          "ask its version");
    printf("Rendering on %s (%s)\n", name, version);
    render(session);
    close_session(session);
    print_preview();
    return save(argv[1]);
}
