// The options of the compile that is under way.
#pragma once

#include "clang/Frontend/CompilerInvocation.h"

namespace tailor {

/// The arguments for clang -cc1, joined by zero bytes, that repeat a compile with another action
/// and print the result.
std::string repeat(const clang::CompilerInvocation &, clang::frontend::ActionKind);

} // namespace tailor
