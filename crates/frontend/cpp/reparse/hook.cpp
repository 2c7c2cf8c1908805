// Gives -fclone-reparse what it needs of clang. The Rust half is src/reparse.
#include "hooks.h"
#include "reparse/boundary.h"
#include "clang/invocation.h"

using namespace clang;
using namespace tailor;

namespace {

class Consumer : public ASTConsumer {
  RawFile &File;
  CompilerInstance &Compiler;
  Role Part;
  // Taken before any pragma has changed an option.
  CompilerInvocation Original;

public:
  Consumer(RawFile &File, Role Part)
      : File(File), Compiler(*File.Compiler), Part(Part), Original(Compiler.getInvocation()) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    const TargetOptions &Target = Compiler.getTargetOpts();
    SourceManager &Sources = Compiler.getSourceManager();
    const FrontendInputFile &Input = Original.getFrontendOpts().Inputs.front();
    tailor_reparse(Part, {&File, str(Target.CPU), str(llvm::join(Target.FeaturesAsWritten, ",")),
                          str(repeat(Original, frontend::PrintPreprocessedInput)),
                          str(repeat(Original, frontend::EmitBC)),
                          str(Input.isFile() && Input.getFile() == "-"
                                  ? Sources.getBufferData(Sources.getMainFileID())
                                  : ""),
                          str(Part == Role::Advise ? "" : describeBoundary(Context))});
  }
};

struct Reparse : FileHook {
  using FileHook::FileHook;

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    using namespace frontend;
    if (!llvm::is_contained({EmitObj, EmitAssembly, EmitBC, EmitLLVM},
                            Compiler.getFrontendOpts().ProgramAction))
      return nullptr;
    Role Part = tailor_reparse_role(
        Compiler.getCodeGenOpts().OptimizationRemarkMissed.patternMatches("tailor"));
    return Part == Role::None ? nullptr : std::make_unique<Consumer>(File, Part);
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookReparse(RawFile &File) {
  return std::make_unique<Reparse>(File);
}
