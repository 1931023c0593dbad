// ChaCha20: each work-item makes one 64-byte block in a private array and xors it into the message.
//: buffer key int 12 uniform -2147483648 2147483647
//: buffer message int 4194304 uniform -2147483648 2147483647
//: buffer sealed int 4194304 zero check 0
//: run chacha 262144 64 key message sealed int:1
void quarter_round(uint *x, int a, int b, int c, int d)
{
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12u);
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8u);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7u);
}

kernel void chacha(global const uint *key, global const uint *message, global uint *sealed, uint first_block)
{
    size_t block = get_global_id(0);
    uint state[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, x[16];
    for (int i = 0; i < 12; i++)
        state[4 + i] = key[i];
    state[12] = first_block + block;
    for (int i = 0; i < 16; i++)
        x[i] = state[i];
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    for (int i = 0; i < 16; i++)
        sealed[block * 16 + i] = message[block * 16 + i] ^ (x[i] + state[i]);
}
