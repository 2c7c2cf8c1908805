// Metadata nodes, and their attachment to instructions, symbols and modules.
#include "bridge.h"

using namespace llvm;

namespace tailor {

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

LLVMMetadataRef tailor_loop_metadata(LLVMContextRef Context, LLVMMetadataRef *Hints, size_t Count) {
  SmallVector<Metadata *> Operands{nullptr};
  Operands.append(unwrap(Hints), unwrap(Hints) + Count);
  auto *Node = MDNode::getDistinct(*unwrap(Context), Operands);
  Node->replaceOperandWith(0, Node);
  return wrap(Node);
}

void tailor_set_named_metadata(LLVMModuleRef Mod, Str Name, bool Present) {
  NamedMDNode *Node = unwrap(Mod)->getOrInsertNamedMetadata(Name);
  if (!Present)
    Node->eraseFromParent();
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

void tailor_copy_attachments(LLVMValueRef To, LLVMValueRef From) {
  unwrap<Instruction>(To)->copyMetadata(*unwrap<Instruction>(From));
}

} // namespace tailor
