// Shows each function definition to src/options/definitions.rs, just before its code is generated.
#include "hooks.h"
#include "clang/function.h"
#include "clang/synthesize.h"
#include "clang/types.h"
#include "clang/walk.h"

using namespace clang;
using namespace tailor;

namespace {

class DefinitionsHook : public FileHook {
  std::unique_ptr<Definitions, decltype(&tailor_definitions_free)> State{nullptr,
                                                                         tailor_definitions_free};
  Habits Needs{};
  const IdentifierInfo *Hot[2] = {};
  DeclContext *LastContext = nullptr;
  /// Their implicit constructors run initializers, and are defined on first use.
  SmallVector<CXXRecordDecl *> Classes;
  Decl *LastSeen = nullptr;

  void finish(FunctionDecl *Function) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isInvalidDecl() ||
        Function->isDependentContext() || !tailor_definition_begin(State.get(), Function))
      return;
    for (Decl *Inner : Function->decls())
      if (!isa<FunctionDecl>(Inner))
        walk(Inner);
    tailor_definition_end(State.get(), Function);
  }

  /// The function behind a lambda's conversion to a pointer gets its body on first use.
  void giveToInvoker(CXXMethodDecl *Method) {
    if (!Method || !Method->isLambdaStaticInvoker())
      return;
    // A generic lambda's later instances inherit from the template.
    if (FunctionTemplateDecl *Generic = Method->getDescribedFunctionTemplate())
      for (FunctionDecl *Instance : Generic->specializations())
        tailor_definition_give(State.get(), Instance, /*HasAssembly=*/false);
    tailor_definition_give(State.get(), Method, /*HasAssembly=*/false);
  }

  void walk(Decl *D) {
    if (auto *Function = dyn_cast<FunctionDecl>(D))
      return finish(Function);
    auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (Class && Class->isLambda() && !Class->isDependentContext())
      for (Decl *Member : Class->decls())
        giveToInvoker(dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction()));
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl, CapturedDecl>(D))
      for (Decl *Inner : cast<DeclContext>(D)->noload_decls())
        walk(Inner);
  }

  /// No consumer is told of a lambda at file scope.
  void walkNewLambdas() {
    auto All = File.Compiler->getASTContext().getTranslationUnitDecl()->noload_decls();
    Decl *Next = LastSeen ? LastSeen->getNextDeclInContext() : All.empty() ? nullptr : *All.begin();
    for (; Next; Next = Next->getNextDeclInContext()) {
      auto *Class = dyn_cast<CXXRecordDecl>(Next);
      if (Class && Class->isBeingDefined())
        return;
      if (Class && Class->isLambda())
        walk(Class);
      LastSeen = Next;
    }
  }

  /// Clang checks inline assembly, and scalable vectors, against the target as it parses them.
  void giveEarly(DeclContext *Context, bool AtAssembly) {
    auto *Function = functionAround(Context);
    if (auto *Class = dyn_cast<CXXRecordDecl>(Context); Class && AtAssembly)
      // These tokens are put aside as the body of the method that was just declared.
      for (Decl *Member : Class->decls())
        Function = Member->getAsFunction();
    if (Function)
      tailor_definition_give(State.get(), Function, AtAssembly);
  }

  /// No consumer is told of the instances of such a lambda, so they must inherit its options.
  static bool isTemplatesOwnLambda(DeclContext *Context) {
    auto *Method = dyn_cast<CXXMethodDecl>(Context);
    return Method && Method->getParent()->isLambda() && Method->isDependentContext() &&
           !tailor_function_enclosing(Method);
  }

  /// The parser comes back to a class's member initializers, and shows their tokens to no hook
  /// then.
  void giveToInitializers(CXXRecordDecl *Class) {
    if (File.UsesOptions && !Class->getLexicalDeclContext()->isRecord() &&
        !Class->getTemplateInstantiationPattern())
      forEachDeclaration(Class, Instances::Skip, [&](Decl *D) {
        if (auto *Method = dyn_cast<CXXMethodDecl>(D); Method && isTemplatesOwnLambda(Method))
          tailor_definition_give(State.get(), Method, /*HasAssembly=*/false);
      });
  }

  void allowCalls() {
    if (Needs.AdaptsWideCalls)
      File.allowCallsAcrossTargets();
  }

  /// Hands the passes the file's own target, and the structs that are one wide vector.
  void describeFile(ASTContext &Context) {
    bool IsPrefix = File.PP.TUKind == TU_Prefix;
    if (!IsPrefix) {
      auto *Plain = declareSymbol(Context, &Context.Idents.get("__tailor_baseline"), Context.VoidTy,
                                  names::Baseline);
      Expr *Address = addressOf(Plain, {});
      emitMarker(*File.Compiler, names::BaselineHolder, Address->getType(), Address);
    }
    if (!Needs.AdaptsWideCalls)
      return;
    // A precompiled header's markers must not have the names of the file's own.
    std::string Prefix =
        (names::VectorStruct + Twine(Context.getSourceManager().getNextLocalOffset()) +
         (IsPrefix ? ".header." : "."))
            .str();
    for (auto [Index, Type] : llvm::enumerate(recordsWithVectors(Context)))
      if (tailor_is_wide_vector(&File, Type.getAsOpaquePtr()))
        emitMarker(*File.Compiler, Prefix + Twine(Index), Type,
                   new (Context) ImplicitValueInitExpr(Type));
  }

  /// The importer of a module knows nothing of its pragmas.
  void recordPragmas(Decl *Top) {
    if (File.UsesOptions && tailor_file_is_module(&File))
      forEachDeclaration(Top, Instances::Skip, [&](Decl *D) {
        if (auto *Function = dyn_cast<FunctionDecl>(D))
          tailor_definition_export(State.get(), Function);
      });
  }

  /// Code generation files annotations under a function's symbol, when it is shown the function.
  void repeatChanged() {
    while (FunctionDecl *Function = tailor_declarations_next_changed(State.get()))
      File.Compiler->getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Function));
  }

  struct Consumer : ASTConsumer {
    DefinitionsHook &Self;

    explicit Consumer(DefinitionsHook &Self) : Self(Self) {}

    bool isOn() const {
      return Self.File.UsesOptions || Self.File.Compiler->getASTContext().getExternalSource();
    }

    bool HandleTopLevelDecl(DeclGroupRef Group) override {
      if (isOn() && Self.File.Compiler->hasSema()) {
        tailor_declarations_settle(Self.State.get());
        Self.allowCalls();
        Self.walkNewLambdas();
        for (Decl *D : Group) {
          Self.walk(D);
          // Under -fmodules, the history of the pragmas ends with each header.
          Self.recordPragmas(D);
        }
      }
      return true;
    }

    void HandleInterestingDecl(DeclGroupRef) override {}

    void HandleInlineFunctionDefinition(FunctionDecl *Function) override {
      tailor_declarations_settle(Self.State.get());
      if (isOn())
        Self.finish(Function);
    }

    void HandleTagDeclDefinition(TagDecl *Tag) override {
      tailor_declarations_settle(Self.State.get());
      auto *Class = dyn_cast<CXXRecordDecl>(Tag);
      if (!Class || !isOn())
        return;
      Self.giveToInitializers(Class);
      if (Class->hasInClassInitializer())
        Self.Classes.push_back(Class);
    }

    void HandleTranslationUnit(ASTContext &Context) override {
      if (!isOn() || Context.getDiagnostics().hasErrorOccurred())
        return;
      for (CXXRecordDecl *Class : Self.Classes)
        for (CXXConstructorDecl *Constructor : Class->ctors())
          if (Constructor->isDefaulted() && Constructor->hasBody())
            tailor_definition_implied(Self.State.get(), Constructor, wrap(Class->getLocation()));
      tailor_definitions_complete(Self.State.get());
      Self.repeatChanged();
      // A global module fragment is read before the file is known to be a module.
      for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
        Self.recordPragmas(Top);
      Self.describeFile(Context);
    }
  };

