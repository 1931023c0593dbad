// An access that runs item by item does not repeat the whole chain of pointers that leads to it.
// RUN: test "$(weftc --print-after vectorize --isa avx2 %s | grep -c getelementptr)" -lt 2000

#define STEP(n) p += bits >> (n) % 30 & 1, atomic_inc(p);
#define FOUR(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)

kernel void chain(global int *a, global int *b, global const int *choices)
{
    int bits = choices[get_global_id(0)];
    global int *p = bits < 0 ? a + 7 : b + 2;
    SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48)
}
