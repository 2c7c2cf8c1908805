#include "clang/invocation.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace {

bool buildsModules(const CompilerInvocation &Options) {
  const LangOptions &Language = Options.getLangOpts();
  return Language.Modules && Language.ImplicitModules && !Language.ObjC &&
         !Options.getHeaderSearchOpts().ModuleCachePath.empty();
}

} // namespace

bool tailor::skipsHeaders(const CompilerInvocation &Options) {
  return !Options.getPreprocessorOpts().ImplicitPCHInclude.empty() || buildsModules(Options);
}

std::string tailor::readFromSource(CompilerInvocation &Options, CompilerInstance &Compiler) {
  if (buildsModules(Options)) {
    Options.getLangOpts().Modules = Options.getLangOpts().CPlusPlusModules;
    Options.getHeaderSearchOpts().ImplicitModuleMaps = false;
    Options.getFrontendOpts().ModuleMapFiles.clear();
  }
  PreprocessorOptions &Preprocessing = Options.getPreprocessorOpts();
  if (!Preprocessing.ImplicitPCHInclude.empty() && Compiler.getASTReader()) {
    std::string Header = Compiler.getASTReader()->getOriginalSourceFile().str();
    auto IsSame = [&](StringRef Other) { return llvm::sys::fs::equivalent(Header, Other); };
    if (llvm::none_of(Preprocessing.Includes, IsSame))
      Preprocessing.Includes.insert(Preprocessing.Includes.begin(), Header);
    Preprocessing.ImplicitPCHInclude.clear();
  }
  FrontendInputFile &Input = Options.getFrontendOpts().Inputs.front();
  if (!Input.isFile() ||
      (Input.getFile() != "-" && llvm::sys::fs::is_regular_file(Input.getFile())))
    return "";
  const SourceManager &Sources = Compiler.getSourceManager();
  std::string Text = Sources.getBufferData(Sources.getMainFileID()).str();
  if (Input.getFile() == "-")
    return Text;
  std::string Name = Input.getFile().str();
  if (StringRef Folder = llvm::sys::path::parent_path(Name); !Folder.empty())
    Options.getHeaderSearchOpts().AddPath(Folder, frontend::Quoted, false, true);
  Input = FrontendInputFile("-", Input.getKind());
  return "#line 1 \"" + Lexer::Stringify(Name) + "\"\n" + Text;
}

std::string tailor::repeat(const CompilerInvocation &Original, frontend::ActionKind Action) {
  CompilerInvocation Copy(Original);
  Copy.getFrontendOpts().ProgramAction = Action;
  Copy.getFrontendOpts().OutputFile = "/dev/null";
  Copy.getFrontendOpts().TimeTracePath.clear();
  Copy.getFrontendOpts().ModuleOutputPath.clear();
  Copy.getFrontendOpts().GenReducedBMI = false;
  Copy.getDependencyOutputOpts() = DependencyOutputOptions();
  Copy.getDiagnosticOpts().IgnoreWarnings = true;
  Copy.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  Copy.getCodeGenOpts().CoverageNotesFile.clear();
  Copy.getCodeGenOpts().CoverageDataFile.clear();
  Copy.getCodeGenOpts().StackUsageOutput.clear();
  Copy.getCodeGenOpts().OptRecordFile.clear();
  Copy.getCodeGenOpts().SplitDwarfOutput.clear();
  Copy.getCodeGenOpts().ThinLinkBitcodeFile.clear();
  return llvm::join(Copy.getCC1CommandLine(), StringRef("\0", 1));
}
