// Intrinsics.
#include "bridge.h"

using namespace llvm;

namespace tailor {

LLVMValueRef tailor_intrinsic_of_type(LLVMModuleRef Mod, Str Name, LLVMTypeRef Signature) {
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  SmallVector<Type *> Overloads;
  if (!ID || !Intrinsic::getIntrinsicSignature(ID, unwrap<FunctionType>(Signature), Overloads))
    return nullptr;
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(Mod), ID, Overloads));
}

} // namespace tailor
