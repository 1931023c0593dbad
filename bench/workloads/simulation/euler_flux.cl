// Compressible flow on an unstructured mesh: fluxes through four faces, from an array of structs.
//: buffer cells float 1310720 uniform 1 1.2
//: buffer offsets int 1048576 uniform -300 300
//: buffer normals float 3145728 uniform -1 1
//: buffer fluxes float 1310720 zero check 1e-3
//: run compute_flux 262272 192 cells offsets normals fluxes int:262144
#define GAMMA 1.4f
typedef struct { float density, momentum[3], energy; } State;
typedef struct { float3 velocity; float pressure, fastest; } Derived;

Derived derive(State s)
{
    Derived d;
    d.velocity = vload3(0, s.momentum) / s.density;
    float speed_squared = dot(d.velocity, d.velocity);
    d.pressure = (GAMMA - 1) * (s.energy + 2 - 0.5f * s.density * speed_squared);
    d.fastest = sqrt(speed_squared) + sqrt(GAMMA * d.pressure / s.density);
    return d;
}

kernel void compute_flux(global const State *cells, global const int *offsets, global const float *normals,
                         global State *fluxes, int count)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    State own = cells[i];
    Derived here = derive(own);
    float mass = 0, energy = 0;
    float3 push = 0, own_momentum = vload3(0, own.momentum);
    for (int face = 0; face < 4; face++) {
        int other = i + offsets[face * count + i];
        float3 normal = vload3(face * count + i, normals);
        if (other < 0 || other >= count || other % 50 == 0) { // a wall
            push += normal * here.pressure;
            continue;
        }
        State next = cells[other];
        Derived there = derive(next);
        float3 next_momentum = vload3(0, next.momentum);
        float damping = -0.1f * length(normal) * (here.fastest + there.fastest);
        float out = dot(normal, here.velocity), in = dot(normal, there.velocity);
        mass += damping * (own.density - next.density) + 0.5f * (out * own.density + in * next.density);
        energy += damping * (own.energy - next.energy) +
                  0.5f * (out * (own.energy + here.pressure) + in * (next.energy + there.pressure));
        push += damping * (own_momentum - next_momentum) +
                0.5f * (out * own_momentum + in * next_momentum + normal * (here.pressure + there.pressure));
    }
    fluxes[i] = (State){mass, {push.x, push.y, push.z}, energy};
}
