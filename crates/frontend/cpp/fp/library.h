// Knows the system's floating-point functions by their declarations.
#pragma once

#include "clang/file.h"

#include "clang/AST/Expr.h"

namespace tailor {

/// A function of the C library, or an overload from <cmath> or <tgmath.h> that stands for one.
struct LibraryFunction {
  llvm::StringRef Name;
  LibraryKind Kind;
  /// Its body is in a header, and was compiled before any pragma of its caller was seen.
  bool IsOverload;
};

std::optional<LibraryFunction> libraryFunction(const clang::FunctionDecl *);

/// C gives the constant mode to the library's macros, and `(sqrt)(x)` is no macro call.
bool isCalledByName(const clang::CallExpr *);

/// Whether this is one of the wrappers in <immintrin.h>, <arm_neon.h> and their like.
bool isSimdWrapper(const clang::FunctionDecl *);

/// Whether this is an overload from <cmath> or <tgmath.h>, such as `std::isnan`.
bool isMathWrapper(const clang::FunctionDecl *);

bool isInSystemHeader(const clang::Decl *);

} // namespace tailor
