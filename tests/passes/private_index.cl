// An index into a private array that comes from memory is tested for being the same in all lanes, unless it is
// hashed.
// RUN: weftc --isa avx512 --lanes 16 --tuned --local 64 --narrow --report --kernel pick %s | FileCheck %s
// RUN: weftc --isa avx512 --lanes 16 --tuned --local 64 --narrow --report --kernel substitute %s | FileCheck %s --check-prefix=HASHED

// CHECK-NOT: gathers
// CHECK: lanes
kernel void pick(global uint *data, uint count)
{
    size_t id = get_global_id(0);
    uint words[64];
    for (uint i = 0; i < count; i++)
        words[i] = id * i;
    data[id] = words[data[id]];
}

// HASHED: gathers
kernel void substitute(global uint *data, uint count)
{
    size_t id = get_global_id(0);
    uint words[64];
    for (uint i = 0; i < count; i++)
        words[i] = id * i;
    data[id] = words[(data[id] ^ data[id + 64]) >> 26];
}
