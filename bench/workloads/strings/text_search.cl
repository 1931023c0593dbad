// Searches text for several words at once: a state machine over each work-item's chunk, and base64 on the side.
//: buffer text uchar 6291520 uniform 32 127
//: buffer transitions uchar 32768 uniform 0 256
//: buffer matches int 24576 zero check 0
//: buffer encoded uchar 8388608 zero check 0
//: run scan_chunks 24576 64 text transitions matches int:256 int:16
//: run base64 2097152 256 text encoded
kernel void scan_chunks(global const uchar *text, global const uchar *transitions, global int *matches, int chunk,
                        int overlap)
{
    int begin = get_global_id(0) * chunk, state = 0, found = 0;
    for (int i = begin; i < begin + chunk + overlap; i++) {
        uchar c = text[i];
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
        state = transitions[state * 128 + c];
        if (state >= 250) {
            found++;
            state = 0;
        }
    }
    matches[get_global_id(0)] = found;
}

constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void base64(global const uchar *text, global char *encoded)
{
    size_t i = get_global_id(0);
    uint bits = text[3 * i] << 16 | text[3 * i + 1] << 8 | text[3 * i + 2];
    for (int k = 0; k < 4; k++)
        encoded[4 * i + k] = alphabet[bits >> (18 - 6 * k) & 63];
}
