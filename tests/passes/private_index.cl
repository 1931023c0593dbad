// An index into a private array that comes from memory is tested for being the same in all lanes.
// RUN: weftc --isa avx512 --lanes 16 --tuned --local 64 --narrow --report %s | FileCheck %s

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
