// Copying a part of one function into another.
#include "bridge.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace tailor {

namespace {

/// Whether a record is of a kind, and about values, that its new function can describe.
bool isAtHome(DbgRecord &Record, Function &F) {
  auto *Variable = dyn_cast<DbgVariableRecord>(&Record);
  return Variable && none_of(Variable->location_ops(), [&](Value *V) {
           auto *I = dyn_cast_or_null<Instruction>(V);
           auto *A = dyn_cast_or_null<Argument>(V);
           return (I && I->getFunction() != &F) || (A && A->getParent() != &F);
         });
}

} // namespace

void tailor_copy_blocks_into(LLVMValueRef Fn, LLVMBasicBlockRef *Blocks, size_t Count,
                             const LLVMValueRef *StandIns, size_t Pairs) {
  auto &F = *unwrap<Function>(Fn);
  ValueToValueMapTy Copies;
  for (size_t Pair = 0; Pair < Pairs; Pair++)
    Copies[unwrap(StandIns[2 * Pair])] = unwrap(StandIns[2 * Pair + 1]);
  for (LLVMBasicBlockRef &Each : MutableArrayRef(Blocks, Count)) {
    BasicBlock *Copy = CloneBasicBlock(unwrap(Each), Copies, "", &F);
    Copies[unwrap(Each)] = Copy;
    Each = wrap(Copy);
  }
  remapInstructionsInBlocks(to_vector(make_pointer_range(F)), Copies);
}

void tailor_describe_part(LLVMValueRef Fn, LLVMValueRef Place, Str Name) {
  auto &F = *unwrap<Function>(Fn);
  auto *At = unwrap<Instruction>(Place);
  DISubprogram *Whole = At->getFunction()->getSubprogram();
  if (!Whole)
    return tailor_drop_debug_info(Fn);
  LLVMContext &Context = F.getContext();
  const DILocation *Start = At->getDebugLoc() ? At->getDebugLoc()->getInlinedAtLocation() : nullptr;
  unsigned Line = Start && Start->getLine() ? Start->getLine() : Whole->getLine();
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Whole->getUnit());
  // A sampled profile knows code by its linkage name, and by lines from the start of its function.
  StringRef Symbol;
  if (Whole->getUnit()->getDebugInfoForProfiling())
    Symbol = Whole->getLinkageName().empty() ? Whole->getName() : Whole->getLinkageName();
  DISubprogram *Own =
      Builder.createFunction(Whole->getFile(), Name, Symbol, Whole->getFile(), Whole->getLine(),
                             Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), Line,
                             DINode::FlagZero, DISubprogram::toSPFlags(true, true, true));
  F.setSubprogram(Own);

  DenseMap<const MDNode *, MDNode *> Cache;
  DenseMap<DILocalVariable *, DILocalVariable *> Variables;
  auto Move = [&](const DebugLoc &Old) {
    return DebugLoc::replaceInlinedAtSubprogram(Old, *Own, Context, Cache);
  };
  for (Instruction &I : instructions(F)) {
    for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange())) {
      if (!isAtHome(Record, F)) {
        Record.eraseFromParent();
        continue;
      }
      auto &Old = cast<DbgVariableRecord>(Record);
      DILocalVariable *Variable = Old.getVariable();
      if (!Old.getDebugLoc().getInlinedAt()) {
        DILocalVariable *&Moved = Variables[Variable];
        if (!Moved)
          Moved = Builder.createAutoVariable(
              DILocalScope::cloneScopeForSubprogram(*Variable->getScope(), *Own, Context, Cache),
              Variable->getName(), Variable->getFile(), Variable->getLine(), Variable->getType());
        Variable = Moved;
      }
      // An assignment is tied to the stack of the other function, so it becomes a plain value.
      (new DbgVariableRecord(
           Old.getRawLocation(), Variable, Old.getExpression(), Move(Old.getDebugLoc()),
           Old.isDbgAssign() ? DbgVariableRecord::LocationType::Value : Old.getType()))
          ->insertBefore(&Old);
      Old.eraseFromParent();
    }
    I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    if (I.getDebugLoc())
      I.setDebugLoc(Move(I.getDebugLoc()));
    updateLoopMetadataDebugLocations(I, [&](Metadata *Node) -> Metadata * {
      auto *Location = dyn_cast_or_null<DILocation>(Node);
      return Location ? Move(Location).get() : Node;
    });
  }
  Builder.finalizeSubprogram(Own);
}

void tailor_drop_debug_info(LLVMValueRef Fn) { stripDebugInfo(*unwrap<Function>(Fn)); }

} // namespace tailor
