// Changes to the control flow of one function.
#include "bridge.h"

#include "llvm/Analysis/InstructionSimplify.h"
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

} // namespace tailor
