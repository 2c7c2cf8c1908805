// Calls and invokes.
#include "bridge.h"

using namespace llvm;

namespace tailor {

void tailor_copy_call_attributes(LLVMValueRef Call, LLVMValueRef From) {
  auto *Source = unwrap(From);
  AttributeList List = isa<Function>(Source) ? cast<Function>(Source)->getAttributes()
                                             : cast<CallBase>(Source)->getAttributes();
  unwrap<CallBase>(Call)->setAttributes(List.removeFnAttributes(Source->getContext()));
}

} // namespace tailor
