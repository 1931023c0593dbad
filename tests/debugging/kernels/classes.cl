template <typename T> struct counter {
    T total;
    void add(const T &amount)
    {
        total += amount;
    }
};

kernel void test(global int *out, int n)
{
    counter<int> c = {100};
    auto add_id = [&] { c.add(get_global_id(0)); };
    add_id();
    out[get_global_id(0)] = c.total + n;
}
