// The private members of clang's classes that the plugin cannot do without.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang {
class MultiplexConsumer;
class OMPExecutableDirective;
} // namespace clang

namespace tailor {

/// The root of all pragma handlers.
clang::PragmaNamespace &allPragmas(clang::Preprocessor &);

/// The one token watcher, which may be empty.
llvm::unique_function<void(const clang::Token &)> &tokenWatcher(clang::Preprocessor &);

/// Whether the token being lexed is for a directive or a macro's arguments, and not for the parser.
bool isLexingForItself(clang::Preprocessor &);

/// Exempts a warning that has no flag from -Werror.
void keepAsWarning(clang::DiagnosticsEngine &, unsigned ID);

/// Lets the source name `_Float16` and `__bf16`.
void allowHalfFloats(clang::TargetInfo &);

/// The target that parsing and code generation ask.
const clang::TargetInfo *&targetOf(clang::ASTContext &);

/// The place that holds the expression of a member's or base's initializer.
clang::Stmt *&valueOf(clang::CXXCtorInitializer &);

/// Replaces the options of a block that has some.
void storeFloatOptions(clang::CompoundStmt &, clang::FPOptionsOverride);

/// The expressions that clang has derived from a directive, and generates its code from.
llvm::MutableArrayRef<clang::Stmt *> helpersOf(clang::OMPExecutableDirective &);

std::vector<std::unique_ptr<clang::ASTConsumer>> &consumersOf(clang::MultiplexConsumer &);

} // namespace tailor
