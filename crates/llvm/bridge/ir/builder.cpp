// Making instructions.
#include "bridge.h"

using namespace llvm;

namespace tailor {

LLVMValueRef tailor_build_broadcast(LLVMBuilderRef Builder, uint32_t Lanes, LLVMValueRef Scalar) {
  return wrap(unwrap(Builder)->CreateVectorSplat(Lanes, unwrap(Scalar)));
}

} // namespace tailor
