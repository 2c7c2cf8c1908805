// Changes to the control flow of one function.
#include "bridge.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/CodeGen/AtomicExpandUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tailor {

void tailor_remove_dead_blocks(LLVMValueRef Fn) { removeUnreachableBlocks(*unwrap<Function>(Fn)); }

LLVMBasicBlockRef tailor_insert_block_on_edge(LLVMBasicBlockRef From, uint32_t Index) {
  return wrap(SplitKnownCriticalEdge(unwrap(From)->getTerminator(), Index));
}

void tailor_replace_and_simplify(LLVMValueRef Old, LLVMValueRef New) {
  replaceAndRecursivelySimplify(unwrap<Instruction>(Old), unwrap(New));
}

LLVMBasicBlockRef tailor_split_block(LLVMValueRef First) {
  auto *I = unwrap<Instruction>(First);
  return wrap(I->getParent()->splitBasicBlock(I));
}

void tailor_end_block_at(LLVMValueRef Inst) { changeToUnreachable(unwrap<Instruction>(Inst)); }

LLVMValueRef tailor_invoke_to_call(LLVMValueRef Invoke) {
  return wrap(changeToCall(unwrap<InvokeInst>(Invoke)));
}

void tailor_expand_atomic_update(LLVMValueRef Update) {
  auto *Old = unwrap<AtomicRMWInst>(Update);
  auto Exchange = [IsVolatile = Old->isVolatile()](
                      IRBuilderBase &Builder, Value *Address, Value *Expected, Value *New,
                      Align Alignment, AtomicOrdering Order, SyncScope::ID Scope, Value *&Succeeded,
                      Value *&Found, Instruction *) {
    Type *Bits = Builder.getIntNTy(New->getType()->getPrimitiveSizeInBits());
    AtomicCmpXchgInst *Pair = Builder.CreateAtomicCmpXchg(
        Address, Builder.CreateBitCast(Expected, Bits), Builder.CreateBitCast(New, Bits), Alignment,
        Order, AtomicCmpXchgInst::getStrongestFailureOrdering(Order), Scope);
    Pair->setVolatile(IsVolatile);
    Succeeded = Builder.CreateExtractValue(Pair, 1);
    Found = Builder.CreateBitCast(Builder.CreateExtractValue(Pair, 0), New->getType());
  };
  BasicBlock *Before = Old->getParent();
  expandAtomicRMWToCmpXchg(Old, Exchange);
  // The first guess is an ordinary load, whose value a race would leave undefined.
  if (auto *Guess = dyn_cast_or_null<LoadInst>(Before->getTerminator()->getPrevNode()))
    Guess->setAtomic(AtomicOrdering::Monotonic);
}

} // namespace tailor
