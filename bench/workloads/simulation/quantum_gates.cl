// A state vector of 18 qubits: a rotation and a controlled phase on each in turn, in complex doubles.
//: buffer state double 524288 uniform -1 1 check 1e-9
//: repeat 17 rotate_qubit 131072 256 state int:$ double:0.8 double:0.6
//: repeat 17 shift_phase 262144 256 state int:$ double:0.28 double:0.96
double2 times(double2 a, double2 b) { return (double2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

kernel void rotate_qubit(global double2 *state, int qubit, double cosine, double sine)
{
    ulong i = get_global_id(0), below = (1UL << qubit) - 1, zero = (i & ~below) << 1 | (i & below);
    double2 a = state[zero], b = state[zero | 1UL << qubit];
    state[zero] = cosine * a + times((double2)(0, -sine), b);
    state[zero | 1UL << qubit] = times((double2)(0, -sine), a) + cosine * b;
}

kernel void shift_phase(global double2 *state, int qubit, double real, double imaginary)
{
    ulong i = get_global_id(0), both = 3UL << qubit;
    if ((i & both) == both)
        state[i] = times(state[i], (double2)(real, imaginary));
}
