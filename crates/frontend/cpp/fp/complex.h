// Complex arithmetic on constants, in a given mode.
#pragma once

#include "clang/AST/Expr.h"

namespace tailor {

/// The value of `+ - * /`, if its operands are constants. Each step of a product rounds in the
/// mode, as it does at run time.
std::optional<clang::APValue> evaluateComplex(const clang::BinaryOperator *, llvm::RoundingMode,
                                              const clang::ASTContext &);

} // namespace tailor
