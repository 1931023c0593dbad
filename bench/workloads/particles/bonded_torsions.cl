// Molecular dynamics' torsion forces: cross products on four nearby atoms, added up in 64-bit fixed point.
//: buffer positions float 524416 uniform 0 3
//: buffer gaps uchar 786432 uniform 1 8
//: buffer parameters float 1048576 uniform 0.5 3
//: buffer forces long 393312 zero check 2000 0.002
//: run torsions 16384 64 positions gaps parameters forces int:262144 int:131104
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
void add_force(global long *forces, int atom, int atoms, float3 force)
{
    atom_add(&forces[atom], (long)(force.x * 0x10000));
    atom_add(&forces[atom + atoms], (long)(force.y * 0x10000));
    atom_add(&forces[atom + 2 * atoms], (long)(force.z * 0x10000));
}

kernel void torsions(global const float4 *positions, global const uchar *gaps, global const float4 *parameters,
                     global long *forces, int count, int atoms)
{
    for (int t = get_global_id(0); t < count; t += get_global_size(0)) {
        int a = t / 2, b = a + gaps[3 * t], c = b + gaps[3 * t + 1], d = c + gaps[3 * t + 2];
        float3 ab = positions[a].xyz - positions[b].xyz, cb = positions[c].xyz - positions[b].xyz;
        float3 cd = positions[c].xyz - positions[d].xyz, m = cross(ab, cb), n = cross(cb, cd);
        float axis = length(cb), angle = atan2(axis * dot(ab, n), dot(m, n));
        float4 p = parameters[t];
        float periods = ceil(p.z), slope = -p.x * periods * sin(periods * angle - p.y);
        float3 on_a = -slope * axis / (dot(m, m) + 1e-2f) * m, on_d = slope * axis / (dot(n, n) + 1e-2f) * n;
        float3 shared = (dot(ab, cb) * on_a - dot(cd, cb) * on_d) / (axis * axis);
        add_force(forces, a, atoms, on_a);
        add_force(forces, b, atoms, shared - on_a);
        add_force(forces, c, atoms, -shared - on_d);
        add_force(forces, d, atoms, on_d);
    }
}
