// Functions.
#include "bridge.h"

#include "llvm/CodeGen/StackProtector.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tailor {

bool tailor_entry_count(LLVMValueRef Fn, uint64_t *Count) {
  auto Profile = unwrap<Function>(Fn)->getEntryCount();
  *Count = Profile ? Profile->getCount() : 0;
  return Profile.has_value();
}

bool tailor_has_address_taken_block(LLVMValueRef Fn) {
  return any_of(*unwrap<Function>(Fn), [](BasicBlock &Block) { return Block.hasAddressTaken(); });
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

bool tailor_is_address_taken(LLVMValueRef Fn) { return unwrap<Function>(Fn)->hasAddressTaken(); }

bool tailor_needs_canary(LLVMValueRef Fn) {
  return SSPLayoutAnalysis::requiresStackProtector(unwrap<Function>(Fn));
}

void tailor_copy_type_marks(LLVMValueRef To, LLVMValueRef From) {
  for (unsigned Kind : {LLVMContext::MD_type, LLVMContext::MD_kcfi_type}) {
    SmallVector<MDNode *> Marks;
    unwrap<Function>(From)->getMetadata(Kind, Marks);
    for (MDNode *Mark : Marks)
      unwrap<Function>(To)->addMetadata(Kind, *Mark);
  }
}

void tailor_replace_address(LLVMValueRef Fn, LLVMValueRef New) {
  unwrap(Fn)->replaceUsesWithIf(unwrap(New), [](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return !Call || !Call->isCallee(&U);
  });
}

void tailor_add_structor(LLVMValueRef Fn, bool AtExit, uint32_t Priority) {
  auto *F = unwrap<Function>(Fn);
  (AtExit ? appendToGlobalDtors : appendToGlobalCtors)(*F->getParent(), F, Priority, nullptr);
}

bool tailor_verify_function(LLVMValueRef Fn, Sink Error) {
  std::string Text;
  raw_string_ostream Stream(Text);
  bool Broken = verifyFunction(*unwrap<Function>(Fn), &Stream);
  Error(Text);
  return !Broken;
}

} // namespace tailor
