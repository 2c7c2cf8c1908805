// LLVM's tables of CPUs and features.
#include "bridge.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace tailor {

namespace {

std::unique_ptr<MCSubtargetInfo> subtarget(StringRef TripleName, StringRef Cpu,
                                           StringRef Features) {
  Triple Parsed(TripleName);
  std::string Ignored;
  const Target *Found = TargetRegistry::lookupTarget(Parsed, Ignored);
  return std::unique_ptr<MCSubtargetInfo>(
      Found ? Found->createMCSubtargetInfo(Parsed, Cpu, Features) : nullptr);
}

} // namespace

bool tailor_target_names(Str TripleName, Sink Cpus, Sink Features) {
  auto Info = subtarget(TripleName, "", "");
  if (!Info)
    return false;
  for (const auto &Cpu : Info->getAllProcessorDescriptions())
    Cpus(Cpu.Key);
  for (const auto &Feature : Info->getAllProcessorFeatures())
    Features(Feature.Key);
  return true;
}

void tailor_enabled_features(Str TripleName, Str Cpu, Str Features, Sink Enabled) {
  if (auto Info = subtarget(TripleName, Cpu, Features))
    for (const auto &Feature : Info->getAllProcessorFeatures())
      if (Info->hasFeature(Feature.Value))
        Enabled(Feature.Key);
}

Str tailor_x86_cpu_supports_name(uint32_t Bit) {
  switch (Bit) {
#define X86_FEATURE_COMPAT(ENUM, NAME, PRIORITY, BIT)                                              \
  case BIT:                                                                                        \
    return str(NAME);
#define X86_MICROARCH_LEVEL X86_FEATURE_COMPAT
#include "llvm/TargetParser/X86TargetParser.def"
  default:
    return str("");
  }
}

int tailor_aarch64_cpu_supports_bit(Str Name) {
  auto Info = AArch64::parseFMVExtension(Name);
  return Info && Info->FeatureBit ? *Info->FeatureBit : -1;
}

int tailor_riscv_cpu_supports_bit(Str Name) {
  auto [Group, Bit] = RISCVISAInfo::getRISCVFeaturesBitsInfo(Name);
  return Bit < 0 ? -1 : 64 * Group + Bit;
}

} // namespace tailor
