// Declarations and expressions that the plugin makes up, in the forms that code generation expects.
#pragma once

#include "clang/file.h"

namespace tailor {

/// Declares a function of no parameters that stands in no scope and has this symbol.
clang::FunctionDecl *declareSymbol(clang::ASTContext &, clang::IdentifierInfo *,
                                   clang::QualType Result, const llvm::Twine &Symbol);

clang::Expr *addressOf(clang::FunctionDecl *, clang::SourceLocation);

/// `(Symbol(), Value)`. Diagnostics show `Name`.
clang::Expr *afterMarker(clang::ASTContext &, llvm::StringRef Symbol, clang::Expr *Value,
                         llvm::StringRef Name = "__tailor_marker");

/// Makes calls that are in the generated code, and that constant evaluation passes over.
class SilentCalls {
public:
  explicit SilentCalls(clang::ASTContext &Context) : Context(Context) {}

  clang::Expr *call(llvm::StringRef Symbol, clang::SourceLocation,
                    llvm::ArrayRef<clang::Expr *> Arguments = {});

private:
  clang::ASTContext &Context;
  clang::FunctionDecl *Assume = nullptr;
  llvm::StringMap<clang::FunctionDecl *> Declared;
};

/// `Value`, with two expressions run around it. Either may be null. No template may hold the
/// result.
clang::Expr *between(clang::ASTContext &, clang::Expr *Before, clang::Expr *Value,
                     clang::Expr *After);

/// `(T){Value}`, whose code is a store and a load even if the value is constant.
clang::Expr *throughMemory(clang::ASTContext &, clang::Expr *Value);

/// Hands the passes a variable that they read and delete.
void emitMarker(clang::CompilerInstance &, const llvm::Twine &Symbol, clang::QualType,
                clang::Expr *Value);

} // namespace tailor
