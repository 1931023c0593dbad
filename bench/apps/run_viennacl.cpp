// ViennaCL's sparse solvers on a Poisson problem whose solution is known.
#define VIENNACL_WITH_OPENCL
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>

enum { SIDE = 200, CELLS = SIDE * SIDE };

static void expect(const viennacl::vector<double> &solution, const std::vector<double> &wanted)
{
    std::vector<double> got(CELLS);
    viennacl::copy(solution, got);
    for (int i = 0; i < CELLS; i++)
        if (!(std::abs(got[i] - wanted[i]) < 1e-6))
            throw std::runtime_error("wrong result at " + std::to_string(i));
}

int main()
{
    std::vector<std::map<unsigned, double>> rows(CELLS);
    std::vector<double> wanted(CELLS), sources(CELLS);
    for (int i = 0; i < CELLS; i++) {
        wanted[i] = std::sin(i * 0.37);
        rows[i][i] = 4.02;
        for (int neighbour : {i - SIDE, i - 1, i + 1, i + SIDE})
            if (neighbour >= 0 && neighbour < CELLS)
                rows[i][neighbour] = -1;
    }
    for (int i = 0; i < CELLS; i++)
        for (auto [column, weight] : rows[i])
            sources[i] += weight * wanted[column];

    viennacl::compressed_matrix<double> matrix;
    viennacl::vector<double> right_side(CELLS);
    viennacl::copy(rows, matrix);
    viennacl::copy(sources, right_side);
    using namespace viennacl::linalg;
    expect(solve(matrix, right_side, cg_tag(1e-11, 2000)), wanted);
    expect(solve(matrix, right_side, bicgstab_tag(1e-11, 2000)), wanted);
    expect(solve(matrix, right_side, gmres_tag(1e-11, 2000, 20)), wanted);
}
