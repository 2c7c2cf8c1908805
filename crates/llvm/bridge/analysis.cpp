// Answers from LLVM's analyses. The Rust half is src/analysis.rs.
#include "host.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace tailor;

namespace {

enum class Recurrence : uint8_t {
  Induction,
  Reduction,
  OrderedReduction,
  Extremum,
  Delayed,
  Other
};

template <typename Analysis> auto &get(Host *H, Function &F) {
  return H->Functions.getResult<Analysis>(F);
}

Function &functionOf(Loop *L) { return *L->getHeader()->getParent(); }

} // namespace

extern "C" {

void tailor_forget_analyses(Host *H, LLVMValueRef Fn) {
  auto &F = *unwrap<Function>(Fn);
  // Target costs survive invalidation; only a module pass may drop them too.
  if (H->Modules)
    H->Functions.clear(F, F.getName());
  else
    H->Functions.invalidate(F, PreservedAnalyses::none());
}

double tailor_block_frequency(Host *H, LLVMBasicBlockRef Block) {
  auto &Frequencies = get<BlockFrequencyAnalysis>(H, *unwrap(Block)->getParent());
  return double(Frequencies.getBlockFreq(unwrap(Block)).getFrequency()) /
         double(Frequencies.getEntryFreq().getFrequency());
}

bool tailor_dominates(Host *H, LLVMValueRef First, LLVMValueRef Second) {
  auto *Later = unwrap<Instruction>(Second);
  return get<DominatorTreeAnalysis>(H, *Later->getFunction()).dominates(unwrap(First), Later);
}

int64_t tailor_instruction_cost(Host *H, LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  InstructionCost Cost = get<TargetIRAnalysis>(H, *I->getFunction())
                             .getInstructionCost(I, TargetTransformInfo::TCK_RecipThroughput);
  return Cost.isValid() ? Cost.getValue() : -1;
}

Loop *tailor_loop_of(Host *H, LLVMBasicBlockRef Block) {
  return get<LoopAnalysis>(H, *unwrap(Block)->getParent()).getLoopFor(unwrap(Block));
}

Loop *tailor_loop_parent(Loop *L) { return L->getParentLoop(); }

bool tailor_loop_is_innermost(Loop *L) { return L->isInnermost(); }

LLVMBasicBlockRef tailor_loop_preheader(Loop *L) { return wrap(L->getLoopPreheader()); }

size_t tailor_loop_size(Loop *L) { return L->getNumBlocks(); }

LLVMBasicBlockRef tailor_loop_block(Loop *L, size_t Index) { return wrap(L->getBlocks()[Index]); }

bool tailor_loop_contains(Loop *L, LLVMBasicBlockRef Block) { return L->contains(unwrap(Block)); }

LLVMMetadataRef tailor_loop_hints(Loop *L) { return wrap(L->getLoopID()); }

void tailor_loop_set_hints(Loop *L, LLVMMetadataRef Hints) { L->setLoopID(unwrap<MDNode>(Hints)); }

bool tailor_loop_is_countable(Host *H, Loop *L) {
  PredicatedScalarEvolution Evolution(get<ScalarEvolutionAnalysis>(H, functionOf(L)), *L);
  return !isa<SCEVCouldNotCompute>(Evolution.getSymbolicMaxBackedgeTakenCount());
}

uint32_t tailor_loop_max_trips(Host *H, Loop *L) {
  return get<ScalarEvolutionAnalysis>(H, functionOf(L)).getSmallConstantMaxTripCount(L);
}

bool tailor_loop_memory_vectorizes(Host *H, Loop *L) {
  return L->isInnermost() && L->isLoopSimplifyForm() &&
         get<LoopAccessAnalysis>(H, functionOf(L)).getInfo(*L).canVectorizeMemory();
}

Recurrence tailor_loop_recurrence(Host *H, Loop *L, LLVMValueRef Value) {
  auto *Phi = dyn_cast<PHINode>(unwrap(Value));
  if (!Phi || Phi->getParent() != L->getHeader() || !L->isLoopSimplifyForm())
    return Recurrence::Other;
  auto &Evolution = get<ScalarEvolutionAnalysis>(H, functionOf(L));
  auto &Dominators = get<DominatorTreeAnalysis>(H, functionOf(L));
  RecurrenceDescriptor Reduction;
  if (RecurrenceDescriptor::isReductionPHI(Phi, L, Reduction, nullptr, nullptr, &Dominators,
                                           &Evolution)) {
    if (RecurrenceDescriptor::isFPMinMaxNumRecurrenceKind(Reduction.getRecurrenceKind()))
      return Recurrence::Extremum;
    return Reduction.hasExactFPMath() ? Recurrence::OrderedReduction : Recurrence::Reduction;
  }
  PredicatedScalarEvolution Predicated(Evolution, *L);
  InductionDescriptor Induction;
  if (InductionDescriptor::isInductionPHI(Phi, L, Predicated, Induction, /*Assume=*/true))
    return Induction.getExactFPMathInst() ? Recurrence::OrderedReduction : Recurrence::Induction;
  if (RecurrenceDescriptor::isFixedOrderRecurrence(Phi, L, &Dominators))
    return Recurrence::Delayed;
  return Recurrence::Other;
}

bool tailor_is_worth_inlining(Host *H, LLVMValueRef Call, uint8_t Speed, uint8_t Size) {
  auto &Site = *unwrap<CallBase>(Call);
  Function *Callee = Site.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee == Site.getFunction())
    return false;
  bool Worth = bool(getInlineCost(
      Site, getInlineParams(Speed, Size), get<TargetIRAnalysis>(H, *Callee),
      [&](Function &F) -> AssumptionCache & { return get<AssumptionAnalysis>(H, F); },
      [&](Function &F) -> const TargetLibraryInfo & { return get<TargetLibraryAnalysis>(H, F); }));
  tailor_forget_analyses(H, wrap(Callee));
  tailor_forget_analyses(H, wrap(Site.getFunction()));
  return Worth;
}

} // extern "C"
