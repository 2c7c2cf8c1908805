/* Adds the bytes of the second argument, lowest first, to the CRC-32C in the first.
   A message's checksum starts from 0xffffffff and is inverted at the end. */
__attribute__((__overloadable__)) unsigned crc32c(unsigned, unsigned char);
__attribute__((__overloadable__)) unsigned crc32c(unsigned, unsigned short);
__attribute__((__overloadable__)) unsigned crc32c(unsigned, unsigned);
__attribute__((__overloadable__)) unsigned crc32c(unsigned, unsigned long);
