// Boost.Compute's sort, scan and reduce, against the standard library's.
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <numeric>
#include <random>

namespace compute = boost::compute;

static void expect(bool is_right, const char *what)
{
    if (!is_right)
        throw std::runtime_error(std::string("wrong result of ") + what);
}

int main()
{
    std::vector<unsigned> numbers(1 << 21), wanted(numbers.size()), got(numbers.size());
    std::generate(numbers.begin(), numbers.end(), std::mt19937());
    compute::vector<unsigned> input(numbers), output(numbers.size());

    unsigned total = 0;
    for (int round = 0; round < 200; round++) {
        compute::inclusive_scan(input.begin(), input.end(), output.begin());
        compute::reduce(input.begin(), input.end(), &total);
    }
    compute::copy(output.begin(), output.end(), got.begin());
    std::partial_sum(numbers.begin(), numbers.end(), wanted.begin());
    expect(got == wanted, "scan");
    expect(total == wanted.back(), "reduce");

    for (int round = 0; round < 5; round++) {
        compute::copy(input.begin(), input.end(), output.begin());
        compute::sort(output.begin(), output.end());
    }
    compute::copy(output.begin(), output.end(), got.begin());
    std::sort(numbers.begin(), numbers.end());
    expect(got == numbers, "sort");
}
