// Operations on IR that LLVM's C interface lacks.
#include "text.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace tailor;

extern "C" {

LLVMValueRef tailor_clone_function(LLVMValueRef Fn) {
  ValueToValueMapTy Copies;
  return wrap(CloneFunction(unwrap<Function>(Fn), Copies));
}

LLVMValueRef tailor_move_body(LLVMValueRef Fn) {
  auto *From = unwrap<Function>(Fn);
  auto *To = Function::Create(From->getFunctionType(), From->getLinkage(), From->getAddressSpace(),
                              "", From->getParent());
  To->copyAttributesFrom(From);
  To->copyMetadata(From, 0);
  To->splice(To->begin(), From);
  for (auto [Old, New] : zip(From->args(), To->args())) {
    Old.replaceAllUsesWith(&New);
    New.setName(Old.getName());
  }
  From->setSubprogram(nullptr);
  From->setPersonalityFn(nullptr);
  return wrap(To);
}

void tailor_locate_at_start_of(LLVMValueRef Fn, LLVMValueRef Other) {
  DISubprogram *Original = unwrap<Function>(Other)->getSubprogram();
  if (!Original)
    return;
  auto Flags = (Original->getFlags() & ~DINode::FlagAllCallsDescribed) | DINode::FlagArtificial;
  DISubprogram *Copy = MDNode::replaceWithDistinct(Original->cloneWithFlags(Flags));
  Copy->replaceRetainedNodes(nullptr);
  auto *F = unwrap<Function>(Fn);
  F->setSubprogram(Copy);
  for (BasicBlock &Block : *F)
    for (Instruction &I : Block)
      I.setDebugLoc(DILocation::get(F->getContext(), Copy->getLine(), 0, Copy));
}

void tailor_drop_entry_data(LLVMValueRef Fn) {
  unwrap<Function>(Fn)->setPrefixData(nullptr);
  unwrap<Function>(Fn)->setPrologueData(nullptr);
}

void tailor_move_function_after(LLVMValueRef Fn, LLVMValueRef Previous) {
  auto *F = unwrap<Function>(Fn);
  auto &List = F->getParent()->getFunctionList();
  List.splice(std::next(unwrap<Function>(Previous)->getIterator()), List, F->getIterator());
}

bool tailor_is_interposable(LLVMValueRef Global) {
  return unwrap<GlobalValue>(Global)->isInterposable();
}

bool tailor_is_dso_local(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isDSOLocal(); }

void tailor_set_dso_local(LLVMValueRef Global, bool Local) {
  unwrap<GlobalValue>(Global)->setDSOLocal(Local);
}

void tailor_remove_dead_constant_users(LLVMValueRef Global) {
  unwrap<GlobalValue>(Global)->removeDeadConstantUsers();
}

bool tailor_has_address_taken_block(LLVMValueRef Fn) {
  return any_of(*unwrap<Function>(Fn), [](BasicBlock &Block) { return Block.hasAddressTaken(); });
}

bool tailor_entry_count(LLVMValueRef Fn, uint64_t *Count) {
  auto Profile = unwrap<Function>(Fn)->getEntryCount();
  *Count = Profile ? Profile->getCount() : 0;
  return Profile.has_value();
}

bool tailor_profile_summary(LLVMModuleRef Mod, uint64_t *Total, uint32_t *Counters) {
  Metadata *Stored = unwrap(Mod)->getProfileSummary(/*IsCS=*/false);
  std::unique_ptr<ProfileSummary> Summary(Stored ? ProfileSummary::getFromMD(Stored) : nullptr);
  *Total = Summary ? Summary->getTotalCount() : 0;
  *Counters = Summary ? Summary->getNumCounts() : 0;
  return bool(Summary);
}

void tailor_keep_symbols(LLVMModuleRef Mod, LLVMValueRef *Globals, size_t Count) {
  appendToCompilerUsed(*unwrap(Mod), ArrayRef(unwrap<GlobalValue>(Globals, Count), Count));
}

LLVMValueRef tailor_strip_constant_offset(LLVMModuleRef Mod, LLVMValueRef Pointer,
                                          int64_t *Offset) {
  const DataLayout &Layout = unwrap(Mod)->getDataLayout();
  APInt Sum(Layout.getIndexTypeSizeInBits(unwrap(Pointer)->getType()), 0);
  auto *Base = unwrap(Pointer)->stripAndAccumulateConstantOffsets(Layout, Sum, true);
  *Offset = Sum.getSExtValue();
  return wrap(Base);
}

void tailor_replace_and_simplify(LLVMValueRef Old, LLVMValueRef New) {
  replaceAndRecursivelySimplify(unwrap<Instruction>(Old), unwrap(New));
}

void tailor_remove_dead_blocks(LLVMValueRef Fn) { removeUnreachableBlocks(*unwrap<Function>(Fn)); }

LLVMBasicBlockRef tailor_split_block(LLVMValueRef First) {
  auto *I = unwrap<Instruction>(First);
  return wrap(I->getParent()->splitBasicBlock(I));
}

void tailor_replace_phi_predecessor(LLVMBasicBlockRef Block, LLVMBasicBlockRef Old,
                                    LLVMBasicBlockRef New) {
  unwrap(Block)->replacePhiUsesWith(unwrap(Old), unwrap(New));
}

bool tailor_inline_call(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallBase>(Call), Info, /*MergeAttributes=*/true).isSuccess();
}

