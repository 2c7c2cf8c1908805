// Dominators, frequencies and costs of one function.
#include "pass/host.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace tailor {

void tailor_forget_analyses(RawHost *H, LLVMValueRef Fn) {
  auto &F = *unwrap<Function>(Fn);
  // Target costs survive invalidation; only a module pass may drop them too.
  if (H->Modules)
    H->Functions.clear(F, F.getName());
  else
    H->Functions.invalidate(F, PreservedAnalyses::none());
}

bool tailor_is_worth_inlining(RawHost *H, LLVMValueRef Call, uint8_t Speed, uint8_t Size) {
  auto &Site = *unwrap<CallBase>(Call);
  Function *Callee = Site.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee == Site.getFunction())
    return false;
  bool Worth = bool(getInlineCost(
      Site, getInlineParams(Speed, Size), H->get<TargetIRAnalysis>(*Callee),
      [&](Function &F) -> AssumptionCache & { return H->get<AssumptionAnalysis>(F); },
      [&](Function &F) -> const TargetLibraryInfo & { return H->get<TargetLibraryAnalysis>(F); }));
  tailor_forget_analyses(H, wrap(Callee));
  tailor_forget_analyses(H, wrap(Site.getFunction()));
  return Worth;
}

double tailor_block_frequency(RawHost *H, LLVMBasicBlockRef Block) {
  auto &Frequencies = H->get<BlockFrequencyAnalysis>(*unwrap(Block)->getParent());
  return double(Frequencies.getBlockFreq(unwrap(Block)).getFrequency()) /
         double(Frequencies.getEntryFreq().getFrequency());
}

bool tailor_dominates(RawHost *H, LLVMValueRef First, LLVMValueRef Second) {
  auto *Later = unwrap<Instruction>(Second);
  return H->get<DominatorTreeAnalysis>(*Later->getFunction()).dominates(unwrap(First), Later);
}

bool tailor_block_dominates(RawHost *H, LLVMBasicBlockRef First, LLVMBasicBlockRef Second) {
  return H->get<DominatorTreeAnalysis>(*unwrap(First)->getParent())
      .dominates(unwrap(First), unwrap(Second));
}

bool tailor_may_conflict(RawHost *H, LLVMValueRef First, LLVMValueRef Second) {
  auto *A = unwrap<Instruction>(First), *B = unwrap<Instruction>(Second);
  if (A->isVolatile() || A->isAtomic() || B->isVolatile() || B->isAtomic())
    return true;
  return (A->mayWriteToMemory() || B->mayWriteToMemory()) &&
         isModOrRefSet(H->get<AAManager>(*A->getFunction()).getModRefInfo(A, B));
}

int64_t tailor_instruction_cost(RawHost *H, LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  InstructionCost Cost = H->get<TargetIRAnalysis>(*I->getFunction())
                             .getInstructionCost(I, TargetTransformInfo::TCK_RecipThroughput);
  return Cost.isValid() ? Cost.getValue() : -1;
}

Loop *tailor_loop_of(RawHost *H, LLVMBasicBlockRef Block) {
  return H->get<LoopAnalysis>(*unwrap(Block)->getParent()).getLoopFor(unwrap(Block));
}

} // namespace tailor
