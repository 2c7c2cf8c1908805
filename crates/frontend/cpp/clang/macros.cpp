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

void define(RawFile &File, StringRef Name, ArrayRef<Token> Tokens, SourceLocation At) {
  MacroInfo *Macro = File.PP.AllocateMacroInfo(At);
  Macro->setDefinitionEndLoc(At);
  Macro->setTokens(Tokens, File.PP.getPreprocessorAllocator());
  IdentifierInfo *Identifier = File.PP.getIdentifierInfo(Name);
  File.Defined[Identifier] = File.PP.appendDefMacroDirective(Identifier, Macro);
}

} // namespace

namespace tailor {

void tailor_macro_define(FileRef File, Str Name, Str Text, PlaceRef At) {
  StringRef Body = Text;
  SmallVector<Token, 1> Tokens;
  if (!Body.empty()) {
    Token &Only = Tokens.emplace_back();
    Only.startToken();
    File->PP.CreateString(Body, Only);
    Only.setKind(isDigit(Body[0]) ? tok::numeric_constant : tok::identifier);
    if (Only.is(tok::identifier))
      Only.setIdentifierInfo(File->PP.getIdentifierInfo(Body));
  }
  define(*File, Name, Tokens, unwrap(At));
}

void tailor_macro_define_as_source(FileRef File, Str Name, Str Text, PlaceRef At) {
  Preprocessor &PP = File->PP;
  Token Next;
  Next.startToken();
  PP.CreateString(Text, Next);
  const char *Start = PP.getSourceManager().getCharacterData(Next.getLocation());
  Lexer Raw(Next.getLocation(), PP.getLangOpts(), Start, Start, Start + Text.Size);
  SmallVector<Token> Tokens;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Next.clearFlag(Token::StartOfLine);
    Tokens.push_back(Next);
  }
  define(*File, Name, Tokens, unwrap(At));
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
  ParsedTargetAttr Parsed;
  if (List.Size)
    Parsed = File->PP.getTargetInfo().parseTargetAttr(List);
  // RISC-V marks a whole ISA string, which replaces the file's, by a first name without a sign.
  if (!Parsed.Features.empty() && !StringRef("+-").contains(Parsed.Features[0][0]))
    Parsed.Features.erase(Parsed.Features.begin());
  tailor_macros_of_features(File, str(Parsed.CPU), str(llvm::join(Parsed.Features, ",")),
                            Definitions);
}

void tailor_macros_of_features(FileRef File, Str Cpu, Str Features, Sink Definitions) {
  TargetOptions Options = File->PP.getTargetInfo().getTargetOpts();
  Options.FeatureMap.clear();
  if (Cpu.Size)
    Options.CPU = Cpu.ref();
  for (StringRef Feature : llvm::split(Features, ','))
    if (!Feature.empty())
      Options.FeaturesAsWritten.emplace_back(Feature);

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
