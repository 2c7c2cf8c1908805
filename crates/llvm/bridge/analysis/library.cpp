// LLVM's table of the C library.
#include "pass/host.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

using namespace llvm;

namespace tailor {

Prototype tailor_library_prototype(LLVMValueRef Fn) {
  auto &F = *unwrap<Function>(Fn);
  // The table takes long to fill, and what it is asked here does not depend on its target.
  static const TargetLibraryInfoImpl Table(F.getParent()->getTargetTriple());
  LibFunc Found;
  if (!Table.getLibFunc(F.getName(), Found))
    return Prototype::Unknown;
  return TargetLibraryInfo(Table).isValidProtoForLibFunc(*F.getFunctionType(), Found,
                                                         *F.getParent())
             ? Prototype::Matches
             : Prototype::Differs;
}

bool tailor_has_vector_routine(RawHost *H, LLVMValueRef Call) {
  auto &Site = *unwrap<CallBase>(Call);
  Function *Callee = Site.getCalledFunction();
  return Callee && !Site.isNoBuiltin() &&
         H->get<TargetLibraryAnalysis>(*Site.getFunction())
             .isFunctionVectorizable(Callee->getName());
}

} // namespace tailor
