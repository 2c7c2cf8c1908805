// The boundary of a pass plugin. Each of its passes is a pass of LLVM's, under its own name.
#include "pass/host.h"

#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace tailor;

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

/// LLVM's usual wrapper takes a pass's name from its class.
template <typename IR> class Step : public detail::PassConcept<IR, AnalysisManager<IR>> {
  PassBuilder &Builder;
  Invocation How;
  std::string Element;

  bool runOn(Module &M, ModuleAnalysisManager &Modules) {
    auto &Functions = Modules.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    // Rust changes and deletes functions freely, so no result may be cached across it.
    Functions.clear();
    RawHost Host{Builder, Functions, &Modules};
    return tailor_plugin_run(How, str(Element), &Host, wrap(&M), nullptr);
  }

  bool runOn(Function &F, FunctionAnalysisManager &Functions) {
    RawHost Host{Builder, Functions, nullptr};
    return tailor_plugin_run(How, str(Element), &Host, wrap(F.getParent()), wrap(&F));
  }

public:
  Step(PassBuilder &Builder, Invocation How, StringRef Element)
      : Builder(Builder), How(How), Element(Element) {}

  PreservedAnalyses run(IR &Code, AnalysisManager<IR> &Analyses) override {
    return runOn(Code, Analyses) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) override {
    Out << Element;
  }

  StringRef name() const override { return StringRef(Element).split('<').first; }

  bool isRequired() const override { return true; }
};

template <typename IR>
void addStep(PassManager<IR> &Passes, PassBuilder &Builder, Invocation How, StringRef Element) {
  struct Holder : PassManager<IR> {
    explicit Holder(Step<IR> *Only) { this->Passes.emplace_back(Only); }
  };
  // One manager that is added to another hands over its passes.
  Passes.addPass(PassManager<IR>(Holder(new Step<IR>(Builder, How, Element))));
}

std::vector<std::string> passesAt(Hook At) {
  std::vector<std::string> Names;
  tailor_plugin_passes_at(At, into(Names));
  return Names;
}

template <typename IR> void parseByName(PassBuilder &Builder, Unit Kind) {
  Builder.registerPipelineParsingCallback(
      [&Builder, Kind](StringRef Element, PassManager<IR> &Passes,
                       ArrayRef<PassBuilder::PipelineElement> Inner) {
        if (!Inner.empty() || !tailor_plugin_has_pass(str(Element), Kind))
          return false;
        addStep(Passes, Builder, invocation(Hook::Named, OptimizationLevel::O2), Element);
        return true;
      });
}

} // namespace

bool tailor::tailor_has_function_sections(TargetMachine *Machine) {
  return Machine->getFunctionSections();
}

bool tailor::tailor_has_block_sections(TargetMachine *Machine) {
  return Machine->getBBSectionsType() != BasicBlockSection::None ||
         Machine->Options.EnableMachineFunctionSplitter;
}

void tailor::tailor_initialize_assembly_parsers() { InitializeAllAsmParsers(); }

void tailor::tailor_register_callbacks(PassBuilder *Host) {
  PassBuilder &Builder = *Host;
  auto Stage = [&Builder](Hook At) {
    return [&Builder, At](auto &Passes, OptimizationLevel Level, auto... Lto) {
      for (const std::string &Name : passesAt(At))
        addStep(Passes, Builder, invocation(At, Level, Lto...), Name);
    };
  };
  Builder.registerPipelineStartEPCallback(Stage(Hook::Start));
  // Bitcode from a compiler that loads no plugin meets its first pass of ours at the link.
  Builder.registerPipelineEarlySimplificationEPCallback(
      [Stage](ModulePassManager &Passes, OptimizationLevel Level, ThinOrFullLTOPhase Lto) {
        if (Lto == ThinOrFullLTOPhase::ThinLTOPostLink)
          Stage(Hook::Start)(Passes, Level, Lto);
      });
  Builder.registerCGSCCOptimizerLateEPCallback(
      [Stage](CGSCCPassManager &Passes, OptimizationLevel Level) {
        FunctionPassManager OnEach;
        Stage(Hook::AfterInlining)(OnEach, Level);
        Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(OnEach)));
      });
  Builder.registerPeepholeEPCallback(Stage(Hook::Peephole));
  Builder.registerOptimizerEarlyEPCallback(Stage(Hook::Early));
  Builder.registerVectorizerStartEPCallback(Stage(Hook::VectorizerStart));
  Builder.registerOptimizerLastEPCallback(Stage(Hook::Last));
  parseByName<Module>(Builder, Unit::Module);
  parseByName<Function>(Builder, Unit::Function);

  // By this table, -print-after and its kin find a pass.
  if (auto *Instruments = Builder.getPassInstrumentationCallbacks())
    Instruments->registerClassToPassNameCallback([Instruments] {
      // The table keeps no copy of its keys.
      static const std::vector<std::string> Names = passesAt(Hook::Named);
      for (const std::string &Name : Names)
        Instruments->addClassToPassName(Name, Name);
    });
}
