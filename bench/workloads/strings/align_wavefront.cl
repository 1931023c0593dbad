// Global sequence alignment: tiles along an anti-diagonal, and a wavefront of barriers inside each tile.
//: buffer first uchar 2048 uniform 0 20
//: buffer second uchar 2048 uniform 0 20
//: buffer similarity int 400 uniform -4 9
//: buffer score int 4198401 zero check 0
//: repeat 127 align 2048 32 first second similarity score int:2049 int:6 int:$
#define TILE 32
kernel void align(global const uchar *first, global const uchar *second, global const int *similarity,
                  global int *score, int cols, int penalty, int diagonal)
{
    local int cell[TILE + 1][TILE + 1], gain[TILE][TILE];
    int tx = get_local_id(0), bx = get_group_id(0), by = diagonal - bx;
    if (by < 0 || by >= get_num_groups(0))
        return;
    int corner = by * TILE * cols + bx * TILE;

    for (int ty = 0; ty < TILE; ty++)
        gain[ty][tx] = similarity[first[by * TILE + ty] * 20 + second[bx * TILE + tx]];
    if (tx == 0)
        cell[0][0] = score[corner];
    cell[0][tx + 1] = score[corner + tx + 1];
    cell[tx + 1][0] = score[corner + (tx + 1) * cols];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int m = 0; m < 2 * TILE - 1; m++) {
        int x = tx + 1, y = m - tx + 1;
        if (y >= 1 && y <= TILE)
            cell[y][x] = max(cell[y - 1][x - 1] + gain[y - 1][x - 1], max(cell[y][x - 1], cell[y - 1][x]) - penalty);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int ty = 1; ty <= TILE; ty++)
        score[corner + ty * cols + tx + 1] = cell[ty][tx + 1];
}
