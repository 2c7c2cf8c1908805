// Recognizes floating-point types, and the operators that round.
#pragma once

#include "clang/AST/Expr.h"

namespace tailor {

bool isFloating(clang::QualType);
bool isFloatingVector(clang::QualType, const clang::ASTContext &);

/// Whether this is an operator, conversion or atomic update whose result a mode can change.
bool rounds(const clang::Stmt *, const clang::ASTContext &);

/// Whether it is one, or has one among its parts.
bool holdsRounding(const clang::Stmt *, const clang::ASTContext &);

} // namespace tailor
