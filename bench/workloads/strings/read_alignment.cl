// Local alignment of one query against many reads of uneven length, with rows of shorts in private memory.
//: buffer query uchar 48 uniform 0 4
//: buffer start int 4097 offsets 40 100
//: buffer bases uchar 410000 uniform 0 4
//: buffer hits int 8192 zero check 0
//: run align 4096 64 query int:48 start bases hits int:5 int:2
#define MAX_QUERY 64
typedef struct { int score; short query_end, read_end; } Hit;

kernel void align(constant uchar *query, int length, global const int *start, global const uchar *bases,
                  global Hit *hits, int open, int extend)
{
    int read = get_global_id(0);
    short above[MAX_QUERY], gap_above[MAX_QUERY];
    for (int j = 0; j < length; j++)
        above[j] = gap_above[j] = 0;
    Hit best = {0, 0, 0};
    for (int i = start[read]; i < start[read + 1]; i++) {
        uchar base = bases[i];
        int diagonal = 0, left = 0, gap_left = 0;
        for (int j = 0; j < length; j++) {
            gap_above[j] = max(gap_above[j] - extend, above[j] - open);
            gap_left = max(gap_left - extend, left - open);
            left = max(max(diagonal + (base == query[j] ? 2 : -3), 0), max((int)gap_above[j], gap_left));
            diagonal = above[j];
            above[j] = left;
            if (left > best.score) {
                best.score = left;
                best.query_end = j;
                best.read_end = i - start[read];
            }
        }
    }
    hits[read] = best;
}
