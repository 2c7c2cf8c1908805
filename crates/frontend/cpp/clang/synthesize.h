// Declarations and expressions that the plugin makes up, in the forms that code generation expects.
#pragma once

#include "clang/file.h"

namespace tailor {

/// Declares a function of no parameters that stands in no scope and has this symbol.
clang::FunctionDecl *declareSymbol(clang::ASTContext &, clang::IdentifierInfo *,
                                   clang::QualType Result, const llvm::Twine &Symbol);

clang::Expr *addressOf(clang::FunctionDecl *, clang::SourceLocation);

/// `(Symbol(), Value)`
clang::Expr *afterMarker(clang::ASTContext &, llvm::StringRef Symbol, clang::Expr *Value);

/// Hands the passes a variable that they read and delete.
void emitMarker(clang::CompilerInstance &, const llvm::Twine &Symbol, clang::QualType,
                clang::Expr *Value);

} // namespace tailor
