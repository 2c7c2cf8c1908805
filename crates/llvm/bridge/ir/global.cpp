// Symbols: what functions, variables and aliases share.
#include "bridge.h"

using namespace llvm;

namespace tailor {

bool tailor_is_interposable(LLVMValueRef Global) {
  return unwrap<GlobalValue>(Global)->isInterposable();
}

bool tailor_is_dso_local(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isDSOLocal(); }

void tailor_set_dso_local(LLVMValueRef Global, bool Local) {
  unwrap<GlobalValue>(Global)->setDSOLocal(Local);
}

void tailor_remove_dead_constant_users(LLVMValueRef Global) {
  unwrap<GlobalValue>(Global)->removeDeadConstantUsers();
}

} // namespace tailor
