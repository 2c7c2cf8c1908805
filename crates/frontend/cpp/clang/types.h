// Types, as far as they decide how values are passed. The Rust half is src/clang/types.rs.
#pragma once

#include "clang/file.h"

namespace tailor {

/// Every complete record of the file that holds a vector, however deep.
llvm::SmallVector<clang::QualType> recordsWithVectors(clang::ASTContext &);

} // namespace tailor
