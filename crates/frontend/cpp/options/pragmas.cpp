// Hands `#pragma GCC target` and its kin to src/options/pragmas.rs.
#include "clang/pragmas.h"
#include "hooks.h"

#include "clang/Lex/LiteralSupport.h"

#include <deque>

using namespace clang;
using namespace tailor;

namespace {

WordKind kindOf(const Token &Seen) {
  switch (Seen.getKind()) {
  case tok::string_literal:
    return WordKind::String;
  case tok::numeric_constant:
    return WordKind::Number;
  default:
    return WordKind::Other;
  }
}

struct Handler : PragmaHandler {
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name) override {
    SmallVector<Token> Line;
    do
      PP.Lex(Line.emplace_back());
    while (Line.back().isNot(tok::eod));

    std::deque<std::string> Texts;
    SmallVector<Word> Words;
    for (ArrayRef<Token> Rest = ArrayRef(Line).drop_back(); !Rest.empty();) {
      auto Strings = Rest.take_while([](const Token &At) { return At.is(tok::string_literal); });
      Texts.push_back(Strings.empty() ? PP.getSpelling(Rest[0])
                                      : StringLiteralParser(Strings, PP).GetString().str());
      Words.push_back({kindOf(Rest[0]), str(Texts.back()), wrap(Rest[0].getLocation())});
      Rest = Rest.drop_front(std::max<size_t>(Strings.size(), 1));
    }
    RawFile &File = RawFile::of(PP);
    tailor_apply_pragma(&File, str(getName()), wrap(Introducer.Loc), {Words.data(), Words.size()});
    if (!File.Compiler)
      reprintGccPragma(PP, Introducer, Name, Line);
  }
};

struct Pragmas : FileHook {
  explicit Pragmas(RawFile &File) : FileHook(File) {
    std::vector<std::string> Names;
    tailor_pragma_names(into(Names));
    for (const std::string &Name : Names)
      File.PP.AddPragmaHandler("GCC", new Handler(Name));
  }

  struct Consumer : ASTConsumer {
    RawFile &File;

    explicit Consumer(RawFile &File) : File(File) {}

    void HandleTranslationUnit(ASTContext &) override {
      // The file that uses a precompiled header may pop what that has pushed.
      if (File.PP.TUKind != TU_Prefix)
        tailor_end_pragmas(&File);
    }
  };

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &) override {
    return std::make_unique<Consumer>(File);
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookOptionPragmas(RawFile &File) {
  return std::make_unique<Pragmas>(File);
}
