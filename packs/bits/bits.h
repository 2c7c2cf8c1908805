/* Spreads the low bits of the first argument over the places where the second has a one. */
__attribute__((__overloadable__)) unsigned bit_deposit(unsigned, unsigned);
__attribute__((__overloadable__)) unsigned long bit_deposit(unsigned long, unsigned long);

/* Gathers, into the low bits, the bits of the first argument where the second has a one. */
__attribute__((__overloadable__)) unsigned bit_extract(unsigned, unsigned);
__attribute__((__overloadable__)) unsigned long bit_extract(unsigned long, unsigned long);
