// Powers in a 256-bit prime field, as in proof systems: Montgomery products on structs of 32-bit limbs.
//: buffer bases int 65536 uniform 0 268435456
//: buffer exponents int 8192 uniform 0 16777216
//: buffer powers int 65536 zero check 0
//: run raise 8192 64 bases exponents powers
#define LIMBS 8
typedef struct { uint limb[LIMBS]; } Element;
constant Element prime = {{0xffffffed, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, 0x7fffffff}};
#define NEGATED_INVERSE 0x286bca1b

uint multiply_carry(uint a, uint b, uint c, uint *carry)
{
    ulong wide = (ulong)a * b + c + *carry;
    *carry = wide >> 32;
    return wide;
}

bool is_reduced(Element a)
{
    for (int i = LIMBS - 1; i >= 0; i--)
        if (a.limb[i] != prime.limb[i])
            return a.limb[i] < prime.limb[i];
    return false;
}

Element multiply(Element a, Element b)
{
    uint t[LIMBS + 1] = {0};
    for (int i = 0; i < LIMBS; i++) {
        uint carry = 0;
        for (int j = 0; j < LIMBS; j++)
            t[j] = multiply_carry(a.limb[j], b.limb[i], t[j], &carry);
        t[LIMBS] = carry;
        uint m = t[0] * NEGATED_INVERSE;
        carry = 0;
        multiply_carry(m, prime.limb[0], t[0], &carry);
        for (int j = 1; j < LIMBS; j++)
            t[j - 1] = multiply_carry(m, prime.limb[j], t[j], &carry);
        t[LIMBS - 1] = t[LIMBS] + carry;
    }
    Element product;
    for (int i = 0; i < LIMBS; i++)
        product.limb[i] = t[i];
    if (!is_reduced(product)) {
        long borrow = 0;
        for (int i = 0; i < LIMBS; i++) {
            borrow += (long)product.limb[i] - prime.limb[i];
            product.limb[i] = borrow;
            borrow >>= 32;
        }
    }
    return product;
}

kernel void raise(global const Element *bases, global const uint *exponents, global Element *powers)
{
    size_t i = get_global_id(0);
    Element base = bases[i], power = {{38}};
    for (uint exponent = exponents[i]; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = multiply(power, base);
        base = multiply(base, base);
    }
    powers[i] = power;
}
