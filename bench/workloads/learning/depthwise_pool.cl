// Layers of a mobile network as frameworks write them: one flat index, taken apart with divisions.
//: buffer input float 1605632 uniform -1 1
//: buffer filters float 1152 uniform -1 1
//: buffer middle float 1605632 zero
//: buffer pooled float 401408 zero check 1e-4
//: buffer sources int 401408 zero check 0 0.001
//: run depthwise 1605632 256 int:1605632 input filters middle int:128 int:112 int:3 int:1
//: run max_pool 401408 256 int:401408 middle pooled sources int:112 int:56 int:3 int:2
kernel void depthwise(int count, global const float *input, global const float *filters, global float *output,
                      int channels, int side, int size, int padding)
{
    for (int index = get_global_id(0); index < count; index += get_global_size(0)) {
        int x = index % side, y = index / side % side, channel = index / side / side % channels;
        float sum = 0;
        for (int j = 0; j < size; j++)
            for (int i = 0; i < size; i++) {
                int row = y + j - padding, column = x + i - padding;
                if (row >= 0 && row < side && column >= 0 && column < side)
                    sum += filters[(channel * size + j) * size + i] * input[(channel * side + row) * side + column];
            }
        output[index] = clamp(sum, 0.0f, 6.0f);
    }
}

kernel void max_pool(int count, global const float *input, global float *output, global int *sources, int side,
                     int pooled_side, int size, int stride)
{
    for (int index = get_global_id(0); index < count; index += get_global_size(0)) {
        int left = index % pooled_side * stride, top = index / pooled_side % pooled_side * stride;
        global const float *plane = input + index / pooled_side / pooled_side * side * side;
        float most = -FLT_MAX;
        int source = -1;
        for (int y = top; y < min(top + size, side); y++)
            for (int x = left; x < min(left + size, side); x++)
                if (plane[y * side + x] > most) {
                    source = y * side + x;
                    most = plane[source];
                }
        output[index] = most;
        sources[index] = source;
    }
}
