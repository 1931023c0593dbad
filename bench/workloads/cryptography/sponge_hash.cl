// The Keccak permutation on 64-bit lanes, with its tables in constant memory and its state in a private array.
//: buffer messages long 262144 uniform 0 1000000000
//: buffer digests long 262144 zero check 0
//: run absorb 65536 64 messages digests
constant int rotations[24] = {1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 2, 14, 27, 41, 56, 8, 25, 43, 62, 18, 39, 61, 20, 44};
constant int places[24] = {10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1};

void permute(ulong *state)
{
    ulong parity[5];
    for (int round = 0; round < 24; round++) {
        for (int i = 0; i < 5; i++)
            parity[i] = state[i] ^ state[i + 5] ^ state[i + 10] ^ state[i + 15] ^ state[i + 20];
        for (int i = 0; i < 5; i++) {
            ulong mixed = parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1UL);
            for (int j = 0; j < 25; j += 5)
                state[j + i] ^= mixed;
        }
        ulong moving = state[1];
        for (int i = 0; i < 24; i++) {
            ulong next = state[places[i]];
            state[places[i]] = rotate(moving, (ulong)rotations[i]);
            moving = next;
        }
        for (int j = 0; j < 25; j += 5) {
            for (int i = 0; i < 5; i++)
                parity[i] = state[j + i];
            for (int i = 0; i < 5; i++)
                state[j + i] ^= ~parity[(i + 1) % 5] & parity[(i + 2) % 5];
        }
        state[0] ^= 0x8000000080008081UL >> round;
    }
}

kernel void absorb(global const ulong4 *messages, global ulong4 *digests)
{
    ulong state[25] = {0};
    vstore4(messages[get_global_id(0)], 0, state);
    state[4] = 6, state[16] = 1UL << 63;
    permute(state);
    permute(state);
    digests[get_global_id(0)] = vload4(0, state) >> 2;
}
