// Shows the code generator each operation's floating-point state, so that it survives into the IR.
#pragma once

#include "fp/written.h"
#include "clang/parts.h"
#include "clang/synthesize.h"

namespace tailor {

/// Clang drops a constant rounding mode on library calls, on complex arithmetic and on some
/// conversions, and cannot tell FE_TONEAREST from its default. So a *region*, between calls of two
/// marker functions, goes around each tree of operators and each library call. It is interrupted
/// while any operand with code of its own runs. No region holds another, and clang's order of
/// evaluation stays.
///
/// The markers are there only while code is generated, and constant evaluation passes over them.
class FloatRewriter {
public:
  FloatRewriter(clang::ASTContext &Context, WrittenModes &Modes)
      : Context(Context), Modes(Modes), Markers(Context) {}

  void rewrite(clang::Decl *);

  Edits Changes;

private:
  /// The symbol of the marker that starts a region. Empty for no region.
  using Region = std::string;

  struct Scope {
    clang::FPOptions Options;
    /// Whether the state that clang's code generator is in may be some other expression's.
    bool IsUnderMode = false;
  };

  Scope scopeAt(const clang::Stmt *, Scope Around);
  clang::Stmt *visit(clang::Stmt *, Scope Around);
  void visitParts(clang::Stmt *, Scope);
  void visitWithin(clang::Expr *, Scope, const Region &);
  clang::Expr *visitOperand(clang::Expr *, const clang::Expr *User, Scope Around, const Region &);
  Region regionOf(const clang::Expr *, Scope);
  Region regionOfCall(const clang::CallExpr *, clang::FPOptions);
  Region regionFor(const clang::Expr *, clang::FPOptions);
  clang::Expr *announce(clang::Expr *, const clang::CallExpr *, clang::FPOptions);
  clang::Expr *surround(llvm::StringRef Before, clang::Expr *, llvm::StringRef After);

  clang::ASTContext &Context;
  WrittenModes &Modes;
  SilentCalls Markers;
  /// Templates and default arguments share expressions, so the rewriter may meet its own.
  llvm::DenseSet<const clang::Stmt *> Made;
};

} // namespace tailor
