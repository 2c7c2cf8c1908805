// What the floating-point passes need beyond LLVM's C interface. The Rust half is src/float.
#include "host.h"
#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace tailor;

namespace {

// PassBuilder has no accessor for its target, but an explicit instantiation may name any member.
TargetMachine *machineOf(PassBuilder &);
template <TargetMachine *PassBuilder::*Member> struct Expose {
  friend TargetMachine *machineOf(PassBuilder &Builder) { return Builder.*Member; }
};
template struct Expose<&PassBuilder::TM>;

} // namespace

extern "C" {

void tailor_default_target(Host *H, Sink CpuThenFeatures) {
  TargetMachine *Machine = machineOf(H->Builder);
  CpuThenFeatures(Machine ? Machine->getTargetCPU() : "");
  CpuThenFeatures(Machine ? Machine->getTargetFeatureString() : "");
}

bool tailor_counts_in_ir(Host *H) {
  TargetMachine *Machine = machineOf(H->Builder);
  auto Action =
      Machine && Machine->getPGOOption() ? Machine->getPGOOption()->Action : PGOOptions::NoAction;
  return Action == PGOOptions::IRInstr || Action == PGOOptions::IRUse;
}

bool tailor_constant_bits(LLVMValueRef Constant, uint64_t (&Words)[2]) {
  APInt Bits;
  if (auto *Float = dyn_cast<ConstantFP>(unwrap(Constant)))
    Bits = Float->getValue().bitcastToAPInt();
  else if (auto *Int = dyn_cast<ConstantInt>(unwrap(Constant)))
    Bits = Int->getValue();
  else
    return false;
  if (Bits.getBitWidth() > 128)
    return false;
  Bits = Bits.zext(128);
  Words[0] = Bits.extractBitsAsZExtValue(64, 0);
  Words[1] = Bits.extractBitsAsZExtValue(64, 64);
  return true;
}

LLVMValueRef tailor_constant_of_bits(LLVMTypeRef Of, const uint64_t (&Words)[2]) {
  Type *Ty = unwrap(Of);
  APInt Bits = APInt(128, ArrayRef(Words)).zextOrTrunc(Ty->getScalarSizeInBits());
  if (Ty->isIntOrIntVectorTy())
    return wrap(ConstantInt::get(Ty, Bits));
  return wrap(ConstantFP::get(Ty, APFloat(Ty->getScalarType()->getFltSemantics(), Bits)));
}

LLVMValueRef tailor_splat_value(LLVMValueRef Vector) {
  return wrap(unwrap<Constant>(Vector)->getSplatValue());
}

// LLVMSetFastMathFlags only ever adds flags.
void tailor_replace_fast_math(LLVMValueRef Inst, uint32_t Bits) {
  unwrap<Instruction>(Inst)->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(Inst, Bits);
}

uint8_t tailor_hidden_access(LLVMValueRef Owner) {
  auto *Call = dyn_cast<CallBase>(unwrap(Owner));
  auto Effects = Call ? Call->getMemoryEffects() : unwrap<Function>(Owner)->getMemoryEffects();
  return uint8_t(Effects.getModRef(IRMemLocation::InaccessibleMem));
}

void tailor_allow_hidden_access(LLVMValueRef Owner, uint8_t Access) {
  auto Allowed = MemoryEffects::inaccessibleMemOnly(ModRefInfo(Access));
  if (auto *Call = dyn_cast<CallBase>(unwrap(Owner))) {
    if (Call->getAttributes().hasFnAttr(Attribute::Memory))
      Call->setMemoryEffects(Call->getAttributes().getMemoryEffects() | Allowed);
  } else if (auto *F = unwrap<Function>(Owner); F->hasFnAttribute(Attribute::Memory)) {
    F->setMemoryEffects(F->getMemoryEffects() | Allowed);
  }
}

void tailor_set_only_hidden_access(LLVMValueRef Fn, uint8_t Access) {
  unwrap<Function>(Fn)->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo(Access)));
}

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

LLVMBasicBlockRef tailor_insert_block_on_edge(LLVMBasicBlockRef From, unsigned Index) {
  return wrap(SplitKnownCriticalEdge(unwrap(From)->getTerminator(), Index));
}

void tailor_move_before(LLVMValueRef Moved, LLVMValueRef Next) {
  unwrap<Instruction>(Moved)->moveBefore(unwrap<Instruction>(Next)->getIterator());
}

void tailor_copy_attachments(LLVMValueRef To, LLVMValueRef From) {
  unwrap<Instruction>(To)->copyMetadata(*unwrap<Instruction>(From));
}

LLVMValueRef tailor_first_insertion_point(LLVMBasicBlockRef Of) {
  BasicBlock *Block = unwrap(Of);
  auto At =
      Block->isEntryBlock() ? Block->getFirstNonPHIOrDbgOrAlloca() : Block->getFirstInsertionPt();
  return At == Block->end() ? nullptr : wrap(&*At);
}

void tailor_set_module_mark(LLVMModuleRef Mod, Str Name, bool Present) {
  NamedMDNode *Mark = unwrap(Mod)->getOrInsertNamedMetadata(Name);
  if (!Present)
    Mark->eraseFromParent();
}

} // extern "C"
