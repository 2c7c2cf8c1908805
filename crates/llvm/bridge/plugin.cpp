// Puts the Rust passes into LLVM's pipelines. The Rust half is src/plugin.rs.
#include "host.h"
#include "text.h"

using namespace llvm;
using namespace tailor;

namespace {

enum class Hook : uint8_t { Start, AfterInlining, Peephole, Early, VectorizerStart, Last, Named };
enum class Phase : uint8_t { Plain, BeforeThinLink, ThinLink, BeforeFullLink, FullLink };

struct Invocation {
  Hook At;
  Phase Lto;
  uint8_t Speed;
  uint8_t Size;
};

} // namespace

extern "C" {
bool tailor_plugin_has_pass(Str Name, bool OnFunctions);
bool tailor_plugin_has_hook(Hook At);
bool tailor_plugin_run(Invocation, Str Name, Host *, LLVMModuleRef, LLVMValueRef Function);
}

namespace {

Phase convert(ThinOrFullLTOPhase Lto) {
  switch (Lto) {
  case ThinOrFullLTOPhase::None:
    return Phase::Plain;
  case ThinOrFullLTOPhase::ThinLTOPreLink:
    return Phase::BeforeThinLink;
  case ThinOrFullLTOPhase::ThinLTOPostLink:
    return Phase::ThinLink;
  case ThinOrFullLTOPhase::FullLTOPreLink:
    return Phase::BeforeFullLink;
  case ThinOrFullLTOPhase::FullLTOPostLink:
    return Phase::FullLink;
  }
  llvm_unreachable("every phase is listed");
}

Invocation invocation(Hook At, OptimizationLevel Level,
                      ThinOrFullLTOPhase Lto = ThinOrFullLTOPhase::None) {
  return {At, convert(Lto), uint8_t(Level.getSpeedupLevel()), uint8_t(Level.getSizeLevel())};
}

struct TailorModulePass : PassInfoMixin<TailorModulePass> {
  PassBuilder *Builder;
  Invocation How;
  std::string Name;

  TailorModulePass(PassBuilder &Builder, Invocation How, StringRef Name = "")
      : Builder(&Builder), How(How), Name(Name) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Modules) {
    auto &Functions = Modules.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    // Rust changes and deletes functions freely, so no result may be cached across it.
    Functions.clear();
    Host H{*Builder, Functions, &Modules};
    tailor_plugin_run(How, str(Name), &H, wrap(&M), nullptr);
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

struct TailorFunctionPass : PassInfoMixin<TailorFunctionPass> {
  PassBuilder *Builder;
  Invocation How;
  std::string Name;

  TailorFunctionPass(PassBuilder &Builder, Invocation How, StringRef Name = "")
      : Builder(&Builder), How(How), Name(Name) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Functions) {
    Host H{*Builder, Functions, nullptr};
    bool Changed = tailor_plugin_run(How, str(Name), &H, wrap(F.getParent()), wrap(&F));
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

} // namespace

extern "C" void tailor_register_callbacks(PassBuilder &Builder) {
  auto InModule = [&Builder](Hook At) {
    return [&Builder, At](ModulePassManager &Passes, OptimizationLevel Level, auto... Lto) {
      Passes.addPass(TailorModulePass(Builder, invocation(At, Level, Lto...)));
    };
  };
  auto InFunction = [&Builder](Hook At) {
    return [&Builder, At](FunctionPassManager &Passes, OptimizationLevel Level) {
      if (tailor_plugin_has_hook(At))
        Passes.addPass(TailorFunctionPass(Builder, invocation(At, Level)));
    };
  };
  Builder.registerPipelineStartEPCallback(InModule(Hook::Start));
  // Bitcode from a compiler that loads no plugin meets its first pass of ours at the link.
  Builder.registerPipelineEarlySimplificationEPCallback(
      [AtStart = InModule(Hook::Start)](ModulePassManager &Passes, OptimizationLevel Level,
                                        ThinOrFullLTOPhase Lto) {
        if (Lto == ThinOrFullLTOPhase::ThinLTOPostLink)
          AtStart(Passes, Level, Lto);
      });
  Builder.registerCGSCCOptimizerLateEPCallback(
      [&Builder](CGSCCPassManager &Passes, OptimizationLevel Level) {
        if (tailor_plugin_has_hook(Hook::AfterInlining))
          Passes.addPass(createCGSCCToFunctionPassAdaptor(
              TailorFunctionPass(Builder, invocation(Hook::AfterInlining, Level))));
      });
  Builder.registerPeepholeEPCallback(InFunction(Hook::Peephole));
  Builder.registerOptimizerEarlyEPCallback(InModule(Hook::Early));
  Builder.registerVectorizerStartEPCallback(InFunction(Hook::VectorizerStart));
  Builder.registerOptimizerLastEPCallback(InModule(Hook::Last));
  Builder.registerPipelineParsingCallback([&Builder](StringRef Name, ModulePassManager &Passes,
                                                     ArrayRef<PassBuilder::PipelineElement> Inner) {
    if (!Inner.empty() || !tailor_plugin_has_pass(str(Name), false))
      return false;
    auto How = invocation(Hook::Named, OptimizationLevel::O2);
    Passes.addPass(TailorModulePass(Builder, How, Name));
    return true;
  });
  Builder.registerPipelineParsingCallback([&Builder](StringRef Name, FunctionPassManager &Passes,
                                                     ArrayRef<PassBuilder::PipelineElement> Inner) {
    if (!Inner.empty() || !tailor_plugin_has_pass(str(Name), true))
      return false;
    auto How = invocation(Hook::Named, OptimizationLevel::O2);
    Passes.addPass(TailorFunctionPass(Builder, How, Name));
    return true;
  });
}

extern "C" bool tailor_run_function_passes(Host *H, LLVMValueRef Fn, Str Pipeline, Sink Error) {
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

extern "C" bool tailor_run_module_passes(Host *H, LLVMModuleRef Mod, Str Pipeline, Sink Error) {
  if (!H->Modules) {
    Error("a function pass cannot run module passes");
    return false;
  }
  ModulePassManager Passes;
  if (auto Failure = H->Builder.parsePassPipeline(Passes, Pipeline)) {
    Error(toString(std::move(Failure)));
    return false;
  }
  // The function analysis manager outlives its proxy, which is all that this invalidates of it.
  H->Modules->invalidate(*unwrap(Mod), PreservedAnalyses::none());
  Passes.run(*unwrap(Mod), *H->Modules);
  H->Functions.clear();
  return true;
}
