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

void tailor_describe_parameters_as(LLVMValueRef Fn, LLVMValueRef Other) {
  auto &F = *unwrap<Function>(Fn), &Like = *unwrap<Function>(Other);
  DISubprogram *Own = F.getSubprogram();
  if (!Own)
    return;
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Own->getUnit());
  auto *Place = DILocation::get(F.getContext(), Own->getLine(), 0, Own);
  for (DbgVariableRecord &Record : filterDbgVars(Like.front().front().getDbgRecordRange())) {
    DILocalVariable *Old = Record.getVariable();
    auto *Value = dyn_cast_or_null<Argument>(Record.getVariableLocationOp(0));
    if (Value && !Record.hasArgList() && Record.isDbgValue() && Old->isParameter() &&
        !Record.getDebugLoc().getInlinedAt())
      Builder.insertDbgValueIntrinsic(
          F.getArg(Value->getArgNo()),
          Builder.createParameterVariable(Own, Old->getName(), Old->getArg(), Old->getFile(),
                                          Old->getLine(), Old->getType()),
          Record.getExpression(), Place, F.front().begin());
  }
}

void tailor_describe_by_symbol(LLVMValueRef Fn) {
  auto &F = *unwrap<Function>(Fn);
  // The name is the third operand of a subprogram.
  if (DISubprogram *Own = F.getSubprogram())
    Own->replaceOperandWith(2, MDString::get(F.getContext(), F.getName()));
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
