// Gives -fclone-reparse what it needs of clang. The Rust half is src/reparse.
#include "hooks.h"
#include "reparse/boundary.h"
#include "reparse/survey.h"
#include "clang/invocation.h"

#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using namespace tailor;

namespace {

bool makesCode(const CompilerInvocation &Options) {
  using namespace frontend;
  return llvm::is_contained({EmitObj, EmitAssembly, EmitBC, EmitLLVM},
                            Options.getFrontendOpts().ProgramAction);
}

Words words(ArrayRef<Word> All) { return {All.data(), All.size()}; }

class Consumer : public ASTConsumer {
  RawFile &File;
  CompilerInstance &Compiler;
  Role Part;
  const Surveyor &Survey;
  // Taken before any pragma has changed an option.
  CompilerInvocation Original;

public:
  Consumer(RawFile &File, Role Part, const Surveyor &Survey)
      : File(File), Compiler(*File.Compiler), Part(Part), Survey(Survey),
        Original(Compiler.getInvocation()) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    bool IsPrecompiled = skipsHeaders(Compiler);
    bool MayDiffer =
        Part == Role::Level || (Part == Role::Reparse && (IsPrecompiled || !Survey.Tests.empty()));
    std::string Input = MayDiffer ? readFromSource(Original, Compiler) : "";
    tailor_reparse(Part,
                   {&File, words(Survey.Tests), words(Survey.Files),
                    str(MayDiffer ? describeBoundary(Context) : ""),
                    str(IsPrecompiled ? repeat(Original, frontend::RunPreprocessorOnly) : ""),
                    str(MayDiffer && makesCode(Original) ? repeat(Original, frontend::EmitBC) : ""),
                    str(Input)});
  }
};

/// The run that only preprocesses the source of a precompiled header has no consumer.
struct Preprocessed : PPCallbacks {
  RawFile &File;
  const Surveyor &Survey;

  Preprocessed(RawFile &File, const Surveyor &Survey) : File(File), Survey(Survey) {}

  void EndOfMainFile() override {
    if (!File.Compiler)
      tailor_reparse(Role::Level,
                     {&File, words(Survey.Tests), words(Survey.Files), {}, {}, {}, {}});
  }
};

struct Reparse : FileHook {
  Surveyor *Survey = nullptr;

  explicit Reparse(RawFile &File) : FileHook(File) {
    if (tailor_reparse_role(false) == Role::Level)
      File.PP.addPPCallbacks(std::make_unique<Preprocessed>(File, survey()));
  }

  Surveyor &survey() {
    if (!Survey)
      File.PP.addPPCallbacks(std::unique_ptr<PPCallbacks>(Survey = new Surveyor(File)));
    return *Survey;
  }

  void predefine(SourceLocation At) override { tailor_reparse_define(&File, wrap(At)); }

  void watch(Token &Seen) override { watchDirective(Seen); }

  void watchDirective(const Token &Seen) override {
    if (Survey)
      Survey->see(Seen);
  }

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    using namespace frontend;
    ActionKind Action = Compiler.getFrontendOpts().ProgramAction;
    bool IsForHeaders = Action == GeneratePCH ||
                        Compiler.getLangOpts().getCompilingModule() == LangOptions::CMK_ModuleMap;
    if (!IsForHeaders && !makesCode(Compiler.getInvocation()) &&
        !llvm::is_contained(
            {GenerateModuleInterface, GenerateReducedModuleInterface, GenerateHeaderUnit}, Action))
      return nullptr;
    Role Part = tailor_reparse_role(
        Compiler.getCodeGenOpts().OptimizationRemarkMissed.patternMatches("tailor"));
    // Each file that uses the headers parses them again, but advice can only be given here.
    if (Part == Role::None || (IsForHeaders && Part != Role::Advise && Part != Role::Note))
      return nullptr;
    return std::make_unique<Consumer>(File, Part, survey());
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookReparse(RawFile &File) {
  return std::make_unique<Reparse>(File);
}
