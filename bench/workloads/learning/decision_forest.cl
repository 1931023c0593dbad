// Boosted trees: each work-item walks one row of features down every tree, to leaves at uneven depths.
//: buffer features float 524288 uniform 0 1
//: buffer nodes float 130816 uniform 0 1
//: buffer scores float 16384 zero check 1e-4
//: run predict 16384 128 features nodes scores int:32 int:64 int:511
typedef struct { float feature, threshold, leaf_odds, value; } Node;

kernel void predict(global const float *features, global const Node *nodes, global float *scores, int columns,
                    int trees, int tree_size)
{
    global const float *row = features + get_global_id(0) * columns;
    float margin = 0;
    for (int t = 0; t < trees; t++) {
        global const Node *tree = nodes + t * tree_size;
        int at = 0;
        Node node = tree[0];
        while (2 * at + 2 < tree_size && node.leaf_odds > 0.08f) {
            at = 2 * at + (row[min((int)(node.feature * columns), columns - 1)] < node.threshold ? 1 : 2);
            node = tree[at];
        }
        margin += node.value - 0.5f;
    }
    scores[get_global_id(0)] = 1 / (1 + exp(-margin));
}
