// Sines and cosines of one angle share their reduction, across helpers and branches. Other angles keep their own.
// RUN: weftc --print-after optimize %s 2>&1 | FileCheck %s --implicit-check-not=fpext

// CHECK-COUNT-2: fpext float
float2 turn(float2 point, float angle)
{
    return (float2)(point.x * cos(angle) - point.y * sin(angle), point.x * sin(angle) + point.y * cos(angle));
}

kernel void spin(global float2 *points, global const float *angles)
{
    size_t i = get_global_id(0);
    float angle = angles[i];
    float2 point = turn(points[i], angle);
    if (point.x > 0)
        point.y += tan(angle) + sin(2 * angle);
    points[i] = point;
}
