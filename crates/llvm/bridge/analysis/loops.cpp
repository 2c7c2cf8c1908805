// Loops, and what the vectorizer would find in them.
#include "pass/host.h"

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopVersioning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace tailor {

namespace {

Function &functionOf(Loop *L) { return *L->getHeader()->getParent(); }

} // namespace

Loop *tailor_loop_parent(Loop *L) { return L->getParentLoop(); }

bool tailor_loop_is_innermost(Loop *L) { return L->isInnermost(); }

LLVMBasicBlockRef tailor_loop_block(Loop *L, size_t Index) { return wrap(L->getBlocks()[Index]); }

LLVMBasicBlockRef tailor_loop_preheader(Loop *L) { return wrap(L->getLoopPreheader()); }

bool tailor_loop_is_simplified(Loop *L) { return L->isLoopSimplifyForm(); }

int64_t tailor_loop_stride(RawHost *H, Loop *L, LLVMValueRef Access) {
  auto &Evolution = H->get<ScalarEvolutionAnalysis>(functionOf(L));
  Value *Address = getLoadStorePointerOperand(unwrap(Access));
  auto *Moving = Address ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Address)) : nullptr;
  if (!Moving || Moving->getLoop() != L)
    return 0;
  auto *Step = dyn_cast<SCEVConstant>(Moving->getStepRecurrence(Evolution));
  return Step ? Step->getAPInt().trySExtValue().value_or(0) : 0;
}

uint32_t tailor_loop_fixed_trips(RawHost *H, Loop *L) {
  return H->get<ScalarEvolutionAnalysis>(functionOf(L)).getSmallConstantTripCount(L);
}

size_t tailor_loop_size(Loop *L) { return L->getNumBlocks(); }

bool tailor_loop_contains(Loop *L, LLVMBasicBlockRef Block) { return L->contains(unwrap(Block)); }

LLVMMetadataRef tailor_loop_hints(Loop *L) { return wrap(L->getLoopID()); }

void tailor_loop_set_hints(Loop *L, LLVMMetadataRef Hints) { L->setLoopID(unwrap<MDNode>(Hints)); }

bool tailor_loop_is_countable(RawHost *H, Loop *L) {
  PredicatedScalarEvolution Evolution(H->get<ScalarEvolutionAnalysis>(functionOf(L)), *L);
  return !isa<SCEVCouldNotCompute>(Evolution.getBackedgeTakenCount());
}

uint32_t tailor_loop_max_trips(RawHost *H, Loop *L) {
  return H->get<ScalarEvolutionAnalysis>(functionOf(L)).getSmallConstantMaxTripCount(L);
}

bool tailor_loop_memory_vectorizes(RawHost *H, Loop *L) {
  return L->isInnermost() && L->isLoopSimplifyForm() &&
         H->get<LoopAccessAnalysis>(functionOf(L)).getInfo(*L).canVectorizeMemory();
}

bool tailor_loop_has_exact_count(RawHost *H, Loop *L) {
  if (!L->isLoopSimplifyForm() || L->getExitingBlock() != L->getLoopLatch() || !L->getExitBlock())
    return false;
  auto &Evolution = H->get<ScalarEvolutionAnalysis>(functionOf(L));
  const SCEV *Count = Evolution.getBackedgeTakenCount(L);
  return !isa<SCEVCouldNotCompute>(Count) && Evolution.getTypeSizeInBits(Count->getType()) <= 64 &&
         SCEVExpander(Evolution, "")
             .isSafeToExpandAt(Count, L->getLoopPreheader()->getTerminator());
}

bool tailor_loop_reads_own_stores(RawHost *H, Loop *L, LLVMValueRef Load) {
  const MemoryDepChecker &Checker =
      H->get<LoopAccessAnalysis>(functionOf(L)).getInfo(*L).getDepChecker();
  auto *Read = unwrap<LoadInst>(Load);
  // LLVM lets a store through the same pointer stand for the load, and lists only its dependences.
  auto IsTwin = [&](const Instruction *I) {
    return isa<StoreInst>(I) && getLoadStorePointerOperand(I) == Read->getPointerOperand();
  };
  auto MayComeFirst = [&](const Instruction *I) {
    return IsTwin(I) && (L->isLoopInvariant(Read->getPointerOperand()) ||
                         !H->get<DominatorTreeAnalysis>(functionOf(L)).dominates(Read, I));
  };
  auto Feeds = [&](const MemoryDepChecker::Dependence &Pair) {
    const Instruction *From = Pair.getSource(Checker), *To = Pair.getDestination(Checker);
    return To == Read || (From == Read && !Pair.isForward()) ||
           (isa<StoreInst>(From) && isa<StoreInst>(To) && (IsTwin(From) || IsTwin(To)));
  };
  return !Checker.getDependences() || any_of(*Checker.getDependences(), Feeds) ||
         any_of(Checker.getMemoryInstructions(), MayComeFirst);
}

Loop *tailor_loop_version(RawHost *H, Loop *L) {
  Function &F = functionOf(L);
  auto &Evolution = H->get<ScalarEvolutionAnalysis>(F);
  const LoopAccessInfo &Accesses = H->get<LoopAccessAnalysis>(F).getInfo(*L);
  const auto &Checks = Accesses.getRuntimePointerChecking()->getChecks();
  if (Checks.empty() && Accesses.getPSE().getPredicate().isAlwaysTrue())
    return nullptr;
  LoopVersioning Versions(Accesses, Checks, L, &H->get<LoopAnalysis>(F),
                          &H->get<DominatorTreeAnalysis>(F), &Evolution);
  Versions.versionLoop();
  Versions.annotateLoopWithNoAlias();
  return Versions.getNonVersionedLoop();
}

LLVMValueRef tailor_loop_expand_count(RawHost *H, Loop *L) {
  auto &Evolution = H->get<ScalarEvolutionAnalysis>(functionOf(L));
  Type *Word = Type::getInt64Ty(L->getHeader()->getContext());
  const SCEV *Count = Evolution.getNoopOrZeroExtend(Evolution.getBackedgeTakenCount(L), Word);
  return wrap(SCEVExpander(Evolution, "")
                  .expandCodeFor(Count, Word, L->getLoopPreheader()->getTerminator()));
}

Recurrence tailor_loop_recurrence(RawHost *H, Loop *L, LLVMValueRef Value) {
  auto *Phi = dyn_cast<PHINode>(unwrap(Value));
  if (!Phi || Phi->getParent() != L->getHeader() || !L->isLoopSimplifyForm())
    return Recurrence::Other;
  auto &Evolution = H->get<ScalarEvolutionAnalysis>(functionOf(L));
  auto &Dominators = H->get<DominatorTreeAnalysis>(functionOf(L));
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

} // namespace tailor
