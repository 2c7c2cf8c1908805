// What is known of a function's values, and of the memory that they point to.
#include "pass/host.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tailor {

void tailor_describe_parameter(RawHost *H, LLVMValueRef Parameter, LLVMValueRef Val,
                               LLVMValueRef Place) {
  auto *At = unwrap<Instruction>(Place);
  Function &F = *At->getFunction();
  Value *V = unwrap(Val);
  AttrBuilder Known(F.getContext());
  if (V->getType()->isIntegerTy()) {
    ConstantRange Range =
        H->get<LazyValueAnalysis>(F).getConstantRange(V, At, /*UndefAllowed=*/false);
    if (!Range.isEmptySet())
      Known.addRangeAttr(Range);
  } else if (V->getType()->isPointerTy()) {
    bool MayBeNull, MayBeFreed;
    uint64_t Bytes = V->getPointerDereferenceableBytes(F.getDataLayout(), MayBeNull, MayBeFreed);
    if (!MayBeNull && !MayBeFreed)
      Known.addDereferenceableAttr(Bytes);
    Align Alignment = getKnownAlignment(V, F.getDataLayout(), At, &H->get<AssumptionAnalysis>(F),
                                        &H->get<DominatorTreeAnalysis>(F));
    if (Alignment > 1)
      Known.addAlignmentAttr(Alignment);
  }
  unwrap<Argument>(Parameter)->addAttrs(Known);
}

void tailor_describe_copy(RawHost *H, LLVMValueRef Copy, LLVMValueRef Original,
                          LLVMValueRef Place) {
  auto *At = unwrap<Instruction>(Place), *I = unwrap<Instruction>(Original);
  Function &F = *At->getFunction();
  if (!I->getType()->isIntegerTy() ||
      !isGuaranteedNotToBeUndefOrPoison(I, &H->get<AssumptionAnalysis>(F), At,
                                        &H->get<DominatorTreeAnalysis>(F)))
    return;
  auto &Values = H->get<LazyValueAnalysis>(F);
  ConstantRange Here = Values.getConstantRange(I, At, /*UndefAllowed=*/false);
  ConstantRange Anywhere = Values.getConstantRange(I, I, /*UndefAllowed=*/false);
  if (Here.isEmptySet())
    return;
  IRBuilder<> B(unwrap<Instruction>(Copy)->getParent());
  if (Here.getUnsignedMin().ugt(Anywhere.getUnsignedMin()))
    B.CreateAssumption(B.CreateICmpUGE(unwrap(Copy), B.getInt(Here.getUnsignedMin())));
  if (Here.getUnsignedMax().ult(Anywhere.getUnsignedMax()))
    B.CreateAssumption(B.CreateICmpULE(unwrap(Copy), B.getInt(Here.getUnsignedMax())));
}

LLVMValueRef tailor_accessed_object(LLVMValueRef Access) {
  const Value *Address = getLoadStorePointerOperand(unwrap(Access));
  const Value *Object = Address ? getUnderlyingObjectAggressive(Address) : nullptr;
  return Object && isIdentifiedObject(Object) ? wrap(Object) : nullptr;
}

bool tailor_may_touch(RawHost *H, LLVMValueRef Inst, LLVMValueRef Object) {
  auto *I = unwrap<Instruction>(Inst);
  auto Whole = MemoryLocation::getBeforeOrAfter(unwrap(Object));
  return isModOrRefSet(H->get<AAManager>(*I->getFunction()).getModRefInfo(I, Whole));
}

} // namespace tailor
