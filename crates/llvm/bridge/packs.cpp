// What builtin packs and the other architectures need of LLVM. The Rust half is src/packs.
#include "text.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

using namespace llvm;
using namespace tailor;

extern "C" {

LLVMValueRef tailor_intrinsic_of_type(LLVMModuleRef Mod, Str Name, LLVMTypeRef Signature) {
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  SmallVector<Type *> Overloads;
  if (!ID || !Intrinsic::getIntrinsicSignature(ID, unwrap<FunctionType>(Signature), Overloads))
    return nullptr;
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(Mod), ID, Overloads));
}

bool tailor_is_library_function(LLVMValueRef Fn) {
  auto &F = *unwrap<Function>(Fn);
  LibFunc Ignored;
  return TargetLibraryInfoImpl(F.getParent()->getTargetTriple()).getLibFunc(F, Ignored);
}

void tailor_describe_at(LLVMValueRef Fn, LLVMValueRef Model) {
  auto &F = *unwrap<Function>(Fn);
  DISubprogram *Like = unwrap<Function>(Model)->getSubprogram();
  if (!Like)
    return;
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Like->getUnit());
  auto *Own = Builder.createFunction(Like->getFile(), F.getName(), "", Like->getFile(),
                                     Like->getLine(), Like->getType(), Like->getLine(),
                                     DINode::FlagArtificial, Like->getSPFlags());
  Builder.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      I.setDebugLoc(DILocation::get(F.getContext(), Like->getLine(), 0, Own));
}

LLVMValueRef tailor_build_broadcast(LLVMBuilderRef Builder, unsigned Lanes, LLVMValueRef Scalar) {
  return wrap(unwrap(Builder)->CreateVectorSplat(Lanes, unwrap(Scalar)));
}

int tailor_aarch64_cpu_supports_bit(Str Name) {
  auto Info = AArch64::parseFMVExtension(Name);
  return Info && Info->FeatureBit ? *Info->FeatureBit : -1;
}

int tailor_riscv_cpu_supports_bit(Str Name) {
  auto [Group, Bit] = RISCVISAInfo::getRISCVFeaturesBitsInfo(Name);
  return Bit < 0 ? -1 : 64 * Group + Bit;
}

void tailor_module_warning(LLVMContextRef Context, Str Message) {
  unwrap(Context)->diagnose(DiagnosticInfoGeneric(Message.ref(), DS_Warning));
}

} // extern "C"
