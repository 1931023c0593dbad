// A kept function learns what all its calls agree on, and nothing that holds at only some of them.
// RUN: weftc --only shared-arguments --print-after shared-arguments --kernel shares %s | FileCheck %s --check-prefix=SHARED
// RUN: weftc --only trace-pointers --print-after trace-pointers --kernel traces %s | FileCheck %s --check-prefix=TRACED
// RUN: weftc --only describe-calls --print-after describe-calls --kernel describes %s | FileCheck %s --check-prefix=FACTS

#define STAYS __attribute__((noinline))

// SHARED-LABEL: define internal i32 @own.sum(
// SHARED: [[ID:%.*]] = call i64 @__weft_global_id(i32 0)
// SHARED: [[X:%.*]] = trunc i64 [[ID]]
// SHARED: [[Y:%.*]] = add i32 [[X]], 7
// SHARED: [[Z:%.*]] = add i32 [[Y]], %2
// SHARED: add i32 [[Z]], %3
STAYS int sum(int id, int constant_value, int differs, int loaded)
{
    return id + constant_value + differs + loaded;
}

kernel void shares(global int *p)
{
    int id = get_global_id(0), loaded = *p;
    p[1] = sum(id, 7, 1, loaded) + sum(id, 7, 2, loaded);
}

// TRACED-LABEL: define internal void @own.add(
// TRACED-SAME: ptr "weft-private" %0, ptr "weft-private" %1, ptr "weft-distinct" "weft-private" %2,
// TRACED: @__weft_buffer.p1(i32 0)
// TRACED-NOT: @__weft_buffer
// TRACED: ret void
STAYS void add(private int *to, private int *from, private int *apart, global int *one, global int *either)
{
    *to += *from + *apart + *one + *either;
}

kernel void traces(global int *p, global int *q)
{
    int a = 1, b = 2, c = 3;
    add(&a, &b, &c, p + 1, p);
    add(&a, &a, &b, p + a, q);
    *p = a;
}

// FACTS: define {{.*}}@own.square({{.*}} [[SQUARE:#[0-9]+]]
// FACTS: define {{.*}}@own.reads({{.*}} [[READS:#[0-9]+]]
// FACTS: define {{.*}}@own.own_id({{.*}} [[ID:#[0-9]+]]
// FACTS: define {{.*}}@own.writes({{.*}} [[WRITES:#[0-9]+]]
// FACTS: attributes [[SQUARE]] = {{.*}} "weft-alike" "weft-contained"
// FACTS: attributes [[READS]] = {{.*}} "weft-alike" "weft-kept"
// FACTS: attributes [[ID]] = {{.*}} "no-builtins" "weft-contained"
// FACTS: attributes [[WRITES]] = {{.*}} "no-builtins" "weft-kept"
STAYS int square(int x)
{
    return x * x;
}

STAYS int reads(global int *p)
{
    return *p;
}

STAYS int own_id(int x)
{
    return x + get_global_id(0);
}

STAYS void writes(global int *p, int x)
{
    *p += x;
}

kernel void describes(global int *p)
{
    writes(p, square(reads(p)) + own_id(1));
    writes(p + 1, square(reads(p + 1)) + own_id(2));
}
