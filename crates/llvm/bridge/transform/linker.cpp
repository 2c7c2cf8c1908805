// Reading, writing and linking modules.
#include "bridge.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace tailor {

namespace {

/// LLVM's mapper would move a label to the function that takes its own function's place.
bool holdsLabel(const Value *Part) {
  return isa<BlockAddress>(Part) ||
         (!isa<GlobalValue>(Part) && any_of(cast<User>(Part)->operands(), holdsLabel));
}

/// Leaves only functions and variables.
void resolveIndirections(Module &M, Sink Aliases) {
  SmallVector<GlobalValue *> Indirect(make_pointer_range(M.aliases()));
  append_range(Indirect, make_pointer_range(M.ifuncs()));
  SmallVector<GlobalValue *> Behind;
  for (GlobalValue *Symbol : Indirect) {
    if (auto *Object = dyn_cast<GlobalObject>(Symbol->getOperand(0));
        Object && Object->isDiscardableIfUnused() && !Symbol->isDiscardableIfUnused())
      Behind.push_back(Object);
    auto *Alias = dyn_cast<GlobalAlias>(Symbol);
    if (Alias && !Alias->isInterposable()) {
      if (auto *Object = Alias->getAliaseeObject(); Object && !Alias->isDiscardableIfUnused())
        Aliases(Alias->getName()), Aliases(Object->getName());
      Alias->replaceAllUsesWith(Alias->getAliasee());
    } else {
      GlobalValue *Declaration;
      if (auto *Signature = dyn_cast<FunctionType>(Symbol->getValueType()))
        Declaration = Function::Create(Signature, GlobalValue::ExternalLinkage, "", M);
      else
        Declaration =
            new GlobalVariable(M, Symbol->getValueType(), false, GlobalValue::ExternalLinkage,
                               nullptr, "", nullptr, Symbol->getThreadLocalMode());
      Declaration->takeName(Symbol);
      Symbol->replaceAllUsesWith(Declaration);
    }
    Symbol->eraseFromParent();
  }
  // Nothing else may refer to these, and the linker would leave them out.
  if (!Behind.empty())
    appendToCompilerUsed(M, Behind);
}

} // namespace

void tailor_write_bitcode(LLVMModuleRef Mod, Sink Bitcode) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  WriteBitcodeToFile(*unwrap(Mod), Stream);
  Bitcode(Bytes);
}

bool tailor_link_ir(LLVMModuleRef Mod, Str Name, Str Contents, Sink Error) {
  std::unique_ptr<Module> Other(unwrap(tailor_parse_beside(Mod, Name, Contents, Error)));
  if (!Other || !tailor_verify_module(wrap(Other.get()), Error))
    return false;
  // The importing module's settings hold for the imported code.
  Other->setDataLayout(unwrap(Mod)->getDataLayout());
  for (StringRef Settings : {"llvm.module.flags", "llvm.ident", "llvm.errno.tbaa"})
    if (auto *Node = Other->getNamedMetadata(Settings))
      Other->eraseNamedMetadata(Node);
  return !Linker::linkModules(*unwrap(Mod), std::move(Other));
}

bool tailor_link_tagged(LLVMModuleRef Mod, Str Bitcode, Str Tag, Sink Names, Sink Aliases,
                        Sink Error) {
  Module &M = *unwrap(Mod);
  auto Parsed = parseBitcodeFile(MemoryBufferRef(Bitcode, M.getName()), M.getContext());
  if (!Parsed) {
    Error(toString(Parsed.takeError()));
    return false;
  }
  Module &Other = **Parsed;
  // Top-level assembly can define anything, so it can be there only once.
  if (Other.getModuleInlineAsm() != M.getModuleInlineAsm()) {
    Error("the top-level assembly differs");
    return false;
  }
  Other.setModuleInlineAsm("");
  resolveIndirections(Other, Aliases);
  for (GlobalObject &Symbol : Other.global_objects()) {
    if (!Symbol.hasName())
      Symbol.setName("unnamed.0");
    StringRef Name = Symbol.getName();
    Symbol.setComdat(nullptr);
    if (Name.starts_with("llvm.") && Name != "llvm.global_ctors" && Name != "llvm.global_dtors")
      continue;
    Names(Name);
    Symbol.setName((Name + Tag.ref()).str());
  }
  for (StringRef Settings : {"llvm.module.flags", "llvm.ident", "llvm.commandline"})
    if (auto *Node = Other.getNamedMetadata(Settings))
      Other.eraseNamedMetadata(Node);
  return !Linker::linkModules(M, std::move(*Parsed));
}

