#include "clang/emission.h"
#include "clang/private_members.h"

#include "clang/Frontend/MultiplexConsumer.h"

using namespace clang;
using namespace tailor;

namespace {

class Surrounded : public MultiplexConsumer {
  Emission Around;

public:
  Surrounded(std::unique_ptr<ASTConsumer> Inner, Emission Around)
      : MultiplexConsumer(std::move(Inner)), Around(std::move(Around)) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    bool Continues = true;
    Around(Emitted::RequiredDeclarations,
           [&] { Continues = MultiplexConsumer::HandleTopLevelDecl(Group); });
    return Continues;
  }

  void HandleInterestingDecl(DeclGroupRef Group) override {
    Around(Emitted::RequiredDeclarations, [&] { MultiplexConsumer::HandleInterestingDecl(Group); });
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Around(Emitted::Variables,
           [&] { MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(Variable); });
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Around(Emitted::Everything, [&] { MultiplexConsumer::HandleTranslationUnit(Context); });
  }
};

/// Clang need not be built with run-time type information, so this compares tables of methods.
bool isOfOneClass(const ASTConsumer &First, const ASTConsumer &Second) {
  return std::memcmp(static_cast<const void *>(&First), static_cast<const void *>(&Second),
                     sizeof(void *)) == 0;
}

} // namespace

void tailor::surroundCodeGenerator(RawFile &File, Emission Around) {
  using namespace frontend;
  if (!llvm::is_contained({EmitAssembly, EmitBC, EmitLLVM, EmitLLVMOnly, EmitCodeGenOnly, EmitObj},
                          File.Compiler->getFrontendOpts().ProgramAction))
    return;
  // With plugins, clang's consumer is a list. The main action's stands somewhere after ours.
  auto &All = consumersOf(static_cast<MultiplexConsumer &>(File.Compiler->getASTConsumer()));
  auto Ours = llvm::find_if(All, [&](auto &Each) { return Each.get() == File.Consumers; });
  for (auto &Later : llvm::make_range(std::next(Ours), All.end())) {
    auto *Slot = &Later;
    // That one is a list too if it writes a module first.
    while (isOfOneClass(**Slot, *File.Consumers) &&
           !consumersOf(static_cast<MultiplexConsumer &>(**Slot)).empty())
      Slot = &consumersOf(static_cast<MultiplexConsumer &>(**Slot)).back();
    *Slot = std::make_unique<Surrounded>(std::move(*Slot), Around);
  }
}
