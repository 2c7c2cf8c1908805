#include "clang/pragmas.h"
#include "clang/private_members.h"

using namespace clang;
using namespace tailor;

void tailor::reprintGccPragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name,
                              ArrayRef<Token> Rest) {
  auto *Gcc = allPragmas(PP).FindHandler("GCC")->getIfNamespace();
  PragmaHandler *Printer = Gcc->FindHandler("");
  if (!Printer)
    return;
  auto Copy = std::make_unique<Token[]>(Rest.size());
  llvm::copy(Rest, Copy.get());
  PP.EnterTokenStream(std::move(Copy), Rest.size(), /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/true);
  Printer->HandlePragma(PP, Introducer, Name);
}

void tailor::replaceStandardPragma(Preprocessor &PP, PragmaHandler &Ours) {
  // It waits for the first pragma, because the parser adds its handlers after the plugin starts.
  struct Installer : PPCallbacks {
    Preprocessor &PP;
    PragmaHandler *Waiting;

    Installer(Preprocessor &PP, PragmaHandler &Ours) : PP(PP), Waiting(&Ours) {}

    void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
      if (PragmaHandler *Handler = std::exchange(Waiting, nullptr)) {
        PP.RemovePragmaHandler("STDC", Handler);
        PP.AddPragmaHandler("STDC", Handler);
      }
    }
  };
  PP.addPPCallbacks(std::make_unique<Installer>(PP, Ours));
}

void tailor::enterRoundingMode(Preprocessor &PP, llvm::RoundingMode Mode, SourceRange Words) {
  auto Annotation = std::make_unique<Token[]>(1);
  Annotation[0].startToken();
  Annotation[0].setKind(tok::annot_pragma_fenv_round);
  Annotation[0].setLocation(Words.getBegin());
  Annotation[0].setAnnotationEndLoc(Words.getEnd());
  Annotation[0].setAnnotationValue(reinterpret_cast<void *>(uintptr_t(Mode)));
  PP.EnterTokenStream(std::move(Annotation), 1, /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/false);
}

bool tailor::isFloatPragma(const Token &Seen) {
  return Seen.isOneOf(tok::annot_pragma_fenv_round, tok::annot_pragma_fenv_access,
                      tok::annot_pragma_float_control, tok::annot_pragma_fp,
                      tok::annot_pragma_fp_contract);
}

bool tailor::turnsAccessOn(const Token &Seen) {
  return Seen.is(tok::annot_pragma_fenv_access) &&
         reinterpret_cast<uintptr_t>(Seen.getAnnotationValue()) == tok::OOS_ON;
}

std::optional<llvm::RoundingMode> tailor::roundingModeOf(const Token &Seen) {
  if (Seen.isNot(tok::annot_pragma_fenv_round))
    return std::nullopt;
  return llvm::RoundingMode(reinterpret_cast<uintptr_t>(Seen.getAnnotationValue()));
}

std::optional<bool> tailor::statesContraction(const Token &Seen) {
  if (Seen.is(tok::annot_pragma_fp_contract))
    return reinterpret_cast<uintptr_t>(Seen.getAnnotationValue()) != tok::OOS_DEFAULT;
  // The parser's private record of `#pragma clang fp` starts with this.
  using Contraction = std::optional<LangOptions::FPModeKind>;
  if (Seen.is(tok::annot_pragma_fp) && *static_cast<Contraction *>(Seen.getAnnotationValue()))
    return true;
  return std::nullopt;
}

static uintptr_t floatControlAction(const Token &Seen) {
  return Seen.is(tok::annot_pragma_float_control)
             ? reinterpret_cast<uintptr_t>(Seen.getAnnotationValue()) >> 16
             : 0;
}

bool tailor::pushesFloatPragmas(const Token &Seen) {
  return floatControlAction(Seen) & Sema::PSK_Push;
}

bool tailor::popsFloatPragmas(const Token &Seen) {
  return floatControlAction(Seen) & Sema::PSK_Pop;
}
