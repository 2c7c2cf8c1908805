// What builtin packs and the other architectures need of LLVM. The Rust half is src/packs.
#include "text.h"

#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

using namespace llvm;
using namespace tailor;

extern "C" {

int tailor_aarch64_cpu_supports_bit(Str Name) {
  auto Info = AArch64::parseFMVExtension(Name);
  return Info && Info->FeatureBit ? *Info->FeatureBit : -1;
}

int tailor_riscv_cpu_supports_bit(Str Name) {
  auto [Group, Bit] = RISCVISAInfo::getRISCVFeaturesBitsInfo(Name);
  return Bit < 0 ? -1 : 64 * Group + Bit;
}

void tailor_module_warning(LLVMContextRef Context, Str Message) {
  unwrap(Context)->diagnose(DiagnosticInfoGeneric(Message.ref(), DS_Warning));
}

} // extern "C"
