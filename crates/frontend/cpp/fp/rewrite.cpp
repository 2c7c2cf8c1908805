#include "fp/rewrite.h"
#include "fp/library.h"
#include "fp/operations.h"
#include "fp/precise.h"

#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

namespace {

bool isSpecial(FPOptions Options) { return hasConstantMode(Options) || Options.isFPConstrained(); }

std::string marker(RegionKind Kind, FPOptions Options) {
  std::string Symbol;
  tailor_fp_region(Kind, int8_t(Options.getConstRoundingMode()),
                   uint8_t(Options.getExceptionMode()), into(Symbol));
  return Symbol;
}

/// Whether an expression only names, addresses or loads, and so may stand in any region.
bool isInert(const Expr *E) {
  E = E->IgnoreParens();
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_IntegralCast, CK_ArrayToPointerDecay,
                               CK_FunctionToPointerDecay, CK_BuiltinFnToFnPtr},
                              Cast->getCastKind()) &&
           isInert(Cast->getSubExpr());
  if (auto *Member = dyn_cast<MemberExpr>(E))
    return isInert(Member->getBase());
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return isInert(Element->getLHS()) && isInert(Element->getRHS());
  return isa<DeclRefExpr, CXXThisExpr, FloatingLiteral, IntegerLiteral, StringLiteral>(E);
}

/// Whether the code of an operand is surely a load, and no constant.
bool isLoad(const Expr *E) {
  auto *Cast = dyn_cast<ImplicitCastExpr>(E->IgnoreParens());
  return Cast && Cast->getCastKind() == CK_LValueToRValue && isInert(Cast->getSubExpr()) &&
         !Cast->getSubExpr()->getType().isConstQualified();
}

/// What a node hands on, if it changes at most a sign. Clang contracts through such nodes, and
/// keeps a `_Float16`'s excess precision.
const Expr *passedOn(const Expr *E) {
  if (auto *Parentheses = dyn_cast<ParenExpr>(E))
    return Parentheses->getSubExpr();
  if (auto *Cast = dyn_cast<CastExpr>(E); Cast && Cast->getCastKind() == CK_NoOp)
    return Cast->getSubExpr();
  auto *Sign = dyn_cast<UnaryOperator>(E);
  bool IsSign = Sign && (Sign->getOpcode() == UO_Minus || Sign->getOpcode() == UO_Plus);
  return IsSign ? Sign->getSubExpr() : nullptr;
}

/// Whether clang may contract a sum, which hides whether a product or its factor is negated.
bool mayContract(const Expr *E, FPOptions Options) {
  auto *Sum = dyn_cast<BinaryOperator>(E);
  auto MayBeProduct = [](const Expr *Term) {
    return !isInert(Term) && !isa<CallExpr>(Term->IgnoreParens());
  };
  return Sum && Options.allowFPContractWithinStatement() &&
         llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, Sum->getOpcode()) &&
         (MayBeProduct(Sum->getLHS()) || MayBeProduct(Sum->getRHS()));
}

/// Whether a pragma says of an addition that it may not be reassociated.
bool isOrderedAddition(const Stmt *S) {
  auto *Sum = dyn_cast<BinaryOperator>(S);
  return Sum && Sum->getFPFeatures().hasAllowFPReassociateOverride() &&
         !Sum->getFPFeatures().getAllowFPReassociateOverride() && isFloating(Sum->getType()) &&
         llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, Sum->getOpcode());
}

/// Where a default value's code starts.
Expr *rootOf(Expr *Default) {
  while (isa<ExprWithCleanups>(Default) || defaultValue(Default))
    Default = defaultValue(Default) ? defaultValue(Default) : cast<FullExpr>(Default)->getSubExpr();
  return Default;
}

} // namespace

void FloatRewriter::rewrite(Decl *D) {
  auto *Function = dyn_cast<FunctionDecl>(D);
  auto *Variable = dyn_cast<VarDecl>(D);
  if ((Function && (Function->isConsteval() || isSimdWrapper(Function))) ||
      (Variable && (!Context.getLangOpts().CPlusPlus || Variable->hasConstantInitialization())))
    return;
  Scope Outside{FPOptions(Context.getLangOpts())};
  mapCode(D, [&](Stmt *S) { return visit(S, Outside); }, &Changes);
}

