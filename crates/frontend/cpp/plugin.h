// How a part of the front-end plugin attaches itself to clang.
#pragma once

#include "text.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace tailor {

/// One part of the plugin. It is made with the Preprocessor before the first token of a file,
/// under -E too, and lives as long as that does.
struct Extension {
  virtual ~Extension() = default;

  /// Sees each token after macro expansion, and may change it. A token may come twice.
  virtual void watch(clang::Token &) {}

  /// Called if the file is to be parsed. The consumer sees declarations before code generation.
  virtual std::unique_ptr<clang::ASTConsumer> beginParsing(clang::CompilerInstance &) {
    return nullptr;
  }
};

using ExtensionFactory = std::unique_ptr<Extension> (*)(clang::Preprocessor &);
void registerExtension(ExtensionFactory);

/// `static Register<Part> X;` adds a part.
template <typename Part> struct Register {
  Register() {
    registerExtension([](clang::Preprocessor &PP) -> std::unique_ptr<Extension> {
      return std::make_unique<Part>(PP);
    });
  }
};

/// Reports a message whose text is made at run time.
void report(clang::DiagnosticsEngine &, clang::SourceLocation, clang::DiagnosticsEngine::Level,
            llvm::StringRef Message);

/// Records a fact about a function. The passes find it as the attribute "Key"="Value".
void recordFact(clang::Decl *, clang::SourceRange, llvm::StringRef Key, llvm::StringRef Value = "");

} // namespace tailor
