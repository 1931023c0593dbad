// Merges two sorted lists of keys with values: a binary search along a diagonal, then a short serial merge.
//: buffer left int 1048576 offsets 0 20
//: buffer right int 1048576 offsets 0 20
//: buffer keys int 2097152 zero check 0
//: buffer origins int 2097152 zero check 0
//: run merge 262144 128 left int:1048576 right int:1048576 keys origins
#define PER_ITEM 8
int split_of(global const int *left, int left_count, global const int *right, int right_count, int diagonal)
{
    int low = max(0, diagonal - right_count), high = min(diagonal, left_count);
    while (low < high) {
        int middle = (low + high) >> 1;
        if (left[middle] <= right[diagonal - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

kernel void merge(global const int *left, int left_count, global const int *right, int right_count,
                  global int *keys, global int *origins)
{
    int diagonal = get_global_id(0) * PER_ITEM;
    int i = split_of(left, left_count, right, right_count, diagonal), j = diagonal - i;
    for (int k = 0; k < PER_ITEM; k++) {
        bool take_left = j >= right_count || (i < left_count && left[i] <= right[j]);
        keys[diagonal + k] = take_left ? left[i] : right[j];
        origins[diagonal + k] = take_left ? i++ : left_count + j++;
    }
}