void tailor_clear_module(LLVMModuleRef Mod) {
  Module &M = *unwrap(Mod);
  M.dropAllReferences();
  for (GlobalValue *Symbol : to_vector(make_pointer_range(M.global_values()))) {
    Symbol->removeDeadConstantUsers();
    Symbol->eraseFromParent();
  }
  StripDebugInfo(M);
}

void tailor_replace_symbols(LLVMModuleRef Mod, LLVMValueRef *Pairs, size_t Count) {
  ValueToValueMapTy Heirs;
  for (size_t Index = 0; Index < Count; ++Index)
    Heirs[unwrap(Pairs[2 * Index])] = unwrap(Pairs[2 * Index + 1]);
  // Each replacement in a table would build the whole table again.
  for (GlobalVariable &Variable : unwrap(Mod)->globals())
    if (Variable.hasInitializer() && !holdsLabel(Variable.getInitializer()))
      Variable.setInitializer(MapValue(Variable.getInitializer(), Heirs));
  Heirs.clear();
  for (size_t Index = 0; Index < Count; ++Index) {
    auto *Old = unwrap<GlobalValue>(Pairs[2 * Index]);
    Old->removeDeadConstantUsers();
    Old->replaceAllUsesWith(unwrap(Pairs[2 * Index + 1]));
  }
}

void tailor_give_way(LLVMValueRef Symbol, LLVMValueRef Heir) {
  auto *Variable = dyn_cast<GlobalVariable>(unwrap(Symbol));
  if (!Variable)
    return unwrap<Function>(Symbol)->deleteBody();
  SmallVector<DIGlobalVariableExpression *> Descriptions;
  Variable->getDebugInfo(Descriptions);
  if (auto *Next = dyn_cast<GlobalVariable>(unwrap(Heir)); Next && !Next->isDeclaration())
    for (auto *Description : Descriptions)
      Next->addDebugInfo(Description);
  Variable->setInitializer(nullptr);
  Variable->setLinkage(GlobalValue::ExternalLinkage);
}

LLVMModuleRef tailor_parse_beside(LLVMModuleRef Mod, Str Name, Str Contents, Sink Error) {
  Module &M = *unwrap(Mod);
  // The text parser needs a terminated buffer, and a context that keeps the names of values.
  auto Buffer = MemoryBuffer::getMemBufferCopy(Contents, Name.ref());
  bool Discarded = M.getContext().shouldDiscardValueNames();
  M.getContext().setDiscardValueNames(false);
  SMDiagnostic Failure;
  ParserCallbacks SameLayout([&](StringRef, StringRef) { return M.getDataLayoutStr(); });
  auto Other = parseIR(*Buffer, Failure, M.getContext(), SameLayout);
  M.getContext().setDiscardValueNames(Discarded);
  if (!Other) {
    std::string Text;
    raw_string_ostream Stream(Text);
    Failure.print(nullptr, Stream, /*ShowColors=*/false, /*ShowKindLabel=*/false);
    Error(Text);
    return nullptr;
  }
  Other->setTargetTriple(M.getTargetTriple());
  Other->setModuleInlineAsm("");
  StripDebugInfo(*Other);
  return wrap(Other.release());
}

} // namespace tailor
