// One file that clang preprocesses or parses. The Rust half is src/clang/file.rs.
#include "clang/file.h"

#include "clang/Basic/DiagnosticFrontend.h"

using namespace clang;
using namespace tailor;

void RawFile::report(SourceLocation At, Complaint Kind, StringRef Message) {
  DiagnosticsEngine &Diagnostics = PP.getDiagnostics();
  auto Plain = [&](DiagnosticsEngine::Level Level) {
    return Diagnostics.getCustomDiagID(Level, "%0");
  };
  auto UnderFlag = [&](StringRef Group) {
    return Diagnostics.getDiagnosticIDs()->getCustomDiagID(
        {diag::Severity::Warning, "%0", DiagnosticIDs::CLASS_WARNING, /*ShowInSystemHeader=*/false,
         /*ShowInSystemMacro=*/true, DiagnosticIDs::getGroupForWarningOption(Group)});
  };
  auto Identify = [&] {
    switch (Kind) {
    case Complaint::Error:
      return Plain(DiagnosticsEngine::Error);
    case Complaint::Warning:
      return Plain(DiagnosticsEngine::Warning);
    case Complaint::Remark:
      return Plain(DiagnosticsEngine::Remark);
    case Complaint::IgnoredAttribute:
      return UnderFlag("ignored-attributes");
    case Complaint::IgnoredPragma:
      return UnderFlag("ignored-pragmas");
    case Complaint::Abi:
      return UnderFlag("psabi");
    }
    llvm_unreachable("every kind is listed");
  };
  Diagnostics.Report(At, Identify()) << Message;
}

void RawFile::allowCallsAcrossTargets() {
  // An LLVM that is built with assertions lets no error be turned off.
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS
  PP.getDiagnostics().setSeverity(diag::err_avx_calling_convention, diag::Severity::Ignored, {});
#endif
}

namespace tailor {

Str tailor_file_triple(FileRef File) { return str(File->PP.getTargetInfo().getTriple().str()); }

bool tailor_file_is_parsed(FileRef File) { return File->Compiler; }

void tailor_file_note_options(FileRef File) { File->UsesOptions = true; }

CommandLine tailor_file_command_line(FileRef File) {
  const CodeGenOptions &CodeGen = File->Compiler->getCodeGenOpts();
  const LangOptions &Language = File->Compiler->getLangOpts();
  FPOptions Float(Language);
  CommandLine Flags;
  Flags.Optimizes = CodeGen.OptimizationLevel > 0;
  Flags.Offloads = File->Compiler->getAuxTarget();
  Flags.WrapsIntegers = Language.isSignedOverflowDefined();
  Flags.WrapsPointers = Language.PointerOverflowDefined;
  Flags.TrapsOverflow = Language.getSignedOverflowBehavior() == LangOptions::SOB_Trapping;
  Flags.AssumesAliasing = !CodeGen.RelaxedAliasing;
  Flags.Inlines = CodeGen.getInlining() == CodeGenOptions::NormalInlining;
  Flags.SetsErrno = Language.MathErrno;
  Flags.ContractsStatements = Float.allowFPContractWithinStatement();
  Flags.RoundsDynamically = Language.RoundingMath;
  Flags.KeepsExceptions = Float.getExceptionMode() != LangOptions::FPE_Ignore;
  Flags.LimitsComplexRange = Language.getComplexRange() == LangOptions::CX_Basic;
  return Flags;
}

void tailor_file_report(FileRef File, PlaceRef At, Complaint Kind, Str Message) {
  File->report(unwrap(At), Kind, Message);
}

bool tailor_file_knows(FileRef File, TargetName Kind, Str Name) {
  const TargetInfo &Info = File->PP.getTargetInfo();
  return Kind == TargetName::Feature ? Info.isValidFeatureName(Name)
         : Kind == TargetName::Cpu   ? Info.isValidCPUName(Name)
                                     : Info.isValidTuneCPUName(Name);
}

bool tailor_file_accepts_target(FileRef File, PlaceRef At, Str List) {
  return !File->Compiler || !File->Compiler->hasSema() ||
         !File->Compiler->getSema().checkTargetAttr(unwrap(At), List);
}

PlaceRef tailor_file_start(FileRef File) {
  const SourceManager &Sources = File->PP.getSourceManager();
  return wrap(Sources.getLocForStartOfFile(Sources.getMainFileID()));
}

bool tailor_file_is_system(FileRef File, PlaceRef At) {
  return File->PP.getSourceManager().isInSystemHeader(unwrap(At));
}

bool tailor_file_precedes(FileRef File, PlaceRef First, PlaceRef Second) {
  return File->PP.getSourceManager().isBeforeInTranslationUnit(unwrap(First), unwrap(Second));
}

Position tailor_file_locate(FileRef File, PlaceRef At) {
  const SourceManager &Sources = File->PP.getSourceManager();
  PresumedLoc Where = Sources.getPresumedLoc(Sources.getExpansionLoc(unwrap(At)));
  if (Where.isInvalid())
    return {};
  return {str(Where.getFilename()), Where.getLine(), Where.getColumn(),
          wrap(Where.getIncludeLoc())};
}

void tailor_file_depend(FileRef File, Str Path, bool IsSystem) {
  for (auto &Collector : File->Compiler->getDependencyCollectors())
    Collector->maybeAddDependency(llvm::sys::path::remove_leading_dotslash(Path),
                                  /*FromModule=*/false, IsSystem,
                                  /*IsModuleFile=*/false, /*IsMissing=*/false);
}

} // namespace tailor
