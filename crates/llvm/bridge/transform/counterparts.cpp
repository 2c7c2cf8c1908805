// Comparing what two parses of one file made of a symbol. Each parse has symbols, debug info and
// names for structures of its own.
#include "transform/likeness.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tailor {

namespace {

bool isSameType(Type *A, Type *B) {
  if (A == B || A->getTypeID() != B->getTypeID())
    return A == B;
  bool IsSameKind =
      (A->isStructTy() && cast<StructType>(A)->isPacked() == cast<StructType>(B)->isPacked()) ||
      (A->isArrayTy() && A->getArrayNumElements() == B->getArrayNumElements()) ||
      (A->isFunctionTy() && A->isFunctionVarArg() == B->isFunctionVarArg());
  return IsSameKind && pairwise(A->subtypes(), B->subtypes(), isSameType);
}

bool isSameSet(AttributeSet A, AttributeSet B) {
  return A == B || pairwise(A, B, [](Attribute L, Attribute R) {
           return L == R || (L.isTypeAttribute() && R.hasAttribute(L.getKindAsEnum()) &&
                             isSameType(L.getValueAsType(), R.getValueAsType()));
         });
}

bool isSameList(AttributeList A, AttributeList B) { return A == B || pairwise(A, B, isSameSet); }

AttributeList withoutTarget(const Function &F) {
  AttributeMask Target;
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
    Target.addAttribute(Name);
  Target.addAttribute(Attribute::VScaleRange);
  return F.getAttributes().removeFnAttributes(F.getContext(), Target);
}

/// Callers name the function behind an alias, or the alias, as the parse has it.
const Value *resolve(const Value *Symbol) {
  auto *Alias = dyn_cast<GlobalAlias>(Symbol);
  return Alias && !Alias->isInterposable() ? resolve(Alias->getAliasee()) : Symbol;
}

bool isLiteral(const GlobalValue *Symbol) {
  auto *Variable = dyn_cast<GlobalVariable>(Symbol);
  return Variable && Variable->isConstant() && Variable->hasPrivateLinkage() &&
         Variable->hasGlobalUnnamedAddr() && !Variable->hasSection();
}

class Counterparts : public Match {
  References Note;
  unsigned SourceLine;
  bool IsInData = false;
  DenseSet<std::pair<const Value *, const Value *>> Literals;
  DenseMap<const BasicBlock *, size_t> Positions;

  size_t position(const BasicBlock *Block) {
    if (!Positions.contains(Block))
      for (auto [Index, Each] : enumerate(*Block->getParent()))
        Positions[&Each] = Index;
    return Positions[Block];
  }

  bool leaves(const Metadata *A, const Metadata *B) override {
    auto IsDebugInfo = [](const Metadata *Node) { return isa_and_nonnull<MDNode>(Node); };
    return A == B || (IsDebugInfo(A) && IsDebugInfo(B));
  }

  bool matters(unsigned Kind) override { return Kind != SourceLine; }

  bool operations(const Instruction &A, const Instruction &B) override {
    if (A.getOpcode() != B.getOpcode() || !isSameType(A.getType(), B.getType()))
      return false;
    if (auto *L = dyn_cast<AllocaInst>(&A), *R = dyn_cast<AllocaInst>(&B); L)
      return isSameType(L->getAllocatedType(), R->getAllocatedType()) &&
             L->getAlign() == R->getAlign();
    if (auto *L = dyn_cast<GetElementPtrInst>(&A), *R = dyn_cast<GetElementPtrInst>(&B); L)
      return isSameType(L->getSourceElementType(), R->getSourceElementType());
    if (auto *L = dyn_cast<LandingPadInst>(&A))
      return L->isCleanup() == cast<LandingPadInst>(B).isCleanup();
    auto *L = dyn_cast<CallBase>(&A), *R = dyn_cast<CallBase>(&B);
    if (!L)
      return A.hasSameSpecialState(&B);
    return isSameType(L->getFunctionType(), R->getFunctionType()) &&
           isSameList(L->getAttributes(), R->getAttributes()) &&
           L->getCallingConv() == R->getCallingConv() && L->hasIdenticalOperandBundleSchema(*R) &&
           L->isMustTailCall() == R->isMustTailCall();
  }

