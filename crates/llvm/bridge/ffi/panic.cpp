// No panic crosses into C++.
#include "bridge.h"

void tailor::tailor_fatal_error(Str Message) { llvm::reportFatalUsageError(Message.ref()); }
