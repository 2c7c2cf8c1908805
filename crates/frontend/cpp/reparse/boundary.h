#pragma once

#include "clang/AST/ASTContext.h"

namespace tailor {

/// The functions, variables and types that a file shares with other files, in the form that
/// `tailor_model::reparse::Boundary` reads.
std::string describeBoundary(clang::ASTContext &);

} // namespace tailor
