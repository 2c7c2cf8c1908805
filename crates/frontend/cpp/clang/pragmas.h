// What a pragma's handler needs of the parser's and the printer's own.
#pragma once

#include "clang/Lex/Pragma.h"

namespace tailor {

/// Under -E, prints a `#pragma GCC` as if nobody knew it. `Rest` ends with the end of the line.
void reprintGccPragma(clang::Preprocessor &, clang::PragmaIntroducer, clang::Token &Name,
                      llvm::ArrayRef<clang::Token> Rest);

/// Puts a handler in the place of the parser's for the same `#pragma STDC`. The parser takes its
/// handler out by name when it is done, and so takes this one out.
void replaceStandardPragma(clang::Preprocessor &, clang::PragmaHandler &);

/// Tells the parser of a `#pragma STDC FENV_ROUND`, as clang's own handler would.
void enterRoundingMode(clang::Preprocessor &, llvm::RoundingMode, clang::SourceRange);

/// Whether this token stands for one of the floating-point pragmas.
bool isFloatPragma(const clang::Token &);

/// Whether it stands for `#pragma STDC FENV_ACCESS ON`.
bool turnsAccessOn(const clang::Token &);

/// The mode, if it stands for `#pragma STDC FENV_ROUND`.
std::optional<llvm::RoundingMode> roundingModeOf(const clang::Token &);

/// If it stands for a pragma on contraction: whether that is other than `DEFAULT`.
std::optional<bool> statesContraction(const clang::Token &);

/// Whether it stands for a `#pragma float_control` that saves, or restores, all these pragmas.
bool pushesFloatPragmas(const clang::Token &);
bool popsFloatPragmas(const clang::Token &);

} // namespace tailor
