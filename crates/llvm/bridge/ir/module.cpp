// Modules and their symbols.
#include "bridge.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tailor {

bool tailor_profile_summary(LLVMModuleRef Mod, uint64_t *Total, uint32_t *Counters,
                            bool *IsSampled) {
  Metadata *Stored = unwrap(Mod)->getProfileSummary(/*IsCS=*/false);
  std::unique_ptr<ProfileSummary> Summary(Stored ? ProfileSummary::getFromMD(Stored) : nullptr);
  *Total = Summary ? Summary->getTotalCount() : 0;
  *Counters = Summary ? Summary->getNumCounts() : 0;
  *IsSampled = Summary && Summary->getKind() == ProfileSummary::PSK_Sample;
  return bool(Summary);
}

void tailor_keep_symbols(LLVMModuleRef Mod, LLVMValueRef *Globals, size_t Count) {
  appendToCompilerUsed(*unwrap(Mod), ArrayRef(unwrap<GlobalValue>(Globals, Count), Count));
}

void tailor_retain_symbol(LLVMModuleRef Mod, LLVMValueRef Global) {
  appendToUsed(*unwrap(Mod), unwrap<GlobalValue>(Global));
}

bool tailor_verify_module(LLVMModuleRef Mod, Sink Error) {
  std::string Text;
  raw_string_ostream Stream(Text);
  bool Broken = verifyModule(*unwrap(Mod), &Stream);
  Error(Text);
  return !Broken;
}

LLVMValueRef tailor_strip_constant_offset(LLVMModuleRef Mod, LLVMValueRef Pointer,
                                          int64_t *Offset) {
  const DataLayout &Layout = unwrap(Mod)->getDataLayout();
  APInt Sum(Layout.getIndexTypeSizeInBits(unwrap(Pointer)->getType()), 0);
  auto *Base = unwrap(Pointer)->stripAndAccumulateConstantOffsets(Layout, Sum, true);
  *Offset = Sum.getSExtValue();
  return wrap(Base);
}

LLVMValueRef tailor_named_symbol(LLVMModuleRef Mod, Str Name) {
  return wrap(unwrap(Mod)->getNamedValue(Name));
}

} // namespace tailor
