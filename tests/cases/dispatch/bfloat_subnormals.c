// A clone for a CPU that can round to bfloat keeps subnormal numbers, as the baseline does.
// NOT-WINDOWS: MinGW's libgcc 12 has no conversions of __bf16
// FLAGS: -O2 --rtlib=compiler-rt
// ASM-MUST: narrow\.znver4
// ASM-MUST-NOT: vcvtneps2bf16
__attribute__((target_clones("arch=znver4", "default"))) __bf16 narrow(float x) { return x; }

volatile float tiny = 0x1p-130f;
int main(void) { return (float)narrow(tiny) != 0x1p-130f; }
