// Breadth-first search, level by level, with byte masks for the frontier.
//: buffer start int 262145 offsets 2 11
//: buffer edges int 1650000 uniform 0 262144
//: buffer frontier uchar 262144 zero
//: buffer reached uchar 262144 zero
//: buffer visited uchar 262144 zero
//: buffer level int 262144 zero check 0
//: run reset 262144 256 frontier reached visited level
//: repeat 12 expand 262144 256 start edges frontier reached visited level int:262144
//: repeat 12 advance 262144 256 frontier reached visited int:262144
kernel void reset(global char *frontier, global char *reached, global char *visited, global int *level)
{
    int node = get_global_id(0);
    frontier[node] = visited[node] = node == 0;
    reached[node] = 0;
    level[node] = node == 0 ? 0 : -1;
}

kernel void expand(global const int *start, global const int *edges, global char *frontier, global char *reached,
                   global const char *visited, global int *level, int nodes)
{
    int node = get_global_id(0);
    if (node < nodes && frontier[node]) {
        frontier[node] = 0;
        for (int e = start[node]; e < start[node + 1]; e++) {
            int other = edges[e];
            if (!visited[other]) {
                level[other] = level[node] + 1;
                reached[other] = 1;
            }
        }
    }
}

kernel void advance(global char *frontier, global char *reached, global char *visited, int nodes)
{
    int node = get_global_id(0);
    if (node < nodes && reached[node]) {
        frontier[node] = 1;
        visited[node] = 1;
        reached[node] = 0;
    }
}