  bool constants(const Value *A, const Value *B) override {
    A = resolve(A), B = resolve(B);
    if (auto *L = dyn_cast<GlobalValue>(A), *R = dyn_cast<GlobalValue>(B); L && R) {
      if (isLiteral(L) && isLiteral(R))
        return !Literals.insert({L, R}).second || symbols(L, R);
      Note.Call(Note.State, wrap(L), wrap(R), IsInData ? Mention::InData : Mention::InCode);
      return true;
    }
    if (A->getValueID() != B->getValueID() || !isSameType(A->getType(), B->getType()))
      return false;
    if (auto *L = dyn_cast<BlockAddress>(A), *R = dyn_cast<BlockAddress>(B); L) {
      Note.Call(Note.State, wrap(L->getFunction()), wrap(R->getFunction()), Mention::Label);
      return position(L->getBasicBlock()) == position(R->getBasicBlock());
    }
    if (auto *L = dyn_cast<GEPOperator>(A), *R = dyn_cast<GEPOperator>(B);
        L && (!R || !isSameType(L->getSourceElementType(), R->getSourceElementType())))
      return false;
    if (Operator::getOpcode(A) != Operator::getOpcode(B) || !A->hasSameSubclassOptionalData(B))
      return false;
    if (!isa<User>(A) || isa<ConstantData>(A))
      return A == B || isa<ConstantAggregateZero, UndefValue>(A);
    return pairwise(cast<User>(A)->operands(), cast<User>(B)->operands(),
                    [&](const Value *L, const Value *R) { return constants(L, R); });
  }

  bool data(const Constant *A, const Constant *B) {
    SaveAndRestore Inside(IsInData, true);
    return A && B ? constants(A, B) : A == B;
  }

public:
  Counterparts(References Note, LLVMContext &Context)
      : Note(Note), SourceLine(Context.getMDKindID("srcloc")) {}

  bool symbols(const GlobalValue *A, const GlobalValue *B) {
    if (A->getValueID() != B->getValueID() || !isSameType(A->getValueType(), B->getValueType()) ||
        A->getSection() != B->getSection() || A->getThreadLocalMode() != B->getThreadLocalMode())
      return false;
    if (auto *L = dyn_cast<GlobalVariable>(A), *R = dyn_cast<GlobalVariable>(B); L) {
      auto Value = [](auto *Of) { return Of->hasInitializer() ? Of->getInitializer() : nullptr; };
      return L->isConstant() == R->isConstant() && data(Value(L), Value(R));
    }
    auto *F = dyn_cast<Function>(A), *G = dyn_cast<Function>(B);
    auto Personality = [](auto *Of) {
      return Of->hasPersonalityFn() ? Of->getPersonalityFn() : nullptr;
    };
    return F && F->getCallingConv() == G->getCallingConv() &&
           isSameList(withoutTarget(*F), withoutTarget(*G)) &&
           data(Personality(F), Personality(G)) && bodies(*F, *G);
  }
};

} // namespace

bool tailor_is_same_type(LLVMTypeRef A, LLVMTypeRef B) { return isSameType(unwrap(A), unwrap(B)); }

bool tailor_is_plain_literal(LLVMValueRef Symbol) { return isLiteral(unwrap<GlobalValue>(Symbol)); }

bool tailor_reads_alike(LLVMValueRef First, LLVMValueRef Second, References Note) {
  auto *A = unwrap<GlobalValue>(First);
  return Counterparts(Note, A->getContext()).symbols(A, unwrap<GlobalValue>(Second));
}

} // namespace tailor
