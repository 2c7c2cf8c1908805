// Recognizes floating-point types, and the system's functions that compute with them.
#pragma once

#include "clang/AST/Decl.h"

namespace tailor {

bool isFloating(clang::QualType);
bool isFloatingVector(clang::QualType, const clang::ASTContext &);

/// A function of the C library, or an overload from <cmath> or <tgmath.h> that stands for one.
struct LibraryFunction {
  std::string Name;
  std::string Symbol;
  clang::QualType Type;
};

std::optional<LibraryFunction> libraryFunction(const clang::FunctionDecl *);

/// Whether this is one of the wrappers in <immintrin.h>, <arm_neon.h> and their like.
bool isSimdWrapper(const clang::FunctionDecl *);

/// Whether this is an overload from <cmath> or <tgmath.h>, such as `std::isnan`.
bool isMathWrapper(const clang::FunctionDecl *);

} // namespace tailor
