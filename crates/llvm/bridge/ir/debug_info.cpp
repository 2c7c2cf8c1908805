// Source locations.
#include "bridge.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;

namespace tailor {

void tailor_locate_at_start_of(LLVMValueRef Fn, LLVMValueRef Other) {
  DISubprogram *Original = unwrap<Function>(Other)->getSubprogram();
  if (!Original)
    return;
  auto Flags = (Original->getFlags() & ~DINode::FlagAllCallsDescribed) | DINode::FlagArtificial;
  DISubprogram *Copy = MDNode::replaceWithDistinct(Original->cloneWithFlags(Flags));
  Copy->replaceRetainedNodes(nullptr);
  auto *F = unwrap<Function>(Fn);
  F->setSubprogram(Copy);
  for (BasicBlock &Block : *F)
    for (Instruction &I : Block)
      I.setDebugLoc(DILocation::get(F->getContext(), Copy->getLine(), 0, Copy));
}

void tailor_describe_at(LLVMValueRef Fn, LLVMValueRef Model) {
  auto &F = *unwrap<Function>(Fn);
  DISubprogram *Like = unwrap<Function>(Model)->getSubprogram();
  if (!Like)
    return;
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Like->getUnit());
  auto *Own = Builder.createFunction(Like->getFile(), F.getName(), "", Like->getFile(),
                                     Like->getLine(), Like->getType(), Like->getLine(),
                                     DINode::FlagArtificial, Like->getSPFlags());
  Builder.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      I.setDebugLoc(DILocation::get(F.getContext(), Like->getLine(), 0, Own));
}

void tailor_copy_debug_location(LLVMValueRef To, LLVMValueRef From) {
  unwrap<Instruction>(To)->setDebugLoc(unwrap<Instruction>(From)->getDebugLoc());
}

} // namespace tailor
