// Poses a mesh: each vertex blends four bone matrices, from an array of structs with mixed fields.
//: buffer vertices float 2097152 uniform 0 1
//: buffer joints uchar 1048576 uniform 0 48
//: buffer bones float 768 uniform -1 1
//: buffer posed float 1572864 zero check 1e-3
//: run skin 262144 auto vertices joints bones posed
typedef struct { float position[3], normal[3]; ushort weights[4]; } Vertex;

float3 transform(float16 m, float4 v) { return (float3)(dot(m.s0123, v), dot(m.s4567, v), dot(m.s89ab, v)); }

kernel void skin(global const Vertex *vertices, global const uchar4 *joints, constant float16 *bones, global float *posed)
{
    size_t i = get_global_id(0);
    Vertex vertex = vertices[i];
    float4 w = convert_float4(vload4(0, vertex.weights)) + 1;
    w /= w.x + w.y + w.z + w.w;
    uchar4 joint = joints[i];
    float16 blend = w.x * bones[joint.x] + w.y * bones[joint.y] + w.z * bones[joint.z] + w.w * bones[joint.w];
    vstore3(transform(blend, (float4)(vload3(0, vertex.position), 1)), 2 * i, posed);
    vstore3(normalize(transform(blend, (float4)(vload3(0, vertex.normal), 0)) + 3), 2 * i + 1, posed);
}
