#include "clang/types.h"

using namespace clang;
using namespace tailor;

namespace {

/// The types of a record's bases and fields.
SmallVector<QualType> partsOf(const RecordDecl *Record) {
  SmallVector<QualType> Parts;
  if (auto *Class = dyn_cast<CXXRecordDecl>(Record); Class && Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Parts.push_back(Base.getType());
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      Parts.push_back(Field->getType());
  return Parts;
}

bool holdsVector(const RecordDecl *Record) {
  auto Holds = [](QualType Type) {
    const clang::Type *Element = Type->getBaseElementTypeUnsafe();
    const RecordDecl *Inner = Element->getAsRecordDecl();
    return Inner ? holdsVector(Inner) : Element->isVectorType();
  };
  return llvm::any_of(partsOf(Record), Holds);
}

} // namespace

namespace tailor {

SmallVector<QualType> recordsWithVectors(ASTContext &Context) {
  llvm::SetVector<QualType, SmallVector<QualType>> Records;
  // Looking at a record may load more types from a precompiled header.
  for (size_t I = 0; I < Context.getTypes().size(); I++) {
    auto *Found = dyn_cast<RecordType>(Context.getTypes()[I]);
    RecordDecl *Record = Found ? Found->getDecl()->getDefinition() : nullptr;
    if (Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
        !Record->isDependentType() && holdsVector(Record))
      Records.insert(Context.getCanonicalTagType(Record));
  }
  return Records.takeVector();
}

TypeFacts tailor_type_facts(FileRef File, TypeRef Opaque) {
  const ASTContext &Context = File->Compiler->getASTContext();
  QualType Type = QualType::getFromOpaquePtr(Opaque);
  if (Type->isIncompleteType() || Type->isDependentType())
    return {TypeKind::Other, 0, 0, false};
  uint64_t Bits = Context.getTypeSize(Type);
  if (auto *Vector = Type->getAs<VectorType>())
    return {TypeKind::Vector, Bits, Context.getTypeSize(Vector->getElementType()), false};
  if (auto *Array = Context.getAsConstantArrayType(Type))
    return {TypeKind::Array, Bits, Array->getZExtSize(), false};
  if (RecordDecl *Record = Type->getAsRecordDecl())
    return {Record->isUnion() ? TypeKind::Union : TypeKind::Struct, Bits, 0,
            Record->canPassInRegisters() && !Record->hasFlexibleArrayMember()};
  TypeKind Kind = Type->isFloat128Type()       ? TypeKind::Quad
                  : Type->isRealFloatingType() ? TypeKind::Float
                  : Type->isFloatingType()     ? TypeKind::Complex
                                               : TypeKind::Other;
  return {Kind, Bits, 0, false};
}

void tailor_type_parts(TypeRef Opaque, Each<TypeRef> Visit) {
  QualType Type = QualType::getFromOpaquePtr(Opaque);
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    Visit(Array->getElementType().getAsOpaquePtr());
  else if (RecordDecl *Record = Type->getAsRecordDecl())
    for (QualType Part : partsOf(Record))
      Visit(Part.getAsOpaquePtr());
}

void tailor_types_passed_by(FunctionRef F, Each<TypeRef> Visit) {
  Visit(F->getReturnType().getAsOpaquePtr());
  for (const ParmVarDecl *Parameter : F->parameters())
    Visit(Parameter->getType().getAsOpaquePtr());
}

} // namespace tailor
