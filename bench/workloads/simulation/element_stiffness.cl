// Finite elements in doubles: the Laplacian's matrix of each hexahedron, by Gauss quadrature, times a vector.
//: buffer wobble double 786432 uniform -0.1 0.1
//: buffer field double 262144 uniform -1 1
//: buffer product double 262144 zero check 1e-9
//: run apply 32768 64 wobble field product
double sign_of(int corner, int axis) { return corner >> axis & 1 ? 1 : -1; }

kernel void apply(global const double *wobble, global const double *field, global double *product)
{
    int element = get_global_id(0);
    double result[8] = {0};
    for (int point = 0; point < 8; point++) {
        double3 gradients[8], jacobian[3] = {0, 0, 0};
        for (int n = 0; n < 8; n++) {
            double3 s = (double3)(sign_of(n, 0), sign_of(n, 1), sign_of(n, 2));
            double3 f = 1 + s * 0.57735 * (double3)(sign_of(point, 0), sign_of(point, 1), sign_of(point, 2));
            double3 place = s + vload3(8 * element + n, wobble);
            gradients[n] = s * f.yzx * f.zxy / 8;
            jacobian[0] += gradients[n].x * place, jacobian[1] += gradients[n].y * place;
            jacobian[2] += gradients[n].z * place;
        }
        double3 a = cross(jacobian[1], jacobian[2]), b = cross(jacobian[2], jacobian[0]);
        double3 c = cross(jacobian[0], jacobian[1]), flux = 0;
        for (int n = 0; n < 8; n++) {
            gradients[n] = gradients[n].x * a + gradients[n].y * b + gradients[n].z * c;
            flux += gradients[n] * field[8 * element + n];
        }
        flux /= dot(jacobian[0], a);
        for (int n = 0; n < 8; n++)
            result[n] += dot(gradients[n], flux);
    }
    for (int n = 0; n < 8; n++)
        product[8 * element + n] = result[n];
}
