// How often control takes each edge.
#include "bridge.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace tailor {

// Writes, for each block in order, its frequency and then that of each edge out of it.
void tailor_flow_frequencies(LLVMValueRef Fn, double *Out) {
  Function &F = *unwrap<Function>(Fn);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Branches(F, Loops, nullptr, &Dominators);
  BlockFrequencyInfo Blocks(F, Branches, Loops);
  double Entry = double(Blocks.getEntryFreq().getFrequency());
  for (BasicBlock &Block : F) {
    double Frequency = *Out++ = double(Blocks.getBlockFreq(&Block).getFrequency()) / Entry;
    for (unsigned Index = 0; Index != succ_size(&Block); ++Index) {
      BranchProbability Taken = Branches.getEdgeProbability(&Block, Index);
      *Out++ = Frequency * Taken.getNumerator() / Taken.getDenominator();
    }
  }
}

} // namespace tailor
