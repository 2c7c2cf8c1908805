#include "fp/operations.h"
#include "clang/parts.h"

using namespace clang;
using namespace tailor;

bool tailor::isFloating(QualType Type) {
  if (auto *Atomic = Type.isNull() ? nullptr : Type->getAs<AtomicType>())
    Type = Atomic->getValueType();
  return !Type.isNull() && (Type->hasFloatingRepresentation() || Type->isComplexType());
}

bool tailor::isFloatingVector(QualType Type, const ASTContext &Context) {
  return (Type->isVectorType() && isFloating(Type)) ||
         ((Type->isSveVLSBuiltinType() || Type->isRVVVLSBuiltinType()) &&
          Type->getSizelessVectorEltType(Context)->isFloatingType());
}

bool tailor::rounds(const Stmt *S, const ASTContext &Context) {
  auto HasFloats = [&](QualType Type) {
    return !Type.isNull() && (isFloating(Type) || isFloatingVector(Type, Context));
  };
  if (auto *Assignment = dyn_cast<CompoundAssignOperator>(S))
    return HasFloats(Assignment->getComputationResultType());
  auto *E = dyn_cast<Expr>(S);
  if (!E || !isa<BinaryOperator, UnaryOperator, CastExpr, AtomicExpr, ConvertVectorExpr>(E) ||
      !HasFloats(E->getType()))
    return false;
  if (auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->isAdditiveOp() || Binary->isMultiplicativeOp();
  if (auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->isIncrementDecrementOp();
  if (auto *Cast = dyn_cast<CastExpr>(E))
    return llvm::is_contained({CK_FloatingCast, CK_IntegralToFloating, CK_FloatingComplexCast,
                               CK_IntegralComplexToFloatingComplex, CK_MatrixCast},
                              Cast->getCastKind());
  if (auto *Atomic = dyn_cast<AtomicExpr>(E))
    return Atomic->getOpAsString().contains("_add") || Atomic->getOpAsString().contains("_sub");
  return true;
}

bool tailor::holdsRounding(const Stmt *S, const ASTContext &Context) {
  return S && (rounds(S, Context) ||
               anyPart(S, [&](const Stmt *Part) { return holdsRounding(Part, Context); }));
}
