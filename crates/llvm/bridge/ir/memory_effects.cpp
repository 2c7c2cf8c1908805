// Effects on memory, most of all on what IR cannot address: the floating-point environment.
#include "bridge.h"

using namespace llvm;

namespace tailor {

HiddenAccess tailor_hidden_access(LLVMValueRef Owner) {
  auto *Call = dyn_cast<CallBase>(unwrap(Owner));
  auto Effects = Call ? Call->getMemoryEffects() : unwrap<Function>(Owner)->getMemoryEffects();
  return HiddenAccess(Effects.getModRef(IRMemLocation::InaccessibleMem));
}

void tailor_allow_hidden_access(LLVMValueRef Owner, HiddenAccess Access) {
  auto Allowed = MemoryEffects::inaccessibleMemOnly(ModRefInfo(Access));
  if (auto *Call = dyn_cast<CallBase>(unwrap(Owner))) {
    if (Call->getAttributes().hasFnAttr(Attribute::Memory))
      Call->setMemoryEffects(Call->getAttributes().getMemoryEffects() | Allowed);
  } else if (auto *F = unwrap<Function>(Owner); F->hasFnAttribute(Attribute::Memory)) {
    F->setMemoryEffects(F->getMemoryEffects() | Allowed);
  }
}

void tailor_set_only_hidden_access(LLVMValueRef Fn, HiddenAccess Access) {
  unwrap<Function>(Fn)->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo(Access)));
}

void tailor_set_only_argument_access(LLVMValueRef Fn) {
  unwrap<Function>(Fn)->setMemoryEffects(MemoryEffects::argMemOnly());
}

void tailor_set_only_errno_write(LLVMValueRef Fn) {
  unwrap<Function>(Fn)->setMemoryEffects(MemoryEffects::errnoMemOnly(ModRefInfo::Mod));
}

} // namespace tailor
