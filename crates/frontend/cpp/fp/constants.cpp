#include "fp/constants.h"
#include "fp/complex.h"
#include "fp/library.h"
#include "fp/operations.h"
#include "clang/parts.h"
#include "clang/synthesize.h"

#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;
using llvm::RoundingMode;

namespace {

bool mustBeConstant(const VarDecl *Variable) {
  const ASTContext &Context = Variable->getASTContext();
  return Variable->isConstexpr() || Variable->hasAttr<ConstInitAttr>() ||
         (Context.getLangOpts().CPlusPlus ? Variable->isUsableInConstantExpressions(Context)
                                          : Variable->hasGlobalStorage());
}

} // namespace

void ConstantRounding::correct(Decl *D) {
  if (!Done.insert(D).second)
    return;
  auto *Variable = dyn_cast<VarDecl>(D);
  bool MustBeConstant = Variable && (mustBeConstant(Variable) || Variable->hasGlobalStorage());
  mapCode(D, [&](Stmt *S) { return visit(S, MustBeConstant); });
  if (Variable && HasChanged)
    evaluateAgain(Variable);
}

Stmt *ConstantRounding::visit(Stmt *S, bool MustBeConstant) {
  if (auto *Declarations = dyn_cast<DeclStmt>(S))
    for (Decl *D : Declarations->decls())
      if (isa<VarDecl>(D) && hasCode(D))
        correct(D);
  if (Expr *Value = defaultValue(S); Value && Done.insert(Value).second)
    visit(Value, /*MustBeConstant=*/false);
  if (!isa<DeclStmt>(S))
    mapParts(S, [&](Stmt *Part) { return visit(Part, MustBeConstant); });

  auto *E = dyn_cast<Expr>(S);
  if (!E || !(rounds(E, Context) || isa<CallExpr>(E)))
    return S;
  FPOptions Defaults(Context.getLangOpts());
  RoundingMode Mode = Modes.optionsAt(E, Defaults).getConstRoundingMode();
  if (Mode != storedOptions(E, Defaults).getConstRoundingMode())
    E = withMode(E, Mode);
  if (Mode == RoundingMode::Dynamic || Mode == RoundingMode::NearestTiesToEven ||
      !isBeyondEvaluator(E))
    return E;
  HasChanged = true;
  if (auto *Binary = dyn_cast<BinaryOperator>(E); Binary && MustBeConstant)
    if (auto Value = evaluateComplex(Binary, Mode, Context))
      return ConstantExpr::Create(Context, E, *Value);
  keepForRunTime(E);
  return E;
}

/// Operators keep their options through a template. What clang builds anew has none, or another's.
Expr *ConstantRounding::withMode(Expr *E, RoundingMode Mode) {
  FPOptions Defaults(Context.getLangOpts()), Options = storedOptions(E, Defaults);
  Options.setConstRoundingMode(Mode);
  FPOptionsOverride Own = Options.getChangesFrom(Defaults);
  if (auto *Cast = dyn_cast<CastExpr>(E)) {
    Cast->setSubExpr(ImplicitCastExpr::Create(Context, Cast->getType(), Cast->getCastKind(),
                                              Cast->getSubExpr(), nullptr, VK_PRValue, Own));
    Cast->setCastKind(CK_NoOp);
  } else if (auto *Step = dyn_cast<UnaryOperator>(E)) {
    E = UnaryOperator::Create(Context, Step->getSubExpr(), Step->getOpcode(), E->getType(),
                              E->getValueKind(), E->getObjectKind(), Step->getOperatorLoc(),
                              Step->canOverflow(), Own);
  } else if (auto *Lanes = dyn_cast<ConvertVectorExpr>(E)) {
    E = ConvertVectorExpr::Create(Context, Lanes->getSrcExpr(), Lanes->getTypeSourceInfo(),
                                  E->getType(), E->getValueKind(), E->getObjectKind(),
                                  Lanes->getBuiltinLoc(), Lanes->getRParenLoc(), Own);
  } else {
    return E;
  }
  HasChanged = true;
  return E;
}

bool ConstantRounding::isBeyondEvaluator(const Expr *E) {
  if (isa<BinaryOperator>(E))
    return E->getType()->isComplexType();
  auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isConstexpr() && isSimdWrapper(Callee) && wrapperRounds(Call);
}

bool ConstantRounding::wrapperRounds(const Stmt *S) {
  auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return rounds(S, Context);
  if (Callee->getBuiltinID())
    return isFloating(Call->getType()) && !tailor_fp_builtin_is_exact(str(Callee->getName()));
  auto Holds = [&](auto &Self, const Stmt *Part) -> bool {
    return wrapperRounds(Part) ||
           anyPart(Part, [&](const Stmt *Inner) { return Self(Self, Inner); });
  };
  return isSimdWrapper(Callee) && Callee->getBody() && Holds(Holds, Callee->getBody());
}

/// The evaluator stops at the call that this puts before an operand, and its note shows the name.
void ConstantRounding::keepForRunTime(Expr *E) {
  bool IsKept = !Done.insert(E).second;
  mapParts(E, [&](Stmt *Part) -> Stmt * {
    auto *Operand = cast<Expr>(Part);
    if (IsKept || !Operand->isPRValue() || Operand->getType()->isPointerType())
      return Part;
    IsKept = true;
    return afterMarker(Context, names::FpRegionEnd, Operand, "FENV_ROUND_applies_only_at_run_time");
  });
}

void ConstantRounding::evaluateAgain(VarDecl *Variable) {
  EvaluatedStmt *Known = Variable->getEvaluatedStmt();
  if (!Known || !Known->WasEvaluated)
    return;
  bool MustBeConstant = mustBeConstant(Variable);
  Known->WasEvaluated = false;
  Known->Evaluated = APValue();
  SmallVector<PartialDiagnosticAt, 4> Notes;
  if (Known->HasConstantInitialization && !Variable->checkForConstantInitialization(Notes) &&
      MustBeConstant)
    File.report(Variable->getLocation(), Complaint::Error,
                "this constant needs a SIMD intrinsic or complex arithmetic, which can round by "
                "'#pragma STDC FENV_ROUND' only at run time");
}
