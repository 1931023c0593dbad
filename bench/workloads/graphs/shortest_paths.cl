// All shortest paths of a dense graph, by Floyd and Warshall: one launch for each node that a path may pass.
//: buffer lengths int 262144 uniform 1 1000 check 0
//: buffer through int 262144 zero check 0
//: repeat 128 relax 512x512 16x16 lengths through int:512 int:$
kernel void relax(global uint *lengths, global uint *through, uint nodes, uint k)
{
    uint to = get_global_id(0), from = get_global_id(1);
    uint detour = lengths[from * nodes + k] + lengths[k * nodes + to];
    if (detour < lengths[from * nodes + to]) {
        lengths[from * nodes + to] = detour;
        through[from * nodes + to] = k;
    }
}
