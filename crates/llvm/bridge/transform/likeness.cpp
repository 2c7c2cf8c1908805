// Comparing two functions of one parse.
#include "transform/likeness.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

namespace tailor {

bool Match::values(const Value *A, const Value *B) {
  if (isa<MetadataAsValue>(A) && isa<MetadataAsValue>(B))
    return metadata(cast<MetadataAsValue>(A)->getMetadata(),
                    cast<MetadataAsValue>(B)->getMetadata());
  return isa<Instruction, Argument, BasicBlock>(A) ? pair(A, B) : constants(A, B);
}

bool Match::metadata(const Metadata *A, const Metadata *B) {
  auto *Left = dyn_cast_or_null<MDTuple>(A), *Right = dyn_cast_or_null<MDTuple>(B);
  if (!Left || !Right)
    return leaves(A, B);
  bool IsKnown = Forth.contains(A);
  return pair(A, B) && (IsKnown || pairwise(Left->operands(), Right->operands(),
                                            [&](auto &L, auto &R) { return metadata(L, R); }));
}

bool Match::operations(const Instruction &A, const Instruction &B) {
  auto *Call = dyn_cast<CallBase>(&A);
  return A.isSameOperationAs(&B) &&
         (!Call || Call->getFunctionType() == cast<CallBase>(B).getFunctionType());
}

bool Match::instructions(const Instruction &A, const Instruction &B) {
  SmallVector<std::pair<unsigned, MDNode *>> Left, Right;
  A.getAllMetadataOtherThanDebugLoc(Left);
  B.getAllMetadataOtherThanDebugLoc(Right);
  auto Values = [&](const Value *L, const Value *R) { return values(L, R); };
  auto *Phi = dyn_cast<PHINode>(&A);
  auto *Switch = dyn_cast<SwitchInst>(&A);
  auto Cases = [](auto &L, auto &R) { return L.getCaseValue() == R.getCaseValue(); };
  return operations(A, B) && A.hasSameSubclassOptionalData(&B) && pair(&A, &B) &&
         pair(A.getParent(), B.getParent()) && pairwise(A.operands(), B.operands(), Values) &&
         (!Phi || pairwise(Phi->blocks(), cast<PHINode>(B).blocks(), Values)) &&
         (!Switch || pairwise(Switch->cases(), cast<SwitchInst>(B).cases(), Cases)) &&
         pairwise(Left, Right, [&](auto &L, auto &R) {
           return L.first == R.first && (!matters(L.first) || metadata(L.second, R.second));
         });
}

bool Match::bodies(const Function &F, const Function &G) {
  return pairwise(F.args(), G.args(), [&](auto &A, auto &B) { return pair(&A, &B); }) &&
         pairwise(llvm::instructions(F), llvm::instructions(G),
                  [&](auto &A, auto &B) { return instructions(A, B); });
}

uint64_t tailor_shape(LLVMValueRef Fn) { return StructuralHash(*unwrap<Function>(Fn), true); }

bool tailor_is_alike(LLVMValueRef First, LLVMValueRef Second) {
  auto &F = *unwrap<Function>(First), &G = *unwrap<Function>(Second);
  return F.getFunctionType() == G.getFunctionType() && F.getAttributes() == G.getAttributes() &&
         Match().bodies(F, G);
}

} // namespace tailor
