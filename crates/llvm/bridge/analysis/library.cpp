// LLVM's table of the C library.
#include "bridge.h"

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

} // namespace tailor
