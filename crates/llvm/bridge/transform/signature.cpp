// Moving parameters and results out of memory.
#include "bridge.h"

using namespace llvm;

namespace tailor {

namespace {

/// A signature after the parameters that have a type in `Registers` move out of memory.
struct Moved {
  FunctionType *Signature;
  AttributeList Attributes;
  /// The parameter that held the result's address, if the result moves.
  std::optional<unsigned> Result;

  Moved(FunctionType *Old, AttributeList List, unsigned Arguments, ArrayRef<Type *> Registers) {
    LLVMContext &Context = Old->getContext();
    SmallVector<Type *> Types;
    SmallVector<AttributeSet> Sets;
    for (unsigned I = 0; I < Arguments; I++) {
      Type *Register = I < Registers.size() ? Registers[I] : nullptr;
      if (Register && List.hasParamAttr(I, Attribute::StructRet)) {
        Result = I;
        continue;
      }
      if (I < Old->getNumParams())
        Types.push_back(Register ? Register : Old->getParamType(I));
      Sets.push_back(Register ? AttributeSet() : List.getParamAttrs(I));
    }
    Signature = FunctionType::get(Result ? Registers[*Result] : Old->getReturnType(), Types,
                                  Old->isVarArg());
    Attributes = AttributeList::get(Context, List.getFnAttrs(), List.getRetAttrs(), Sets);
  }
};

ArrayRef<Type *> types(LLVMTypeRef *List, size_t Count) { return {unwrap(List), Count}; }

} // namespace

void tailor_call_in_registers(LLVMValueRef Call, LLVMTypeRef *List, size_t Count) {
  auto *Old = unwrap<CallBase>(Call);
  auto Registers = types(List, Count);
  Moved New(Old->getFunctionType(), Old->getAttributes(), Old->arg_size(), Registers);
  IRBuilder<> Builder(Old);
  SmallVector<Value *> Arguments;
  for (auto [I, Argument] : enumerate(Old->args()))
    if (I >= Count || !Registers[I])
      Arguments.push_back(Argument);
    else if (I != New.Result)
      Arguments.push_back(Builder.CreateAlignedLoad(Registers[I], Argument, Align(1)));
  SmallVector<OperandBundleDef> Bundles;
  Old->getOperandBundlesAsDefs(Bundles);

  CallBase *Replacement;
  if (auto *Invoke = dyn_cast<InvokeInst>(Old)) {
    auto *Returned = BasicBlock::Create(Old->getContext(), "", Old->getFunction());
    Invoke->getNormalDest()->replacePhiUsesWith(Old->getParent(), Returned);
    Replacement = Builder.CreateInvoke(New.Signature, Old->getCalledOperand(), Returned,
                                       Invoke->getUnwindDest(), Arguments, Bundles);
    Builder.SetInsertPoint(Returned);
    Builder.SetInsertPoint(Builder.CreateBr(Invoke->getNormalDest()));
  } else {
    auto *Plain = Builder.CreateCall(New.Signature, Old->getCalledOperand(), Arguments, Bundles);
    if (!New.Result)
      Plain->setTailCallKind(cast<CallInst>(Old)->getTailCallKind());
    Replacement = Plain;
  }
  Replacement->setCallingConv(Old->getCallingConv());
  Replacement->setAttributes(New.Attributes);
  Replacement->copyMetadata(*Old);
  if (New.Result)
    Builder.CreateAlignedStore(Replacement, Old->getArgOperand(*New.Result), Align(1));
  else
    Old->replaceAllUsesWith(Replacement);
  Old->eraseFromParent();
}

LLVMValueRef tailor_define_in_registers(LLVMValueRef Fn, LLVMTypeRef *List, size_t Count) {
  auto *Old = unwrap<Function>(Fn);
  auto Registers = types(List, Count);
  Moved New(Old->getFunctionType(), Old->getAttributes(), Old->arg_size(), Registers);
  auto *F = Function::Create(New.Signature, Old->getLinkage(), Old->getAddressSpace());
  Old->getParent()->getFunctionList().insert(Old->getIterator(), F);
  F->copyAttributesFrom(Old);
  F->setAttributes(New.Attributes);
  F->setComdat(Old->getComdat());
  F->copyMetadata(Old, 0);
  F->takeName(Old);
  F->splice(F->begin(), Old);
  // A naked function has no frame, and only its assembly reads the arguments.
  if (!F->empty() && !F->hasFnAttribute(Attribute::Naked)) {
    IRBuilder<> Builder(&F->front(), F->front().begin());
    Argument *Next = F->arg_begin();
    Value *Result = nullptr;
    for (auto [I, Parameter] : enumerate(Old->args())) {
      Value *Slot = Registers[I] ? Builder.CreateAlloca(Registers[I]) : nullptr;
      Parameter.replaceAllUsesWith(Slot ? Slot : Next);
      if (I == New.Result)
        Result = Slot;
      else if (Argument *Passed = Next++; Slot)
        Builder.CreateStore(Passed, Slot);
    }
    for (BasicBlock &Block : *F)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()); Return && Result) {
        Builder.SetInsertPoint(Return);
        Builder.CreateRet(Builder.CreateLoad(F->getReturnType(), Result));
        Return->eraseFromParent();
      }
  }
  Old->replaceAllUsesWith(F);
  Old->eraseFromParent();
  return wrap(F);
}

} // namespace tailor
