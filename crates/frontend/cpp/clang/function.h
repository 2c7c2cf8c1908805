// Functions and their bodies. The Rust halves are src/clang/function.rs and body.rs.
#pragma once

#include "clang/file.h"

namespace tailor {

/// The innermost function, or lambda, that holds a context. It may be the context itself.
clang::FunctionDecl *functionAround(clang::DeclContext *);

} // namespace tailor
