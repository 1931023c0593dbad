// Steps of an LSTM over a batch: four gates for each unit, from weights that are stored as halves.
//: buffer weights uchar 524288 uniform 32 44
//: buffer hidden float 16384 uniform -1 1 check 1e-3
//: buffer other float 16384 zero
//: buffer cells float 16384 uniform -1 1 check 1e-3
//: repeat 4 advance 256x64 64x1 weights hidden other cells int:256
//: repeat 4 advance 256x64 64x1 weights other hidden cells int:256
float sigmoid(float x) { return 1 / (1 + exp(-x)); }

kernel void advance(global const half *weights, global const float *before, global float *after, global float *cells,
                    int units)
{
    int unit = get_global_id(0), sample = get_global_id(1);
    float4 gates = (float4)(0, 1, 0, 0);
    for (int k = 0; k < units; k++)
        gates += (vload_half4(k * units + unit, weights) - 0.025f) * before[sample * units + k];
    float cell = sigmoid(gates.y) * cells[sample * units + unit] + sigmoid(gates.x) * tanh(gates.z);
    cells[sample * units + unit] = cell;
    after[sample * units + unit] = sigmoid(gates.w) * tanh(cell);
}
