/* Parts of the carry-less product of two numbers. With a 64-bit long, it has 127 bits. */

/* Bits 0 to 63. */
__attribute__((__overloadable__)) long clmul(long, long);
/* Bits 64 to 127. */
__attribute__((__overloadable__)) long clmulh(long, long);
/* Bits 63 to 126. */
__attribute__((__overloadable__)) long clmulr(long, long);
