// Lets the plugin show the code generator a syntax tree that nothing else in clang sees.
#pragma once

#include "clang/file.h"

namespace tailor {

/// What the code generator may emit in the step that it is about to take.
enum class Emitted { Variables, RequiredDeclarations, Everything };

/// Takes each of the code generator's steps, by calling it. Steps may nest.
using Emission = std::function<void(Emitted, llvm::function_ref<void()> Step)>;

/// Does nothing if the compile generates no code. A module that it also writes is written before.
void surroundCodeGenerator(RawFile &, Emission);

} // namespace tailor
