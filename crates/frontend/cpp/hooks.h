// The parts of the front end, each of which hooks into every file that clang reads.
#pragma once

#include "clang/file.h"

#include "clang/AST/ASTConsumer.h"

namespace tailor {

/// It is made before the first token of a file, under -E too, and lives as long as the file.
struct FileHook {
  RawFile &File;

  explicit FileHook(RawFile &File) : File(File) {}
  virtual ~FileHook() = default;

  /// Called after the command line's macros are defined, unless a precompiled header holds them.
  virtual void predefine(clang::SourceLocation) {}

  /// Sees the tokens of directives and of macros' arguments, if the preprocessor is told to show
  /// them.
  virtual void watchDirective(const clang::Token &) {}

  /// Sees each token after macro expansion, and may change it. A token may come twice.
  virtual void watch(clang::Token &) {}

  /// Called if the file is to be parsed. The consumer sees declarations before code generation.
  virtual std::unique_ptr<clang::ASTConsumer> beginParsing(clang::CompilerInstance &) {
    return nullptr;
  }
};

using HookFactory = std::unique_ptr<FileHook>(RawFile &);

HookFactory hookAttributeNames, hookOutlinedCode, hookDefinitions, hookFloatingPoint, hookHaveFma,
    hookOptionPragmas, hookReparse;

/// The hooks in the order that they see each token and declaration.
llvm::ArrayRef<HookFactory *> allHooks();

} // namespace tailor
