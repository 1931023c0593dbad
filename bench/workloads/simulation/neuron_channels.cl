// Hodgkin-Huxley neurons in doubles, as a model compiler writes them: many exponentials for each time step.
//: buffer voltage double 16384 uniform -70 -60 check 1e-6
//: buffer gates double 49152 uniform 0.1 0.5 check 1e-6
//: buffer current double 16384 uniform 0 15
//: buffer spikes int 16384 zero check 0
//: repeat 2 integrate 16384 auto voltage gates current spikes int:16384 int:12 double:0.025
double linear_rate(double x, double scale)
{
    return fabs(x / scale) < 1e-6 ? scale * (1 - x / scale / 2) : x / (exp(x / scale) - 1);
}

double relax(double gate, double alpha, double beta, double dt)
{
    double steady = alpha / (alpha + beta);
    return steady + (gate - steady) * exp(-dt * (alpha + beta));
}

kernel void integrate(global double *voltage, global double *gates, global const double *current, global int *spikes,
                      int count, int steps, double dt)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;
    double v = voltage[id], m = gates[id], h = gates[count + id], n = gates[2 * count + id];
    for (int step = 0; step < steps; step++) {
        m = relax(m, 0.1 * linear_rate(-(v + 40), 10), 4 * exp(-(v + 65) / 18), dt);
        h = relax(h, 0.07 * exp(-(v + 65) / 20), 1 / (exp(-(v + 35) / 10) + 1), dt);
        n = relax(n, 0.01 * linear_rate(-(v + 55), 10), 0.125 * exp(-(v + 65) / 80), dt);
        double flow = 120 * pow(m, 3.0) * h * (v - 50) + 36 * pown(n, 4) * (v + 77) + 0.3 * (v + 54.4);
        double next = v + dt * (current[id] - flow);
        if (v < 0 && next >= 0)
            spikes[id]++;
        v = next;
    }
    voltage[id] = v, gates[id] = m, gates[count + id] = h, gates[2 * count + id] = n;
}
