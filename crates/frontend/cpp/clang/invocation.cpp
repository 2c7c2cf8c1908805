#include "clang/invocation.h"

using namespace clang;

std::string tailor::repeat(const CompilerInvocation &Original, frontend::ActionKind Action) {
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
