#include "fp/complex.h"

using namespace clang;
using llvm::APFloat;

namespace {

/// A number whose arithmetic rounds in a mode.
struct Rounded {
  APFloat Value;
  llvm::RoundingMode Mode;

  Rounded after(APFloat::opStatus (APFloat::*Step)(const APFloat &, llvm::RoundingMode),
                const Rounded &Other) const {
    Rounded Result = *this;
    (Result.Value.*Step)(Other.Value, Mode);
    return Result;
  }

  Rounded operator+(const Rounded &Other) const { return after(&APFloat::add, Other); }
  Rounded operator-(const Rounded &Other) const { return after(&APFloat::subtract, Other); }
  Rounded operator*(const Rounded &Other) const { return after(&APFloat::multiply, Other); }
  Rounded operator/(const Rounded &Other) const { return after(&APFloat::divide, Other); }

  Rounded in(const llvm::fltSemantics &Format) const {
    Rounded Result = *this;
    bool IsInexact;
    Result.Value.convert(Format, Mode, &IsInexact);
    return Result;
  }
};

/// A real operand has no imaginary part, which differs from a zero one in the signs that it gives.
struct Number {
  Rounded Real;
  std::optional<Rounded> Imaginary;
};

/// No mode makes a quotient exact. The wide format keeps its steps from overflowing.
Number quotient(const Number &Left, const Number &Right) {
  const llvm::fltSemantics &Own = Left.Real.Value.getSemantics(), &Wide = APFloat::IEEEquad();
  Rounded A = Left.Real.in(Wide), C = Right.Real.in(Wide), D = Right.Imaginary->in(Wide);
  Rounded B = Left.Imaginary ? Left.Imaginary->in(Wide) : Rounded{APFloat(Wide), A.Mode};
  Rounded Norm = C * C + D * D;
  return {((A * C + B * D) / Norm).in(Own), ((B * C - A * D) / Norm).in(Own)};
}

Number compute(BinaryOperatorKind Kind, const Number &Left, const Number &Right) {
  const auto &[A, B] = Left;
  const auto &[C, D] = Right;
  switch (Kind) {
  case BO_Add:
    return {A + C, B && D ? *B + *D : B ? *B : *D};
  case BO_Sub:
    return {A - C, B && D ? *B - *D : B ? *B : Rounded{-D->Value, D->Mode}};
  case BO_Mul:
    return B && D ? Number{A * C - *B * *D, A * *D + *B * C} : Number{A * C, B ? *B * C : A * *D};
  default:
    return D ? quotient(Left, Right) : Number{A / C, *B / C};
  }
}

} // namespace

std::optional<APValue> tailor::evaluateComplex(const BinaryOperator *Binary,
                                               llvm::RoundingMode Mode, const ASTContext &Context) {
  auto Evaluate = [&](const Expr *E) -> std::optional<Number> {
    Expr::EvalResult Result;
    if (!E->EvaluateAsRValue(Result, Context, /*InConstantContext=*/true) || Result.HasSideEffects)
      return std::nullopt;
    const APValue &Value = Result.Val;
    if (Value.isFloat())
      return Number{{Value.getFloat(), Mode}, std::nullopt};
    return Number{{Value.getComplexFloatReal(), Mode}, Rounded{Value.getComplexFloatImag(), Mode}};
  };
  if (Binary->isAssignmentOp())
    return std::nullopt;
  auto Left = Evaluate(Binary->getLHS()), Right = Evaluate(Binary->getRHS());
  if (!Left || !Right)
    return std::nullopt;
  std::optional Result = compute(Binary->getOpcode(), *Left, *Right);
  // Clang knows how C recovers infinities, and those need no rounding.
  if (Result->Real.Value.isNaN() && Result->Imaginary->Value.isNaN())
    Result = Evaluate(Binary);
  return Result ? std::optional(APValue(Result->Real.Value, Result->Imaginary->Value))
                : std::nullopt;
}