public:
  using FileHook::FileHook;

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &) override {
    State.reset(tailor_definitions_new(&File));
    File.Options = State.get();
    Needs = tailor_target_habits(&File);
    if (Needs.DispatchesVersions)
      File.keepVersions();
    Hot[0] = File.PP.getIdentifierInfo("hot");
    Hot[1] = File.PP.getIdentifierInfo("__hot__");
    return std::make_unique<Consumer>(*this);
  }

  void watch(Token &Seen) override {
    if (!State || !File.Compiler->hasSema())
      return;
    Sema &S = File.Compiler->getSema();
    if (!File.UsesOptions) {
      // `#pragma clang attribute` can give a target too.
      File.UsesOptions =
          !S.PragmaAttributeStack.empty() ||
          (Seen.is(tok::identifier) && llvm::is_contained(Hot, Seen.getIdentifierInfo()));
    } else if (S.CurContext && Seen.is(tok::kw_asm)) {
      giveEarly(S.CurContext, /*AtAssembly=*/true);
    } else if (S.CurContext && std::exchange(LastContext, S.CurContext) != S.CurContext) {
      allowCalls();
      if (Needs.ChecksTypesByTarget || isTemplatesOwnLambda(S.CurContext))
        giveEarly(S.CurContext, /*AtAssembly=*/false);
    }
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookDefinitions(RawFile &File) {
  return std::make_unique<DefinitionsHook>(File);
}
