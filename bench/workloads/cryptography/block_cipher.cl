// An AES-shaped cipher in counter mode: ten rounds of table look-ups, with the tables in local memory.
//: buffer tables int 1024 uniform -2147483648 2147483647
//: buffer keys int 44 uniform -2147483648 2147483647
//: buffer plain int 2097152 uniform -2147483648 2147483647
//: buffer cipher int 2097152 zero check 0
//: run encrypt 524288 256 tables keys plain cipher int:12345
#define COLUMN(a, b, c, d) (t0[a >> 24] ^ t1[(b >> 16) & 0xff] ^ t2[(c >> 8) & 0xff] ^ t3[d & 0xff])
kernel void encrypt(global const uint *tables, constant uint4 *keys, global const uint4 *plain,
                    global uint4 *cipher, uint nonce)
{
    local uint t0[256], t1[256], t2[256], t3[256];
    uint lid = get_local_id(0), block = get_global_id(0);
    t0[lid] = tables[lid];
    t1[lid] = tables[256 + lid];
    t2[lid] = tables[512 + lid];
    t3[lid] = tables[768 + lid];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint4 s = (uint4)(nonce, ~nonce, 0, block) ^ keys[0];
    for (int round = 1; round <= 10; round++) {
        uint4 t;
        t.x = COLUMN(s.x, s.y, s.z, s.w);
        t.y = COLUMN(s.y, s.z, s.w, s.x);
        t.z = COLUMN(s.z, s.w, s.x, s.y);
        t.w = COLUMN(s.w, s.x, s.y, s.z);
        s = t ^ keys[round];
    }
    cipher[block] = plain[block] ^ s;
}
