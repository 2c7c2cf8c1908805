// Has clang instantiate each template in the mode that it is written under.
#pragma once

#include "fp/written.h"

namespace tailor {

/// Clang evaluates constants while it instantiates, so it is too late to correct the result.
void instantiateAsWritten(clang::Sema &, WrittenModes &);

} // namespace tailor
