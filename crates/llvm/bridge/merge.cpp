// Putting two compiles of one file into one module. The Rust half is src/merge.rs.
#include "text.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace tailor;

namespace {

/// Leaves only functions and variables.
void resolveIndirections(Module &M) {
  SmallVector<GlobalValue *> Indirect(make_pointer_range(M.aliases()));
  append_range(Indirect, make_pointer_range(M.ifuncs()));
  for (GlobalValue *Symbol : Indirect) {
    auto *Alias = dyn_cast<GlobalAlias>(Symbol);
    if (Alias && !Alias->isInterposable()) {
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
}

} // namespace

extern "C" {

void tailor_write_bitcode(LLVMModuleRef Mod, Sink Bitcode) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  WriteBitcodeToFile(*unwrap(Mod), Stream);
  Bitcode(Bytes);
}

bool tailor_link_tagged(LLVMModuleRef Mod, Str Bitcode, Str Tag, Sink Names, Sink Error) {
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
  resolveIndirections(Other);
  for (GlobalObject &Symbol : Other.global_objects()) {
    StringRef Name = Symbol.getName();
    Symbol.setComdat(nullptr);
    if (Name.starts_with("llvm.") && Name != "llvm.global_ctors" && Name != "llvm.global_dtors")
      continue;
    if (Symbol.hasName()) {
      Names(Name);
      Symbol.setName((Name + Tag.ref()).str());
    }
  }
  for (StringRef Settings : {"llvm.module.flags", "llvm.ident", "llvm.commandline"})
    if (auto *Node = Other.getNamedMetadata(Settings))
      Other.eraseNamedMetadata(Node);
  return !Linker::linkModules(M, std::move(*Parsed));
}

LLVMValueRef tailor_named_symbol(LLVMModuleRef Mod, Str Name) {
  return wrap(unwrap(Mod)->getNamedValue(Name));
}

void tailor_add_structor(LLVMValueRef Fn, bool AtExit, uint32_t Priority) {
  auto *F = unwrap<Function>(Fn);
  (AtExit ? appendToGlobalDtors : appendToGlobalCtors)(*F->getParent(), F, Priority, nullptr);
}

bool tailor_has_address_taken(LLVMValueRef Fn) { return unwrap<Function>(Fn)->hasAddressTaken(); }

void tailor_replace_address(LLVMValueRef Fn, LLVMValueRef New) {
  unwrap(Fn)->replaceUsesWithIf(unwrap(New), [](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return !Call || !Call->isCallee(&U);
  });
}

bool tailor_is_same_form(LLVMValueRef Left, LLVMValueRef Right) {
  auto *Expression = dyn_cast<ConstantExpr>(unwrap(Left));
  return unwrap(Left)->getValueID() == unwrap(Right)->getValueID() &&
         (!Expression || Expression->getOpcode() == unwrap<ConstantExpr>(Right)->getOpcode());
}

} // extern "C"
