// Lists what a file shares with other files. The IR has lost the types behind its pointers.
#include "reparse/boundary.h"
#include "clang/walk.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace {

class Lister {
  ASTContext &Context;
  llvm::DenseSet<const Type *> Seen;

  std::string spell(QualType T) const {
    return T.getCanonicalType().getAsString(Context.getPrintingPolicy());
  }

  void note(const Twine &Thing, const Twine &Shape, const Decl *Place, const Twine &Route) {
    Text += (Thing + "\t" + Shape + "\t" + Twine(Place->getLocation().getRawEncoding()) + "\t" +
             Route + "\n")
                .str();
  }

  void noteValue(const ValueDecl *D) {
    std::string Name = "'" + D->getQualifiedNameAsString() + "'";
    note(Name, "'" + spell(D->getType()) + "'", D, "");
    reach(D->getType(), D);
  }

  void noteLayout(QualType T, const RecordDecl *Record, const NamedDecl *From) {
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    std::string Shape = (Twine(Layout.getSize().getQuantity()) + " bytes, aligned to " +
                         Twine(Layout.getAlignment().getQuantity()) + ", {")
                            .str();
    if (auto *Class = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        Shape += " " + spell(Base.getType()) + ";";
    for (const FieldDecl *Field : Record->fields())
      Shape += (" " + spell(Field->getType()) + " " + Field->getName() + " at bit " +
                Twine(Layout.getFieldOffset(Field->getFieldIndex())) + ";")
                   .str();
    note("'" + spell(T) + "'", Shape + " }", From,
         ", which other files reach through '" + From->getQualifiedNameAsString() + "',");
  }

  /// Notes every record that can be reached from a type.
  void reach(QualType Start, const NamedDecl *From) {
    SmallVector<QualType> Work{Start};
    while (!Work.empty()) {
      QualType T = Work.pop_back_val().getCanonicalType().getUnqualifiedType();
      if (T->isDependentType() || !Seen.insert(T.getTypePtr()).second)
        continue;
      if (QualType Pointee = T->getPointeeType(); !Pointee.isNull()) {
        Work.push_back(Pointee);
      } else if (const ArrayType *Array = T->getAsArrayTypeUnsafe()) {
        Work.push_back(Array->getElementType());
      } else if (auto *Signature = T->getAs<FunctionProtoType>()) {
        Work.push_back(Signature->getReturnType());
        llvm::append_range(Work, Signature->getParamTypes());
      } else if (const RecordDecl *Record = T->getAsRecordDecl();
                 Record && Record->isCompleteDefinition() && !Record->isInvalidDecl()) {
        noteLayout(T, Record, From);
        for (const FieldDecl *Field : Record->fields())
          Work.push_back(Field->getType());
        if (auto *Class = dyn_cast<CXXRecordDecl>(Record))
          for (const CXXBaseSpecifier &Base : Class->bases())
            Work.push_back(Base.getType());
      }
    }
  }

public:
  std::string Text;

  explicit Lister(ASTContext &Context) : Context(Context) {}

  // Each level has its own copy of an inline function, so only the others cross the boundary.
  void visit(FunctionDecl *D) {
    if (D->isTemplated() || !D->isExternallyVisible() || D->isDeleted() || D->getBuiltinID())
      return;
    const FunctionDecl *Definition = D->getDefinition();
    GVALinkage Linkage =
        Definition ? Context.GetGVALinkageForFunction(Definition) : GVA_AvailableExternally;
    if (Linkage == GVA_AvailableExternally ? !D->isUsed() || D->isInlined()
                                           : isDiscardableGVALinkage(Linkage))
      return;
    noteValue(D);
    if (auto *Method = dyn_cast<CXXMethodDecl>(D);
        Method && Method->isImplicitObjectMemberFunction())
      reach(Method->getThisType(), D);
  }

  void visit(VarDecl *D) {
    if (D->isTemplated() || !D->hasGlobalStorage() || !D->isExternallyVisible())
      return;
    bool IsDiscardable = isDiscardableGVALinkage(Context.GetGVALinkageForVariable(D));
    bool IsDefined = D->isThisDeclarationADefinition() && !IsDiscardable;
    if ((D->isUsed() || IsDefined) && !(IsDiscardable && D->getType().isConstant(Context)))
      noteValue(D);
  }

  // The linker keeps one file's table of virtual functions for all.
  void visit(CXXRecordDecl *D) {
    if (D->isThisDeclarationADefinition() && !D->isTemplated() && D->isDynamicClass() &&
        D->isExternallyVisible()) {
      reach(Context.getCanonicalTagType(D), D);
      for (const CXXMethodDecl *Method : D->methods())
        if (Method->isVirtual())
          noteValue(Method);
    }
  }
};

} // namespace

std::string tailor::describeBoundary(ASTContext &Context) {
  Lister List(Context);
  forEachDeclaration(Context.getTranslationUnitDecl(), Instances::Visit, [&](Decl *D) {
    llvm::TypeSwitch<Decl *>(D).Case<FunctionDecl, VarDecl, CXXRecordDecl>(
        [&](auto *Shared) { List.visit(Shared); });
  });
  return std::move(List.Text);
}
