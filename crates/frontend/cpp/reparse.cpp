// Gives -fclone-reparse what it needs of clang. The Rust half is src/reparse.
#include "boundary.h"
#include "plugin.h"

#include "clang/Frontend/Utils.h"

using namespace clang;
using namespace tailor;

namespace {

enum class Role : uint8_t { None, Advise, Reparse, Level };
enum class Severity : uint8_t { Error, Remark };

/// The lists in this are joined by zero bytes.
struct Request {
  Str Triple, Cpu, Features, Preprocess, Compile, StandardInput, Boundary;
  void *Compiler;
  void (*Report)(void *Compiler, Severity, uint32_t Place, Str Message);
  void (*Depend)(void *Compiler, Str File, bool IsSystem);
};

} // namespace

extern "C" {
Role tailor_reparse_role(bool WantsAdvice);
void tailor_reparse(Role, const Request &);
}

namespace {

/// The arguments for clang -cc1 that repeat this compile with another action, and print the result.
std::string repeat(const CompilerInvocation &Original, frontend::ActionKind Action) {
  CompilerInvocation Copy(Original);
  Copy.getFrontendOpts().ProgramAction = Action;
  Copy.getFrontendOpts().OutputFile = "-";
  Copy.getFrontendOpts().TimeTracePath.clear();
  Copy.getDependencyOutputOpts() = DependencyOutputOptions();
  Copy.getDiagnosticOpts().IgnoreWarnings = true;
  Copy.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  Copy.getPreprocessorOutputOpts().ShowCPP = Action == frontend::PrintPreprocessedInput;
  Copy.getCodeGenOpts().DisableLLVMPasses = true;
  Copy.getCodeGenOpts().OptRecordFile.clear();
  Copy.getCodeGenOpts().SplitDwarfOutput.clear();
  Copy.getCodeGenOpts().ThinLinkBitcodeFile.clear();
  return llvm::join(Copy.getCC1CommandLine(), StringRef("\0", 1));
}

void reportTo(void *Context, Severity Kind, uint32_t Place, Str Message) {
  auto &Compiler = *static_cast<CompilerInstance *>(Context);
  SourceManager &Sources = Compiler.getSourceManager();
  report(Compiler.getDiagnostics(),
         Place ? SourceLocation::getFromRawEncoding(Place)
               : Sources.getLocForStartOfFile(Sources.getMainFileID()),
         Kind == Severity::Error ? DiagnosticsEngine::Error : DiagnosticsEngine::Remark, Message);
}

void depend(void *Context, Str File, bool IsSystem) {
  for (auto &Collector : static_cast<CompilerInstance *>(Context)->getDependencyCollectors())
    Collector->maybeAddDependency(llvm::sys::path::remove_leading_dotslash(File),
                                  /*FromModule=*/false, IsSystem,
                                  /*IsModuleFile=*/false, /*IsMissing=*/false);
}

class Consumer : public ASTConsumer {
  CompilerInstance &Compiler;
  Role Part;
  // Taken before any pragma has changed an option.
  CompilerInvocation Original;

public:
  Consumer(CompilerInstance &Compiler, Role Part)
      : Compiler(Compiler), Part(Part), Original(Compiler.getInvocation()) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    const TargetOptions &Target = Compiler.getTargetOpts();
    SourceManager &Sources = Compiler.getSourceManager();
    const FrontendInputFile &Input = Original.getFrontendOpts().Inputs.front();
    tailor_reparse(Part, {str(Target.Triple), str(Target.CPU),
                          str(llvm::join(Target.FeaturesAsWritten, ",")),
                          str(repeat(Original, frontend::PrintPreprocessedInput)),
                          str(repeat(Original, frontend::EmitBC)),
                          str(Input.isFile() && Input.getFile() == "-"
                                  ? Sources.getBufferData(Sources.getMainFileID())
                                  : ""),
                          str(Part == Role::Advise ? "" : describeBoundary(Context)), &Compiler,
                          reportTo, depend});
  }
};

struct Reparse : Extension {
  explicit Reparse(Preprocessor &) {}

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    using namespace frontend;
    if (!llvm::is_contained({EmitObj, EmitAssembly, EmitBC, EmitLLVM},
                            Compiler.getFrontendOpts().ProgramAction))
      return nullptr;
    Role Part = tailor_reparse_role(
        Compiler.getCodeGenOpts().OptimizationRemarkMissed.patternMatches("tailor"));
    return Part == Role::None ? nullptr : std::make_unique<Consumer>(Compiler, Part);
  }
};

Register<Reparse> Registered;

} // namespace
