// What a pass can reach of the tool that runs it.
#include "pass/host.h"

#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tailor {

namespace {

// PassBuilder has no accessor for these, but an explicit instantiation may name any member.
TargetMachine *machineOf(PassBuilder &);
PipelineTuningOptions &tuningOf(PassBuilder &);
template <auto Machine, auto Tuning> struct Expose {
  friend TargetMachine *machineOf(PassBuilder &Builder) { return Builder.*Machine; }
  friend PipelineTuningOptions &tuningOf(PassBuilder &Builder) { return Builder.*Tuning; }
};
template struct Expose<&PassBuilder::TM, &PassBuilder::PTO>;

} // namespace

bool tailor_run_function_passes(RawHost *H, LLVMValueRef Fn, Str Pipeline, Sink Error) {
  FunctionPassManager Passes;
  if (auto Failure = H->Builder.parsePassPipeline(Passes, Pipeline)) {
    Error(toString(std::move(Failure)));
    return false;
  }
  auto &F = *unwrap<Function>(Fn);
  H->Functions.invalidate(F, PreservedAnalyses::none());
  Passes.run(F, H->Functions);
  H->Functions.invalidate(F, PreservedAnalyses::none());
  if (H->Modules)
    H->Functions.clear(F, F.getName());
  return true;
}

bool tailor_run_module_passes(RawHost *H, LLVMModuleRef Mod, Str Pipeline, Sink Error) {
  ModulePassManager Passes;
  if (auto Failure = H->Modules ? H->Builder.parsePassPipeline(Passes, Pipeline)
                                : createStringError("only a module pass can run these")) {
    Error(toString(std::move(Failure)));
    return false;
  }
  H->Modules->invalidate(*unwrap(Mod), PreservedAnalyses::none());
  Passes.run(*unwrap(Mod), *H->Modules);
  H->Modules->invalidate(*unwrap(Mod), PreservedAnalyses::none());
  return true;
}

Vectorizers tailor_vectorizers(RawHost *H) {
  const PipelineTuningOptions &Tuning = tuningOf(H->Builder);
  return {Tuning.LoopVectorization, Tuning.LoopInterleaving, Tuning.SLPVectorization};
}

bool tailor_counts_in_ir(RawHost *H) {
  TargetMachine *Machine = machineOf(H->Builder);
  auto Action =
      Machine && Machine->getPGOOption() ? Machine->getPGOOption()->Action : PGOOptions::NoAction;
  return Action == PGOOptions::IRInstr || Action == PGOOptions::IRUse;
}

void tailor_default_target(RawHost *H, Sink CpuThenFeatures) {
  TargetMachine *Machine = machineOf(H->Builder);
  CpuThenFeatures(Machine ? Machine->getTargetCPU() : "");
  CpuThenFeatures(Machine ? Machine->getTargetFeatureString() : "");
}

} // namespace tailor
