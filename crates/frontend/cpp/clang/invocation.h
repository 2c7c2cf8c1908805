// The options of the compile that is under way.
#pragma once

#include "clang/Frontend/CompilerInstance.h"

namespace tailor {

/// Whether a compile takes headers from a precompiled header, or from clang's own modules.
bool skipsHeaders(clang::CompilerInstance &);

/// Has a compile's options name the source of those headers, and standard input in place
/// of a file that cannot be read twice. Returns the text for standard input.
std::string readFromSource(clang::CompilerInvocation &, clang::CompilerInstance &);

/// The arguments for clang -cc1, joined by zero bytes, that repeat a compile with another action
/// and write no file.
std::string repeat(const clang::CompilerInvocation &, clang::frontend::ActionKind);

} // namespace tailor
