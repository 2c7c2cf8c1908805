// `#pragma GCC target`, `option`, `optimize`, `push_options`, `pop_options` and `reset_options`.
//
// Their state is the body of a macro. Clang keeps each macro's history by source location and
// saves it in a precompiled header, so the options at any place can be looked up at any time.
#include "control.h"
#include "preprocessor.h"

#include "clang/Basic/MacroBuilder.h"
#include "clang/Lex/LiteralSupport.h"

using namespace clang;
using namespace tailor;

namespace {

constexpr StringRef StateMacro = "__TAILOR_PRAGMA_OPTIONS__";
constexpr StringRef Group = "ignored-pragmas";

/// The saved options, and last the current ones.
using Stack = SmallVector<PragmaOptions, 4>;

Stack stackIn(const MacroInfo *State) {
  if (!State || State->getNumTokens() != 1 || !State->tokens()[0].getIdentifierInfo())
    return Stack(1);
  Stack Levels;
  for (StringRef Level :
       llvm::split(State->tokens()[0].getIdentifierInfo()->getName().trim('"'), '\t')) {
    auto [Target, Rest] = Level.split('|');
    auto [TargetSettings, Settings] = Rest.split('|');
    Levels.push_back({Target.str(), TargetSettings.str(), Settings.str()});
  }
  return Levels;
}

/// Defines a macro as one token, or as nothing.
void define(Preprocessor &PP, StringRef Name, StringRef Body, SourceLocation Place) {
  MacroInfo *Macro = PP.AllocateMacroInfo(Place);
  Macro->setDefinitionEndLoc(Place);
  Token Only;
  Only.startToken();
  if (!Body.empty()) {
    PP.CreateString(Body, Only);
    Only.setKind(isDigit(Body[0]) ? tok::numeric_constant : tok::identifier);
    if (Only.is(tok::identifier))
      Only.setIdentifierInfo(PP.getIdentifierInfo(Body));
    Macro->setTokens(Only, PP.getPreprocessorAllocator());
  }
  PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Macro);
}

/// The macros that the file's target defines once these options are added to it.
llvm::StringMap<std::string> targetMacros(Preprocessor &PP, StringRef List) {
  const TargetInfo &File = PP.getTargetInfo();
  TargetOptions Options = File.getTargetOpts();
  Options.FeatureMap.clear();
  ParsedTargetAttr Parsed;
  if (!List.empty())
    Parsed = File.parseTargetAttr(List);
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
    Info->getTargetDefines(PP.getLangOpts(), Builder);
  llvm::StringMap<std::string> Macros;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line.consume_front("#define "))
      Macros[Line.split(' ').first] = Line.split(' ').second;
  return Macros;
}

void followTarget(Preprocessor &PP, StringRef From, StringRef To, SourceLocation Place) {
  auto Old = targetMacros(PP, From), New = targetMacros(PP, To);
  if (Old.empty() || New.empty())
    return;
  for (StringRef Name : Old.keys())
    if (!New.contains(Name) && PP.isMacroDefined(Name))
      PP.appendMacroDirective(PP.getIdentifierInfo(Name),
                              new (PP.getPreprocessorAllocator()) UndefMacroDirective(Place));
  for (auto &[Name, Body] : New)
    if (auto Before = Old.find(Name); Before == Old.end() || Before->second != Body)
      define(PP, Name, Body, Place);
}

enum class Kind { Target, Optimize, Push, Pop, Reset };

class Handler : public PragmaHandler {
  Kind What;

  /// One use of the pragma.
  struct Use {
    Preprocessor &PP;
    /// Null under -E, where the messages are left to the compiler that reads the output.
    CompilerInstance *Compiler;
    SourceLocation Place;
    Stack Levels;

    void complain(SourceLocation At, const Twine &Message) const {
      if (Compiler)
        warn(PP.getDiagnostics(), At, Group, Message);
    }

    void push() { Levels.push_back(PragmaOptions(Levels.back())); }

    void pop() {
      if (Levels.size() > 1)
        Levels.pop_back();
      else
        complain(Place, "this pop of '#pragma GCC' options has no matching push");
    }

    void addTarget(StringRef List, SourceLocation At) {
      const Reading &Read = readTarget(PP.getTargetInfo(), List);
      if (!(Compiler ? Read.report(PP.getDiagnostics(), At, Group) : Read.Errors.empty()))
        return;
      if (List == "default")
        return Levels.back().Target.clear();
      bool IsClangs = !PP.getTargetInfo().getTriple().isX86();
      if (IsClangs && Compiler && Compiler->hasSema() &&
          Compiler->getSema().checkTargetAttr(At, Read.Target))
        return;
      PragmaOptions &Now = Levels.back();
      Now.Target = readTarget(PP.getTargetInfo(), joined(Now.Target, Read.Target)).Target;
      Now.TargetSettings = joined(Now.TargetSettings, Read.Settings);
    }

    void addSettings(StringRef List, SourceLocation At) {
      if (!Compiler)
        return;
      Reading Read = readOptimize(*Compiler, List);
      Read.report(PP.getDiagnostics(), At, Group);
      Levels.back().Settings = joined(Levels.back().Settings, Read.Settings);
    }
  };

  /// Reads strings, and for `optimize` numbers, that commas separate.
  std::optional<std::string> list(Preprocessor &PP, ArrayRef<Token> Rest) const {
    std::string List;
    do {
      auto Strings = Rest.take_while([](const Token &At) { return At.is(tok::string_literal); });
      if (!Strings.empty())
        List = joined(List, StringLiteralParser(Strings, PP).GetString());
      else if (What == Kind::Optimize && !Rest.empty() && Rest[0].is(tok::numeric_constant))
        List = joined(List, PP.getSpelling(Rest[0]));
      else
        return std::nullopt;
      Rest = Rest.drop_front(std::max<size_t>(Strings.size(), 1));
      if (!Rest.empty() && Rest.consume_front().isNot(tok::comma))
        return std::nullopt;
    } while (!Rest.empty());
    return List;
  }

