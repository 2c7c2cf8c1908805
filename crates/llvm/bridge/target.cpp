// LLVM's tables of CPUs and features. The Rust half is src/target.rs.
#include "text.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace tailor;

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

extern "C" {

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

} // extern "C"
