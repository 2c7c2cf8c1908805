// Errors, warnings and remarks, shown by whichever tool runs the pass.
#include "bridge.h"

#include "llvm/IR/LLVMRemarkStreamer.h"

using namespace llvm;

namespace tailor {

namespace {

// Remarks keep the pointer to their pass name.
constexpr const char *PassName = "tailor";

/// Stands before the tool's own handler, and passes all else on to it.
struct Redirector : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> Next;
  std::string Key;

  Redirector(std::unique_ptr<DiagnosticHandler> Tools, StringRef Key)
      : Next(std::move(Tools)), Key(Key) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    auto *Failure = dyn_cast<DiagnosticInfoOptimizationFailure>(&Info);
    Next->HasErrors |= HasErrors;
    if (!Failure || !Failure->getFunction().hasFnAttribute(Key))
      return Next->handleDiagnostics(Info);
    const Function &In = Failure->getFunction();
    const Function *For = In.getParent()->getFunction(In.getFnAttribute(Key).getValueAsString());
    if (!For || For->empty())
      return true;
    DiagnosticInfoOptimizationFailure Moved(Failure->getPassName().data(), Failure->getRemarkName(),
                                            Failure->getLocation(), &For->front());
    return Next->handleDiagnostics(Moved << Failure->getMsg());
  }

  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Next->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Next->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Next->isPassedOptRemarkEnabled(Pass);
  }
  bool isAnyRemarkEnabled() const override { return Next->isAnyRemarkEnabled(); }
};

/// Holds the tool's own handler while nothing is to be shown.
struct Muffler : DiagnosticHandler {
  std::unique_ptr<DiagnosticHandler> Own;
  bool HadRemarkFile;

  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  bool isAnalysisRemarkEnabled(StringRef) const override { return false; }
  bool isMissedOptRemarkEnabled(StringRef) const override { return false; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return false; }
  bool isAnyRemarkEnabled() const override { return false; }
};

} // namespace

void tailor_mute(LLVMContextRef Context) {
  LLVMContext &All = *unwrap(Context);
  auto Quiet = std::make_unique<Muffler>();
  Quiet->Own = All.getDiagnosticHandler();
  Quiet->HadRemarkFile = All.getLLVMRemarkStreamer();
  All.setLLVMRemarkStreamer(nullptr);
  All.setDiagnosticHandler(std::move(Quiet));
}

void tailor_unmute(LLVMContextRef Context) {
  LLVMContext &All = *unwrap(Context);
  auto Handler = All.getDiagnosticHandler();
  auto &Quiet = static_cast<Muffler &>(*Handler);
  if (Quiet.HadRemarkFile)
    All.setLLVMRemarkStreamer(std::make_unique<LLVMRemarkStreamer>(*All.getMainRemarkStreamer()));
  // Linkers rely on the filters, and clang applies the same ones itself.
  All.setDiagnosticHandler(std::move(Quiet.Own), /*RespectFilters=*/true);
}

void tailor_redirect_loop_warnings(LLVMContextRef Context, Str Attribute) {
  LLVMContext &All = *unwrap(Context);
  All.setDiagnosticHandler(std::make_unique<Redirector>(All.getDiagnosticHandler(), Attribute));
}

void tailor_diagnose(LLVMValueRef Place, Severity Kind, Str Message) {
  auto *I = dyn_cast<Instruction>(unwrap(Place));
  Function &F = I ? *I->getFunction() : *unwrap<Function>(Place);
  DiagnosticLocation Location = I && I->getDebugLoc() ? DiagnosticLocation(I->getDebugLoc())
                                                      : DiagnosticLocation(F.getSubprogram());
  auto &Context = F.getContext();
  if (Kind == Severity::Error || Kind == Severity::Warning) {
    auto Level = Kind == Severity::Error ? DS_Error : DS_Warning;
    // Without a line, clang finds the place by the symbol, and it knows no clone's.
    Function *Source = F.getParent()->getFunction(F.getName().split('.').first);
    Context.diagnose(
        DiagnosticInfoUnsupported(Source ? *Source : F, Message.ref(), Location, Level));
  } else if (F.empty() || !tailor_wants_remarks(wrap(&Context), Kind)) {
    return;
  } else if (Kind == Severity::Passed) {
    Context.diagnose(OptimizationRemark(PassName, "Passed", Location, &F.front()) << Message.ref());
  } else {
    Context.diagnose(OptimizationRemarkMissed(PassName, "Missed", Location, &F.front())
                     << Message.ref());
  }
}

void tailor_module_error(LLVMContextRef Context, Str Message) {
  unwrap(Context)->emitError(Message.ref());
}

bool tailor_wants_remarks(LLVMContextRef Context, Severity Kind) {
  auto *Handler = unwrap(Context)->getDiagHandlerPtr();
  return unwrap(Context)->getLLVMRemarkStreamer() ||
         (Kind == Severity::Passed ? Handler->isPassedOptRemarkEnabled(PassName)
                                   : Handler->isMissedOptRemarkEnabled(PassName));
}

} // namespace tailor
