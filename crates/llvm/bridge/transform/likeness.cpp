// Comparing two functions. LLVM's FunctionComparator takes all alias metadata for equal.
#include "bridge.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

namespace tailor {

namespace {

template <class Range, class Test> bool pairwise(Range &&Left, Range &&Right, Test Holds) {
  return std::equal(adl_begin(Left), adl_end(Left), adl_begin(Right), adl_end(Right), Holds);
}

/// A one-to-one match of the parts of two functions.
struct Match {
  DenseMap<const void *, const void *> Forth, Back;

  bool pair(const void *A, const void *B) {
    return Forth.try_emplace(A, B).first->second == B && Back.try_emplace(B, A).first->second == A;
  }

  bool values(const Value *A, const Value *B) {
    if (isa<MetadataAsValue>(A) && isa<MetadataAsValue>(B))
      return metadata(cast<MetadataAsValue>(A)->getMetadata(),
                      cast<MetadataAsValue>(B)->getMetadata());
    return isa<Instruction, Argument, BasicBlock>(A) ? pair(A, B) : A == B;
  }

  bool metadata(const Metadata *A, const Metadata *B) {
    auto *Left = dyn_cast_or_null<MDTuple>(A), *Right = dyn_cast_or_null<MDTuple>(B);
    if (!Left || !Right)
      return A == B;
    bool IsKnown = Forth.contains(A);
    return pair(A, B) && (IsKnown || pairwise(Left->operands(), Right->operands(),
                                              [&](auto &L, auto &R) { return metadata(L, R); }));
  }

  bool instructions(const Instruction &A, const Instruction &B) {
    SmallVector<std::pair<unsigned, MDNode *>> Left, Right;
    A.getAllMetadataOtherThanDebugLoc(Left);
    B.getAllMetadataOtherThanDebugLoc(Right);
    auto Values = [&](const Value *L, const Value *R) { return values(L, R); };
    auto *Phi = dyn_cast<PHINode>(&A);
    auto *Switch = dyn_cast<SwitchInst>(&A);
    auto Cases = [](auto &L, auto &R) { return L.getCaseValue() == R.getCaseValue(); };
    auto *Call = dyn_cast<CallBase>(&A);
    return A.isSameOperationAs(&B) && A.hasSameSubclassOptionalData(&B) && pair(&A, &B) &&
           pair(A.getParent(), B.getParent()) && pairwise(A.operands(), B.operands(), Values) &&
           (!Phi || pairwise(Phi->blocks(), cast<PHINode>(B).blocks(), Values)) &&
           (!Switch || pairwise(Switch->cases(), cast<SwitchInst>(B).cases(), Cases)) &&
           (!Call || Call->getFunctionType() == cast<CallBase>(B).getFunctionType()) &&
           pairwise(Left, Right, [&](auto &L, auto &R) {
             return L.first == R.first && metadata(L.second, R.second);
           });
  }
};

} // namespace

uint64_t tailor_shape(LLVMValueRef Fn) { return StructuralHash(*unwrap<Function>(Fn), true); }

bool tailor_is_alike(LLVMValueRef First, LLVMValueRef Second) {
  auto &F = *unwrap<Function>(First), &G = *unwrap<Function>(Second);
  Match Parts;
  return F.getFunctionType() == G.getFunctionType() && F.getAttributes() == G.getAttributes() &&
         pairwise(F.args(), G.args(), [&](auto &A, auto &B) { return Parts.pair(&A, &B); }) &&
         pairwise(instructions(F), instructions(G),
                  [&](auto &A, auto &B) { return Parts.instructions(A, B); });
}

} // namespace tailor