void tailor_copy_call_attributes(LLVMValueRef Call, LLVMValueRef From) {
  auto *Source = unwrap(From);
  AttributeList List = isa<Function>(Source) ? cast<Function>(Source)->getAttributes()
                                             : cast<CallBase>(Source)->getAttributes();
  unwrap<CallBase>(Call)->setAttributes(List.removeFnAttributes(Source->getContext()));
}

void tailor_copy_debug_location(LLVMValueRef To, LLVMValueRef From) {
  unwrap<Instruction>(To)->setDebugLoc(unwrap<Instruction>(From)->getDebugLoc());
}

LLVMMetadataRef tailor_get_metadata(LLVMValueRef Owner, Str Kind) {
  if (auto *I = dyn_cast<Instruction>(unwrap(Owner)))
    return wrap(I->getMetadata(Kind));
  return wrap(unwrap<GlobalObject>(Owner)->getMetadata(Kind));
}

void tailor_set_metadata(LLVMValueRef Owner, Str Kind, LLVMMetadataRef Node) {
  auto *Attached = cast_or_null<MDNode>(unwrap(Node));
  if (auto *I = dyn_cast<Instruction>(unwrap(Owner)))
    I->setMetadata(Kind, Attached);
  else
    unwrap<GlobalObject>(Owner)->setMetadata(Kind, Attached);
}

LLVMMetadataRef tailor_loop_metadata(LLVMContextRef Context, LLVMMetadataRef *Hints, size_t Count) {
  SmallVector<Metadata *> Operands{nullptr};
  Operands.append(unwrap(Hints), unwrap(Hints) + Count);
  auto *Node = MDNode::getDistinct(*unwrap(Context), Operands);
  Node->replaceOperandWith(0, Node);
  return wrap(Node);
}

size_t tailor_metadata_size(LLVMMetadataRef Node) {
  auto *Tuple = dyn_cast<MDNode>(unwrap(Node));
  return Tuple ? Tuple->getNumOperands() : 0;
}

LLVMMetadataRef tailor_metadata_operand(LLVMMetadataRef Node, size_t Index) {
  return wrap(unwrap<MDNode>(Node)->getOperand(Index).get());
}

bool tailor_metadata_string(LLVMMetadataRef Node, Str *Text) {
  auto *String = dyn_cast<MDString>(unwrap(Node));
  if (String)
    *Text = str(String->getString());
  return String;
}

LLVMValueRef tailor_metadata_value(LLVMMetadataRef Node) {
  auto *Wrapped = dyn_cast<ValueAsMetadata>(unwrap(Node));
  return Wrapped ? wrap(Wrapped->getValue()) : nullptr;
}

bool tailor_verify_module(LLVMModuleRef Mod, Sink Error) {
  std::string Text;
  raw_string_ostream Stream(Text);
  bool Broken = verifyModule(*unwrap(Mod), &Stream);
  Error(Text);
  return !Broken;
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

} // extern "C"
