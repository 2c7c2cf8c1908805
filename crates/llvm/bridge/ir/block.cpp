// Basic blocks.
#include "bridge.h"

using namespace llvm;

namespace tailor {

void tailor_replace_phi_predecessor(LLVMBasicBlockRef Block, LLVMBasicBlockRef Old,
                                    LLVMBasicBlockRef New) {
  unwrap(Block)->replacePhiUsesWith(unwrap(Old), unwrap(New));
}

LLVMValueRef tailor_first_insertion_point(LLVMBasicBlockRef Of) {
  BasicBlock *Block = unwrap(Of);
  auto At =
      Block->isEntryBlock() ? Block->getFirstNonPHIOrDbgOrAlloca() : Block->getFirstInsertionPt();
  return At == Block->end() ? nullptr : wrap(&*At);
}

} // namespace tailor
