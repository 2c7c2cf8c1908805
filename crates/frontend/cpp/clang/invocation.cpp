#include "clang/invocation.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace {

/// The files of clang's own modules that have been loaded. They stand for headers.
SmallVector<StringRef> headerModules(CompilerInstance &Compiler) {
  SmallVector<StringRef> Files;
  if (Compiler.getASTReader() && !Compiler.getLangOpts().ObjC)
    for (serialization::ModuleFile &Loaded : Compiler.getASTReader()->getModuleManager())
      if (Loaded.isModule() && !Loaded.StandardCXXModule)
        Files.push_back(Loaded.FileName);
  return Files;
}

bool namesFile(ArrayRef<std::string> Paths, StringRef File) {
  return llvm::any_of(Paths, [&](StringRef Path) { return llvm::sys::fs::equivalent(Path, File); });
}

} // namespace

bool tailor::skipsHeaders(CompilerInstance &Compiler) {
  return !Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty() ||
         !headerModules(Compiler).empty();
}

std::string tailor::readFromSource(CompilerInvocation &Options, CompilerInstance &Compiler) {
  for (StringRef File : headerModules(Compiler)) {
    Options.getLangOpts().Modules = Options.getLangOpts().CPlusPlusModules;
    Options.getHeaderSearchOpts().ImplicitModuleMaps = false;
    Options.getFrontendOpts().ModuleMapFiles.clear();
    llvm::erase_if(Options.getFrontendOpts().ModuleFiles,
                   [&](const std::string &Path) { return namesFile(Path, File); });
  }
  PreprocessorOptions &Preprocessing = Options.getPreprocessorOpts();
  if (!Preprocessing.ImplicitPCHInclude.empty() && Compiler.getASTReader()) {
    // Each precompiled header comes before the one that it was built on.
    for (serialization::ModuleFile &Loaded : Compiler.getASTReader()->getModuleManager())
      if (!Loaded.isModule() && !namesFile(Preprocessing.Includes, Loaded.OriginalSourceFileName))
        Preprocessing.Includes.insert(Preprocessing.Includes.begin(),
                                      Loaded.OriginalSourceFileName);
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
