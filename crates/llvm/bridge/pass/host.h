// What a pass can reach of the tool that runs it.
#pragma once

#include "bridge.h"

#include "llvm/Passes/PassBuilder.h"

namespace tailor {

struct RawHost {
  llvm::PassBuilder &Builder;
  llvm::FunctionAnalysisManager &Functions;
  /// Null in a function pass.
  llvm::ModuleAnalysisManager *Modules;

  template <typename Analysis> auto &get(llvm::Function &F) {
    return Functions.getResult<Analysis>(F);
  }
};

} // namespace tailor