FloatRewriter::Scope FloatRewriter::scopeAt(const Stmt *S, Scope Around) {
  FPOptions Options = Modes.optionsAt(S, Around.Options);
  return {Options, Around.IsUnderMode || hasConstantMode(Options)};
}

Stmt *FloatRewriter::visit(Stmt *S, Scope Around) {
  if (Made.contains(S))
    return S;
  // All uses of a default value share it, so its region goes around this use.
  Stmt *Own = S;
  if (defaultValue(S)) {
    Own = rootOf(cast<Expr>(S));
    Around.Options = FPOptions(Context.getLangOpts());
  }
  Scope Here = scopeAt(Own, Around);
  auto *E = dyn_cast<Expr>(Own);
  auto *Call = dyn_cast<CallExpr>(Own);
  // Its arguments may have to be constants.
  if (Call && Call->getBuiltinCallee() && isSpecial(Here.Options) && Call->isEvaluatable(Context))
    return S;
  Region Begin = E ? regionOf(E, Here) : Region();
  if (Begin.empty()) {
    visitParts(Own, Here);
  } else {
    visitWithin(E, Here, Begin);
    S = surround(Begin, cast<Expr>(S), names::FpRegionEnd);
  }
  if (isOrderedAddition(Own) && tailor_fp_reorders_sums())
    Made.insert(S = between(Context, Markers.call(names::OrderedAddition, E->getExprLoc()),
                            cast<Expr>(S), nullptr));
  return Call ? announce(cast<Expr>(S), Call, Here.Options) : S;
}

void FloatRewriter::visitParts(Stmt *S, Scope Here) {
  // Clang requires the call itself there.
  if (auto *Marked = dyn_cast<AttributedStmt>(S);
      Marked && hasSpecificAttr<MustTailAttr>(Marked->getAttrs()))
    if (auto *Return = dyn_cast<ReturnStmt>(Marked->getSubStmt()))
      S = Return->getRetValue()->IgnoreParens();
  SmallVector<const Stmt *, 2> Constants;
  if (auto *Declarations = dyn_cast<DeclStmt>(S))
    for (Decl *D : Declarations->decls())
      if (auto *Variable = dyn_cast<VarDecl>(D))
        if (Variable->isConstexpr() || Variable->hasConstantInitialization() ||
            (Variable->hasGlobalStorage() && !Context.getLangOpts().CPlusPlus))
          Constants.push_back(Variable->getInit());
  mapParts(
      S, [&](Stmt *Part) { return llvm::is_contained(Constants, Part) ? Part : visit(Part, Here); },
      &Changes);
}

void FloatRewriter::visitWithin(Expr *E, Scope Here, const Region &Begin) {
  mapParts(E, [&](Stmt *Part) { return visitOperand(cast<Expr>(Part), E, Here, Begin); }, &Changes);
}

Expr *FloatRewriter::visitOperand(Expr *Operand, const Expr *User, Scope Around,
                                  const Region &Begin) {
  if (Made.contains(Operand))
    return Operand;
  bool IsArgument = isa<CallExpr, AtomicExpr>(User);
  if (!IsArgument && Operand->isPRValue()) {
    Scope Here = scopeAt(Operand, Around);
    if (passedOn(Operand) ||
        (rounds(Operand, Context) && regionFor(Operand, Here.Options) == Begin))
      return visitWithin(Operand, Here, Begin), Operand;
  }
  bool IsImmediate = IsArgument && Operand->getType()->isIntegralOrEnumerationType() &&
                     Operand->isIntegerConstantExpr(Context);
  Expr *Result = Operand;
  if (!isInert(Operand) && !IsImmediate)
    Result = surround(names::FpRegionEnd, cast<Expr>(visit(Operand, Around)), Begin);
  // Outside a strict function, the code generator folds constants to nearest as it goes.
  if (!IsArgument && Operand->isPRValue() && !isLoad(Operand))
    Made.insert(Result = throughMemory(Context, Result));
  return Result;
}

