// Copying, moving and inlining bodies.
#include "bridge.h"

#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace tailor {

LLVMValueRef tailor_clone_function(LLVMValueRef Fn) {
  ValueToValueMapTy Copies;
  return wrap(CloneFunction(unwrap<Function>(Fn), Copies));
}

LLVMValueRef tailor_move_body(LLVMValueRef Fn) {
  auto *From = unwrap<Function>(Fn);
  auto *To = Function::Create(From->getFunctionType(), From->getLinkage(), From->getAddressSpace(),
                              "", From->getParent());
  To->copyAttributesFrom(From);
  To->copyMetadata(From, 0);
  To->splice(To->begin(), From);
  for (auto [Old, New] : zip(From->args(), To->args())) {
    Old.replaceAllUsesWith(&New);
    New.setName(Old.getName());
  }
  From->setSubprogram(nullptr);
  From->setPersonalityFn(nullptr);
  return wrap(To);
}

void tailor_copy_blocks(LLVMBasicBlockRef *Blocks, size_t Count) {
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Made;
  BasicBlock *First = unwrap(Blocks[0]);
  for (LLVMBasicBlockRef &Each : MutableArrayRef(Blocks, Count)) {
    BasicBlock *Copy = CloneBasicBlock(unwrap(Each), Copies, "", First->getParent());
    Copy->moveBefore(First);
    Copies[unwrap(Each)] = Made.emplace_back(Copy);
    Each = wrap(Copy);
  }
  remapInstructionsInBlocks(Made, Copies);
}

bool tailor_inline_call(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallBase>(Call), Info, /*MergeAttributes=*/true).isSuccess();
}

} // namespace tailor
