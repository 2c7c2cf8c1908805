// Finds the precise code in a file that is compiled with fast-math flags.
#pragma once

#include "clang/AST/Decl.h"

namespace tailor {

/// The fast-math flags that some options give, as LLVM's bits.
unsigned licences(clang::FPOptions);

/// Records that a function has precise code. Clang reads that when it first meets the function.
void notePrecise(clang::FunctionDecl *);

} // namespace tailor
