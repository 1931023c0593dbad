// An index that an optimizer wrote as shifts is an int again. Other shifts stay.
// RUN: weftc --print-after sign-extensions %s | FileCheck %s

// CHECK: %[[ID:[0-9]+]] = trunc i64 %{{[0-9]+}} to i32
// CHECK: %[[INDEX:[0-9]+]] = add i32 %[[ID]], -1
// CHECK: %[[WIDE:[0-9]+]] = sext i32 %[[INDEX]] to i64
// CHECK: shl i64 %[[WIDE]], 2
// CHECK: ashr i64 %{{[0-9]+}}, 31
kernel void shifts(global long *data)
{
    long id = get_global_id(0);
    data[0] = ((id << 32) + -4294967296L) >> 30;
    data[1] = ((id << 32) + 5) >> 31;
}

// CHECK-LABEL: @counter
// CHECK: %[[COUNTER:[0-9]+]] = phi i32
// CHECK: zext i32 %[[COUNTER]] to i64
kernel void counter(global int *data, ulong step)
{
    ulong i = get_global_id(0);
    do {
        i &= 0xffffffff;
        data[i] = 1;
        i += step;
    } while ((uint)i < 1000);
}
