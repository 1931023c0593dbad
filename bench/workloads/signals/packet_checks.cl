// The CRC-32 and the Adler sum of each packet of a stream, with the table in local memory.
//: buffer stream uchar 8388608 uniform 0 255
//: buffer starts int 16385 offsets 64 512
//: buffer checks int 32768 zero check 0
//: run check 16384 256 stream starts checks
kernel void check(global const uchar *stream, global const int *starts, global uint2 *checks)
{
    local uint table[256];
    uint entry = get_local_id(0);
    for (int bit = 0; bit < 8; bit++)
        entry = entry & 1 ? 0xedb88320 ^ entry >> 1 : entry >> 1;
    table[get_local_id(0)] = entry;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint crc = ~0u, low = 1, high = 0;
    for (int i = starts[get_global_id(0)]; i < starts[get_global_id(0) + 1]; i++) {
        crc = table[(crc ^ stream[i]) & 255] ^ crc >> 8;
        low = (low + stream[i]) % 65521;
        high = (high + low) % 65521;
    }
    checks[get_global_id(0)] = (uint2)(~crc, high << 16 | low);
}