  void apply(Use &At, ArrayRef<Token> Arguments) const {
    if (What != Kind::Target && What != Kind::Optimize) {
      if (!Arguments.empty())
        At.complain(Arguments[0].getLocation(),
                    "'#pragma GCC " + getName() + "' takes no arguments");
      if (What == Kind::Reset)
        At.Levels.back() = {};
      else
        What == Kind::Push ? At.push() : At.pop();
      return;
    }
    SourceLocation Start = Arguments.empty() ? At.Place : Arguments[0].getLocation();
    if (Arguments.size() > 1 && Arguments[0].is(tok::l_paren) && Arguments.back().is(tok::r_paren))
      Arguments = Arguments.drop_front().drop_back();
    bool IsWord = Arguments.size() == 1 && Arguments[0].is(tok::identifier);
    StringRef Word = IsWord ? Arguments[0].getIdentifierInfo()->getName() : "";
    if (Word == "push") {
      At.push();
    } else if (Word == "pop") {
      At.pop();
    } else if (Word == "initial") {
      At.Levels.back() = keptByInitial(At.Levels.back());
    } else if (auto List = list(At.PP, Arguments)) {
      SourceLocation First = Arguments[0].getLocation();
      What == Kind::Target ? At.addTarget(*List, First) : At.addSettings(*List, First);
    } else if (At.Compiler) {
      report(
          At.PP.getDiagnostics(), Start, DiagnosticsEngine::Error,
          ("'#pragma GCC " + getName() + "' takes strings of options, push, pop or initial").str());
    }
  }

  PragmaOptions keptByInitial(const PragmaOptions &Now) const {
    return What == Kind::Target ? PragmaOptions{"", "", Now.Settings}
                                : PragmaOptions{Now.Target, Now.TargetSettings, ""};
  }

  /// Under -E, a handler of clang's prints the pragmas that nobody knows.
  static void reprint(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name,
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

public:
  Handler(StringRef Name, Kind What) : PragmaHandler(Name), What(What) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name) override {
    SmallVector<Token> Rest;
    do
      PP.Lex(Rest.emplace_back());
    while (Rest.back().isNot(tok::eod));

    UsesControl = true;
    Use At{PP, compilerOf(PP), Introducer.Loc,
           stackIn(PP.getMacroInfo(PP.getIdentifierInfo(StateMacro)))};
    std::string Before = At.Levels.back().Target, State;
    apply(At, ArrayRef(Rest).drop_back());
    if (Before != At.Levels.back().Target)
      followTarget(PP, Before, At.Levels.back().Target, At.Place);
    for (const PragmaOptions &Level : At.Levels)
      State += (State.empty() ? "" : "\t") + Level.Target + "|" + Level.TargetSettings + "|" +
               Level.Settings;
    define(PP, StateMacro, '"' + State + '"', At.Place);
    if (!At.Compiler)
      reprint(PP, Introducer, Name, Rest);
  }
};

/// Warns of each push that the file never pops.
struct Balance : ASTConsumer {
  Preprocessor &PP;

  explicit Balance(Preprocessor &PP) : PP(PP) {}

  void HandleTranslationUnit(ASTContext &) override {
    IdentifierInfo *State = PP.getIdentifierInfo(StateMacro);
    size_t Open = stackIn(PP.getMacroInfo(State)).size();
    if (PP.TUKind == TU_Prefix)
      return;
    for (auto *At = PP.getLocalMacroDirectiveHistory(State); At && Open > 1; At = At->getPrevious())
      if (stackIn(At->getPrevious() ? At->getPrevious()->getMacroInfo() : nullptr).size() < Open) {
        warn(PP.getDiagnostics(), At->getLocation(), Group,
             "this push of '#pragma GCC' options has no matching pop");
        Open--;
      }
  }
};

llvm::DenseMap<const Preprocessor *, CompilerInstance *> &compilers() {
  static auto *All = new llvm::DenseMap<const Preprocessor *, CompilerInstance *>;
  return *All;
}

class Pragmas : public Extension {
  Preprocessor &PP;

public:
  explicit Pragmas(Preprocessor &PP) : PP(PP) {
    const std::pair<StringRef, Kind> Names[] = {
        {"target", Kind::Target},     {"option", Kind::Target},   {"optimize", Kind::Optimize},
        {"push_options", Kind::Push}, {"pop_options", Kind::Pop}, {"reset_options", Kind::Reset}};
    for (auto [Name, What] : Names)
      PP.AddPragmaHandler("GCC", new Handler(Name, What));
  }

  ~Pragmas() override { compilers().erase(&PP); }

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    compilers()[&PP] = &Compiler;
    return std::make_unique<Balance>(PP);
  }
};

Register<Pragmas> Registered;

} // namespace

CompilerInstance *tailor::compilerOf(const Preprocessor &PP) { return compilers().lookup(&PP); }

PragmaOptions tailor::pragmaOptionsAt(Preprocessor &PP, SourceLocation Place) {
  IdentifierInfo *State = PP.getIdentifierInfo(StateMacro);
  // Asking for the macro loads its history from a precompiled header.
  if (Place.isInvalid() || !PP.getMacroInfo(State))
    return {};
  const MacroInfo *Then = PP.getMacroDefinitionAtLoc(State, Place).getMacroInfo();
  PragmaOptions Options = stackIn(Then).back();
  Options.Since = Then ? Then->getDefinitionLoc() : SourceLocation();
  return Options;
}
