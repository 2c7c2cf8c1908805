// Instructions, and their flags.
#include "bridge.h"

#include "llvm-c/Core.h"

using namespace llvm;

namespace tailor {

void tailor_move_before(LLVMValueRef Moved, LLVMValueRef Next) {
  unwrap<Instruction>(Moved)->moveBefore(unwrap<Instruction>(Next)->getIterator());
}

bool tailor_touches_memory(LLVMValueRef Inst) {
  return unwrap<Instruction>(Inst)->mayReadOrWriteMemory();
}

bool tailor_has_effects(LLVMValueRef Inst) {
  return unwrap<Instruction>(Inst)->mayHaveSideEffects();
}

// LLVMSetFastMathFlags only ever adds flags.
void tailor_replace_fast_math(LLVMValueRef Inst, uint32_t Bits) {
  unwrap<Instruction>(Inst)->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(Inst, Bits);
}

void tailor_let_integers_wrap(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (isa<OverflowingBinaryOperator>(I))
    I->setHasNoSignedWrap(false);
  else if (auto *Call = dyn_cast<IntrinsicInst>(I);
           Call && Call->getIntrinsicID() == Intrinsic::abs)
    Call->setArgOperand(1, ConstantInt::getFalse(I->getContext()));
}

void tailor_let_pointers_wrap(LLVMValueRef Inst) {
  if (auto *Address = dyn_cast<GetElementPtrInst>(unwrap(Inst)))
    Address->setNoWrapFlags(GEPNoWrapFlags::none());
}

} // namespace tailor
