// A baseline that would be all gathers and scatters is scalar. One that walks memory in order is not.
// RUN: weftc --kernel scattered --isa avx2 --narrow --print-after vectorize %s | FileCheck %s --implicit-check-not="x i32>"
// RUN: weftc --kernel in_order --isa avx2 --narrow --print-after vectorize %s | FileCheck %s --check-prefix=ORDER

// CHECK: store i32
kernel void scattered(global int *data, global const int *places)
{
    global int *row = data + places[get_global_id(0)];
    for (int i = 0; i < 64; i++)
        row[row[i * 100]] = row[i * 300 + 1];
}

// ORDER: <8 x i32>
kernel void in_order(global int *data, global const int *other)
{
    data[get_global_id(0)] += other[get_global_id(0)];
}