FloatRewriter::Region FloatRewriter::regionFor(const Expr *E, FPOptions Options) {
  bool IsContracted = hasConstantMode(Options) && Modes.statesContractionAt(E->getExprLoc());
  return marker(IsContracted ? RegionKind::ContractedOperators : RegionKind::Operators, Options);
}

FloatRewriter::Region FloatRewriter::regionOf(const Expr *E, Scope Here) {
  if (auto *Call = dyn_cast<CallExpr>(E))
    return isSpecial(Here.Options) ? regionOfCall(Call, Here.Options) : Region();
  // Where the command line's state holds, clang's own constrained intrinsics say nearly all.
  bool IsDynamic = Here.Options.getRoundingMode() == llvm::RoundingMode::Dynamic;
  bool IsNeeded =
      Here.IsUnderMode ||
      (IsDynamic && (!Context.getLangOpts().RoundingMath || mayContract(E, Here.Options)));
  return IsNeeded && rounds(E, Context) ? regionFor(E, Here.Options) : Region();
}

FloatRewriter::Region FloatRewriter::regionOfCall(const CallExpr *Call, FPOptions Options) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (auto Function = libraryFunction(Callee)) {
    if (!isCalledByName(Call))
      Options.setConstRoundingMode(llvm::RoundingMode::Dynamic);
    // An overload's body has the command line's state already. Under -fno-builtin, a function that
    // only has a library function's name is left alone.
    FPOptions Defaults(Context.getLangOpts());
    bool IsNeeded = Function->IsOverload
                        ? Options.getRoundingMode() != Defaults.getRoundingMode() ||
                              Options.getExceptionMode() != Defaults.getExceptionMode()
                        : Function->Kind == LibraryKind::RoundingMath && Callee->getBuiltinID();
    return hasConstantMode(Options) || IsNeeded ? marker(RegionKind::LibraryCall, Options)
                                                : Region();
  }
  if (Call->getType()->isVoidType() || Call->getType()->isRecordType())
    return {};
  // NEON's builtins take vectors of bytes, whatever those hold.
  auto IsVector = [](const Expr *Part) {
    return Part->getType()->isVectorType() || Part->getType()->isSizelessVectorType();
  };
  bool IsNeeded = isSimdWrapper(Callee);
  // Without a region, nothing would say that `isnan` is not to become a comparison.
  if (llvm::is_contained(
          {Builtin::BI__builtin_isnan, Builtin::BI__builtin_isinf, Builtin::BI__builtin_isfinite},
          Call->getBuiltinCallee()))
    IsNeeded = Options.getExceptionMode() != LangOptions::FPE_Ignore;
  else if (Call->getBuiltinCallee())
    IsNeeded = IsVector(Call) || llvm::any_of(Call->arguments(), IsVector) ||
               (hasConstantMode(Options) && isFloating(Call->getType()));
  return IsNeeded ? regionFor(Call, Options) : Region();
}

/// Says that the callee is a wrapper. An annotation could come too late, since clang may have met
/// it.
Expr *FloatRewriter::announce(Expr *E, const CallExpr *Call, FPOptions Options) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  bool IsLoose = licences(FPOptions(Context.getLangOpts()));
  if (!((IsLoose || isSpecial(Options)) && isSimdWrapper(Callee)) &&
      !(IsLoose && isMathWrapper(Callee)))
    return E;
  std::string Symbol;
  tailor_fp_wrapper_marker(into(Symbol));
  SourceLocation Place = E->getExprLoc();
  Expr *Wrapper = addressOf(const_cast<FunctionDecl *>(Callee), Place);
  Made.insert(E = between(Context, Markers.call(Symbol, Place, Wrapper), E, nullptr));
  return E;
}

Expr *FloatRewriter::surround(StringRef Before, Expr *E, StringRef After) {
  SourceLocation Place = E->getExprLoc();
  Made.insert(E = between(Context, Markers.call(Before, Place), E, Markers.call(After, Place)));
  return E;
}
