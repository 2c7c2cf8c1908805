// What a pass can reach of the tool that runs it.
#pragma once

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/PassBuilder.h"

namespace tailor {

struct Host {
  llvm::PassBuilder &Builder;
  llvm::FunctionAnalysisManager &Functions;
  /// Null inside a function pass.
  llvm::ModuleAnalysisManager *Modules;
};

} // namespace tailor
