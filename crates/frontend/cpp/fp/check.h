// Diagnoses what the floating-point pragmas and flags cannot do for a piece of code.
#pragma once

#include "fp/written.h"

namespace tailor {

class FloatChecker {
public:
  FloatChecker(RawFile &File, WrittenModes &Modes)
      : File(File), Context(File.Compiler->getASTContext()), Modes(Modes) {}

  void check(clang::Decl *);
  /// Gives the warnings that need the whole file. `HasAccess` says that it turns on FENV_ACCESS.
  void finish(bool HasAccess);

private:
  void visit(const clang::Stmt *, clang::FPOptions Around);
  void checkAccess(const clang::CallExpr *, clang::FPOptions);
  void checkCall(const clang::Expr *, llvm::RoundingMode);
  void refuse(clang::SourceLocation, llvm::StringRef Message);
  bool roundsDynamically(const clang::FunctionDecl *);
  bool roundsDynamically(const clang::Stmt *);

  RawFile &File;
  clang::ASTContext &Context;
  WrittenModes &Modes;
  /// The places that have been diagnosed. A template's instances share them.
  llvm::DenseSet<clang::SourceLocation> Reported;
  /// The calls whose effect on the environment no flag or pragma declares.
  std::vector<std::pair<clang::SourceLocation, std::string>> Undeclared;
  /// The calls of library code under a constant mode. Its templates are instantiated last.
  std::vector<std::pair<clang::SourceLocation, const clang::FunctionDecl *>> LibraryCalls;
  /// OpenMP's directives, whose loops may call what is defined further down.
  std::vector<const clang::Stmt *> Directives;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Rounding;
};

} // namespace tailor
