// Keeps the constants of <float.h> from being rounded by a constant mode.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace tailor {

/// Clang spells them as decimals that are right only when rounded to nearest. If this number is
/// one of them, it becomes the exact hexadecimal.
void spellLimitExactly(clang::Preprocessor &, clang::Token &Number);

} // namespace tailor
