// One file that clang preprocesses or parses. The Rust half is src/clang/file.rs.
#include "clang/file.h"
#include "clang/private_members.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticParse.h"

using namespace clang;
using namespace tailor;

void RawFile::report(SourceLocation At, Complaint Kind, StringRef Message) {
  DiagnosticsEngine &Diagnostics = PP.getDiagnostics();
  // No flag changes the level of these. The engine must not learn of their IDs unless the compile
  // fails: it would save them in a module, and crash when it reads them again.
  auto Plain = [&](DiagnosticsEngine::Level Level, const Twine &Text) {
    unsigned ID = Diagnostics.getCustomDiagID(Level, "%0");
    if (Level == DiagnosticsEngine::Error)
      Diagnostics.Report(At, ID) << Text.str();
    else if (!Diagnostics.getSuppressAllDiagnostics() && !Diagnostics.hasFatalErrorOccurred() &&
             (Level != DiagnosticsEngine::Warning || !Diagnostics.getIgnoreAllWarnings()))
      Diagnostics.Report(StoredDiagnostic(Level, ID, Text.str(),
                                          FullSourceLoc(At, PP.getSourceManager()), {}, {}));
  };
  // `Model` is one of clang's warnings in the group. Only a flag that names the group makes an
  // error.
  auto UnderFlag = [&](StringRef Group, unsigned Model) {
    DiagnosticsEngine::Level Level = Diagnostics.getDiagnosticLevel(Model, At);
    if (Level >= DiagnosticsEngine::Error &&
        llvm::is_contained(Diagnostics.getDiagnosticOptions().Warnings, ("error=" + Group).str()))
      Plain(DiagnosticsEngine::Error, Message + " [-Werror,-W" + Group + "]");
    else if (Level != DiagnosticsEngine::Ignored)
      Plain(DiagnosticsEngine::Warning, Message + " [-W" + Group + "]");
  };
  switch (Kind) {
  case Complaint::Error:
    return Plain(DiagnosticsEngine::Error, Message);
  case Complaint::Warning:
    return Plain(DiagnosticsEngine::Warning, Message);
  case Complaint::Remark:
    return Plain(DiagnosticsEngine::Remark, Message);
  case Complaint::IgnoredAttribute:
    return UnderFlag("ignored-attributes", diag::warn_attribute_ignored);
  case Complaint::IgnoredPragma:
    return UnderFlag("ignored-pragmas", diag::warn_pragma_expected_identifier);
  case Complaint::Abi:
    return UnderFlag("psabi", diag::warn_avx_calling_convention);
  }
}

void RawFile::allowCallsAcrossTargets() {
  // An LLVM that is built with assertions lets no error be turned off.
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS
  PP.getDiagnostics().setSeverity(diag::err_avx_calling_convention, diag::Severity::Ignored, {});
#endif
}

void RawFile::keepVersions() {
  const auto &Arguments = Compiler->getFrontendOpts().PluginArgs;
  auto Ours = Arguments.find("tailor");
  if (Compiler->getAuxTarget() ||
      (Ours != Arguments.end() && llvm::is_contained(Ours->second, "no-fmv")))
    return;
  // The choice is an ifunc, which only a C library's start-up code resolves.
  if (!PP.getTargetInfo().supportsIFunc() || PP.getLangOpts().Freestanding)
    return;
  const TargetOptions &Given = PP.getTargetInfo().getTargetOpts();
  OptionsWithVersions = Given;
  OptionsWithVersions.FeatureMap.clear();
  llvm::erase(OptionsWithVersions.FeaturesAsWritten, "-fmv");
  DiagnosticOptions Quiet;
  DiagnosticsEngine Ignored(DiagnosticIDs::create(), Quiet, new IgnoringDiagConsumer);
  TargetWithVersions = TargetInfo::CreateTargetInfo(Ignored, OptionsWithVersions);
  if (!TargetWithVersions)
    return;
  OptionsWithVersions = Given;
  TargetWithVersions->adjust(Ignored, Compiler->getLangOpts(), /*Aux=*/nullptr);
  targetOf(Compiler->getASTContext()) = TargetWithVersions.get();
}

namespace tailor {

Str tailor_file_triple(FileRef File) { return str(File->PP.getTargetInfo().getTriple().str()); }

void tailor_file_target(FileRef File, Sink Parts) {
  const TargetOptions &Target = File->PP.getTargetInfo().getTargetOpts();
  Parts(Target.CPU);
  Parts(llvm::join(Target.FeaturesAsWritten, ","));
}

bool tailor_file_is_parsed(FileRef File) { return File->Compiler; }

void tailor_file_note_options(FileRef File) { File->UsesOptions = true; }

CommandLine tailor_file_command_line(FileRef File) {
  const CodeGenOptions &CodeGen = File->Compiler->getCodeGenOpts();
  const LangOptions &Language = File->Compiler->getLangOpts();
  FPOptions Float(Language);
  CommandLine Flags;
  Flags.Speed = CodeGen.OptimizationLevel;
  Flags.Size = CodeGen.OptimizeSize;
  Flags.Offloads = File->Compiler->getAuxTarget();
  Flags.GoesToLink = CodeGen.PrepareForLTO;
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

VersionUse tailor_file_version_use(FileRef File, Str Feature) {
  const TargetInfo &Info = File->PP.getTargetInfo();
  if (!Info.isValidFeatureName(Feature) || !Info.validateCpuSupports(Feature))
    return VersionUse::None;
  return Info.getFMVPriority(Feature.ref()).isZero() ? VersionUse::Tested : VersionUse::Ranked;
}

bool tailor_file_drops_versions(FileRef File) {
  const TargetInfo &Info = File->Compiler->getASTContext().getTargetInfo();
  return Info.getTriple().isAArch64() && !Info.hasFeature("fmv");
}

void tailor_file_allow_half_floats(FileRef File) {
  allowHalfFloats(const_cast<TargetInfo &>(File->PP.getTargetInfo()));
}

bool tailor_file_is_imported(FileRef File, PlaceRef At) {
  return At && !File->PP.getSourceManager().getModuleImportLoc(unwrap(At)).second.empty();
}

bool tailor_file_is_interface(FileRef File) {
  return File->PP.getLangOpts().isCompilingModule() || File->PP.isInNamedInterfaceUnit();
}

bool tailor_file_is_module(FileRef File) {
  return File->PP.getLangOpts().isCompilingModule() || File->PP.isInNamedModule();
}

bool tailor_file_accepts_target(FileRef File, PlaceRef At, Str List) {
  if (!File->Compiler || !File->Compiler->hasSema())
    return true;
  // The list may be a pragma's, which clang itself would pass over.
  DiagnosticsEngine &Diagnostics = File->PP.getDiagnostics();
  bool WasStrict = Diagnostics.getWarningsAsErrors();
  Diagnostics.setWarningsAsErrors(false);
  bool IsRefused = File->Compiler->getSema().checkTargetAttr(unwrap(At), List);
  Diagnostics.setWarningsAsErrors(WasStrict);
  return !IsRefused;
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
