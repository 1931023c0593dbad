// A padded convolution layer with bias and ReLU, then max pooling; each work-item decodes a flat index.
//: buffer input float 100352 uniform -1 1
//: buffer weights float 9216 uniform -0.2 0.2
//: buffer bias float 32 uniform -0.1 0.1
//: buffer features float 100352 zero
//: buffer pooled float 25088 zero check 1e-4
//: run convolve 100352 256 input weights bias features int:100352 int:32 int:56 int:56 int:3 int:1
//: run pool 25088 auto features pooled int:56 int:56
kernel void convolve(global const float *input, global const float *weights, global const float *bias,
                     global float *output, int count, int channels, int height, int width, int size, int pad)
{
    int index = get_global_id(0);
    if (index >= count)
        return;
    int x = index % width, y = index / width % height, filter = index / width / height;
    float sum = bias[filter];
    for (int c = 0; c < channels; c++) {
        for (int ky = 0; ky < size; ky++) {
            for (int kx = 0; kx < size; kx++) {
                int iy = y + ky - pad, ix = x + kx - pad;
                if (iy >= 0 && iy < height && ix >= 0 && ix < width)
                    sum += input[(c * height + iy) * width + ix] *
                           weights[((filter * channels + c) * size + ky) * size + kx];
            }
        }
    }
    output[index] = fmax(sum, 0.0f);
}

kernel void pool(global const float *input, global float *output, int height, int width)
{
    int index = get_global_id(0), x = index % (width / 2), row = index / (width / 2);
    global const float *window = input + 2 * row * width + 2 * x;
    output[index] = fmax(fmax(window[0], window[1]), fmax(window[width], window[width + 1]));
}
