// Making and reading constants.
#include "bridge.h"

using namespace llvm;

namespace tailor {

LLVMValueRef tailor_constant_of_bits(LLVMTypeRef Of, const uint64_t *Words) {
  Type *Ty = unwrap(Of);
  APInt Bits = APInt(128, ArrayRef(Words, 2)).zextOrTrunc(Ty->getScalarSizeInBits());
  if (Ty->isIntOrIntVectorTy())
    return wrap(ConstantInt::get(Ty, Bits));
  return wrap(ConstantFP::get(Ty, APFloat(Ty->getScalarType()->getFltSemantics(), Bits)));
}

LLVMValueRef tailor_splat_value(LLVMValueRef Vector) {
  return wrap(unwrap<Constant>(Vector)->getSplatValue());
}

bool tailor_constant_bits(LLVMValueRef Constant, uint64_t *Words) {
  APInt Bits;
  if (auto *Float = dyn_cast<ConstantFP>(unwrap(Constant)))
    Bits = Float->getValue().bitcastToAPInt();
  else if (auto *Int = dyn_cast<ConstantInt>(unwrap(Constant)))
    Bits = Int->getValue();
  else
    return false;
  if (Bits.getBitWidth() > 128)
    return false;
  Bits = Bits.zext(128);
  Words[0] = Bits.extractBitsAsZExtValue(64, 0);
  Words[1] = Bits.extractBitsAsZExtValue(64, 64);
  return true;
}

} // namespace tailor
