// The private members of clang's Preprocessor that the plugin cannot do without.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace tailor {

/// The root of all pragma handlers.
clang::PragmaNamespace &allPragmas(clang::Preprocessor &);

/// The one token watcher, which may be empty.
llvm::unique_function<void(const clang::Token &)> &tokenWatcher(clang::Preprocessor &);

/// Whether the token being lexed is for a directive or a macro's arguments, and not for the parser.
bool isLexingForItself(clang::Preprocessor &);

} // namespace tailor
