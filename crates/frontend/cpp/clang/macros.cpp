// Macros and their history. The Rust half is src/clang/macros.rs.
#include "clang/file.h"

#include "clang/Basic/MacroBuilder.h"

using namespace clang;
using namespace tailor;

namespace {

MacroValue valueOf(const MacroInfo *Macro) {
  bool IsWord = Macro && Macro->getNumTokens() == 1 && Macro->tokens()[0].getIdentifierInfo();
  return {str(IsWord ? Macro->tokens()[0].getIdentifierInfo()->getName() : ""),
          wrap(Macro ? Macro->getDefinitionLoc() : SourceLocation())};
}

/// A macro that a module exports is left out.
const MacroInfo *ownValue(const MacroDefinition &Macro) {
  return Macro.getLocalDirective() ? Macro.getLocalDirective()->getMacroInfo() : nullptr;
}

} // namespace

namespace tailor {

void tailor_macro_define(FileRef File, Str Name, Str Text, PlaceRef At) {
  Preprocessor &PP = File->PP;
  StringRef Body = Text;
  MacroInfo *Macro = PP.AllocateMacroInfo(unwrap(At));
  Macro->setDefinitionEndLoc(unwrap(At));
  Token Only;
  Only.startToken();
  if (!Body.empty()) {
    PP.CreateString(Body, Only);
    Only.setKind(isDigit(Body[0]) ? tok::numeric_constant : tok::identifier);
    if (Only.is(tok::identifier))
      Only.setIdentifierInfo(PP.getIdentifierInfo(Body));
    Macro->setTokens(Only, PP.getPreprocessorAllocator());
  }
  IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
  File->Defined[Identifier] = PP.appendDefMacroDirective(Identifier, Macro);
}

void tailor_macro_undefine(FileRef File, Str Name, PlaceRef At) {
  Preprocessor &PP = File->PP;
  if (PP.isMacroDefined(Name))
    PP.appendMacroDirective(PP.getIdentifierInfo(Name),
                            new (PP.getPreprocessorAllocator()) UndefMacroDirective(unwrap(At)));
}

MacroValue tailor_macro_now(FileRef File, Str Name) {
  return valueOf(ownValue(File->PP.getMacroDefinition(File->PP.getIdentifierInfo(Name))));
}

MacroValue tailor_macro_at(FileRef File, Str Name, PlaceRef At) {
  IdentifierInfo *Macro = File->PP.getIdentifierInfo(Name);
  if (const MacroDirective *Last = File->Defined.lookup(Macro); Last && At)
    return valueOf(
        Last->findDirectiveAtLoc(unwrap(At), File->PP.getSourceManager()).getMacroInfo());
  // Asking for the macro loads its history from a precompiled header.
  bool IsKnown = At && File->PP.getMacroInfo(Macro);
  return valueOf(IsKnown ? ownValue(File->PP.getMacroDefinitionAtLoc(Macro, unwrap(At))) : nullptr);
}

void tailor_macro_history(FileRef File, Str Name, Each<MacroValue> Visit) {
  auto *Latest = File->PP.getLocalMacroDirectiveHistory(File->PP.getIdentifierInfo(Name));
  for (MacroDirective *At = Latest; At; At = At->getPrevious())
    Visit(valueOf(At->getMacroInfo()));
}

void tailor_macros_of_target(FileRef File, Str List, Sink Definitions) {
  const TargetInfo &Own = File->PP.getTargetInfo();
  TargetOptions Options = Own.getTargetOpts();
  Options.FeatureMap.clear();
  ParsedTargetAttr Parsed;
  if (List.Size)
    Parsed = Own.parseTargetAttr(List);
  if (!Parsed.CPU.empty())
    Options.CPU = Parsed.CPU;
  // RISC-V marks a whole ISA string, which replaces the file's, by a first name without a sign.
  if (!Parsed.Features.empty() && !StringRef("+-").contains(Parsed.Features[0][0]))
    Parsed.Features.erase(Parsed.Features.begin());
  llvm::append_range(Options.FeaturesAsWritten, Parsed.Features);

  DiagnosticOptions Quiet;
  DiagnosticsEngine Ignored(DiagnosticIDs::create(), Quiet, new IgnoringDiagConsumer);
  IntrusiveRefCntPtr<TargetInfo> Info(TargetInfo::CreateTargetInfo(Ignored, Options));
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  MacroBuilder Builder(Stream);
  if (Info)
    Info->getTargetDefines(File->PP.getLangOpts(), Builder);
  Definitions(Text);
}

} // namespace tailor
