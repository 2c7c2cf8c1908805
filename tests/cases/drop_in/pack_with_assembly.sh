#!/bin/sh
# A folder's pack does not put its C header into an assembly file of the same command.
set -e
tailor ext new p
echo 'int main(void) { return count_ones(7ul) != 3; }' > a.c
printf '#ifndef HAS_P\n#error\n#endif\n.section .note.GNU-stack,"",@progbits\n' > b.S
tailor-cc -fextension=./p a.c b.S -o a
./a
tailor-cc -fextension=./p -c b.S
