// Rewrites function bodies so that their floating-point state survives into the IR.
#pragma once

#include "clang/file.h"

#include "clang/AST/Expr.h"

namespace tailor {

/// Clang drops a constant rounding mode on library calls, on complex arithmetic and on some
/// conversions, and cannot tell FE_TONEAREST from its default. So an expression with such a mode is
/// put between calls of two marker functions, and a library call goes to a stand-in. The passes
/// read both by name.
class FloatRewriter {
public:
  FloatRewriter(RawFile &File, clang::ASTContext &Context) : File(File), Context(Context) {}

  /// Records that a function has precise code. Clang reads that when it first meets the function.
  void notePrecise(clang::FunctionDecl *);
  void rewrite(clang::FunctionDecl *);
  void rewrite(clang::VarDecl *);

  /// The calls seen so far whose effect on the environment no flag or pragma declares.
  struct Warning {
    clang::SourceLocation Place;
    std::string Message;
  };
  std::vector<Warning> Warnings;

private:
  struct Scope {
    clang::FPOptions Options;
    /// Whether the statement is already between markers, or must stay a constant.
    bool Closed;
  };

  void visit(clang::Stmt *&, Scope);
  void visitExpression(clang::Stmt *&, Scope);
  void visitChildren(clang::Stmt *, Scope);
  void visitDefault(clang::Stmt *&Use, clang::Stmt *Value, Scope);
  std::optional<clang::FPOptions> firstRegion(const clang::Stmt *);
  void checkAccess(const clang::CallExpr *, clang::FPOptions);
  bool redirect(clang::CallExpr *, clang::FPOptions);
  bool needsRegion(const clang::Expr *, clang::FPOptions);
  clang::Expr *announce(clang::Expr *, clang::CallExpr *OfWrapper);
  clang::Expr *enclose(clang::Expr *, clang::FPOptions);
  clang::Expr *callee(llvm::StringRef Name, clang::QualType, clang::SourceLocation, bool IsConst);

  RawFile &File;
  clang::ASTContext &Context;
  llvm::DenseSet<const void *> Done;
  llvm::StringMap<clang::FunctionDecl *> StandIns;
};

} // namespace tailor
