// The reversible 5/3 wavelet of JPEG 2000: rows are lifted in local memory, and columns by one work-item each.
//: buffer picture int 2097152 uniform 0 256
//: buffer middle int 2097152 zero
//: buffer bands int 2097152 zero check 0
//: run lift_rows 256x1024 256x1 picture middle int:2048
//: run lift_columns 2048 64 middle bands int:2048 int:1024
kernel void lift_rows(global const int *picture, global int *bands, int width)
{
    local int line[2048];
    int first = get_local_id(0), step = get_local_size(0), pairs = width / 2, row = get_global_id(1) * width;
    for (int x = first; x < width; x += step)
        line[x] = picture[row + x] - 128;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = first; i < pairs; i += step)
        line[2 * i + 1] -= (line[2 * i] + line[i + 1 < pairs ? 2 * i + 2 : 2 * i]) >> 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = first; i < pairs; i += step) {
        bands[row + i] = line[2 * i] + ((line[i ? 2 * i - 1 : 1] + line[2 * i + 1] + 2) >> 2);
        bands[row + pairs + i] = line[2 * i + 1];
    }
}

kernel void lift_columns(global const int *picture, global int *bands, int width, int height)
{
    int x = get_global_id(0), even = picture[x], last_detail = 0;
    for (int y = 0; y < height; y += 2) {
        int next = y + 2 < height ? picture[(y + 2) * width + x] : even;
        int detail = picture[(y + 1) * width + x] - ((even + next) >> 1);
        bands[y / 2 * width + x] = even + (((y ? last_detail : detail) + detail + 2) >> 2);
        bands[(height + y) / 2 * width + x] = detail;
        even = next, last_detail = detail;
    }
}
