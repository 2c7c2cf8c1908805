// Lists what a file shares with other files. The IR has lost the types behind its pointers.
#include "reparse/boundary.h"
#include "clang/file.h"
#include "clang/walk.h"

#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/TypeSwitch.h"

#include <deque>

using namespace clang;
using namespace tailor;

namespace {

struct Node {
  StringRef Kind;
  std::string Key;
  SourceLocation Place;
  std::vector<std::string> Traits;
  /// What it holds or takes.
  SmallVector<QualType, 2> Types;
  SmallVector<unsigned> LeadsTo = {};
  /// Whether another file of the project may pass it values, or get them from it.
  bool IsLive = false;
  bool PassesWide = false;
};

class Lister {
  ASTContext &Context;
  const SourceManager &Sources;
  ASTNameGenerator Names;
  std::unique_ptr<ItaniumMangleContext> Mangler;
  std::deque<Node> Nodes;
  llvm::StringSet<> Symbols;
  llvm::DenseMap<const RecordDecl *, unsigned> Records;
  llvm::DenseSet<const Decl *> Opaque;
  bool HasOpaqueTypes = tailor_reparse_has_opaque_types();

  std::string spell(QualType T) const {
    // Whether a function throws is worked out only where it is used.
    if (T->isFunctionProtoType())
      T = Context.getFunctionTypeWithExceptionSpec(T, EST_None);
    return "'" + T.getCanonicalType().getAsString(Context.getPrintingPolicy()) + "'";
  }

  void addSymbol(StringRef Kind, const std::string &Name, const Decl *D, QualType T,
                 ArrayRef<QualType> Types) {
    if (Name.empty() || !Symbols.insert(Name).second)
      return;
    Nodes.push_back(
        {Kind, Name, D->getLocation(), {"the type " + spell(T)}, {Types.begin(), Types.end()}});
    auto *F = dyn_cast<FunctionDecl>(D);
    Nodes.back().IsLive = (D->isUsed() || (F && F->isDefined())) &&
                          !Sources.isInSystemHeader(D->getLocation()) && !D->hasAttr<TargetAttr>();
  }

  /// Whether this is a vector, or a structure of nothing else, that only AVX has a register for.
  bool isWide(QualType T) const {
    if (const RecordDecl *Record = T->getAsRecordDecl(); Record && Record->isCompleteDefinition())
      return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
        return isWide(Field->getType()) &&
               Context.getTypeSize(Field->getType()) == Context.getTypeSize(T);
      });
    return T->isVectorType() && Context.getTypeSize(T) > 128;
  }

  StringRef exposure(const NamedDecl *D, bool IsDefined) const {
    const LangOptions &Language = Context.getLangOpts();
    return IsDefined && Language.PICLevel && !Language.PIE && D->getVisibility() != HiddenVisibility
               ? "exported"
               : "linked";
  }

  /// Two files must list a symbol alike, though only one of them may use it.
  bool isDeclaredForAll(const Decl *D, TemplateSpecializationKind Kind) const {
    return !Sources.isInSystemHeader(D->getLocation()) && Kind != TSK_ImplicitInstantiation;
  }

  unsigned addRecord(const RecordDecl *Record) {
    auto [Known, IsNew] = Records.try_emplace(Record, Nodes.size());
    if (!IsNew)
      return Known->second;
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    Node Made{"type", spell(Context.getCanonicalTagType(Record)), Record->getLocation(), {}, {}};
    if (auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
      for (const CXXBaseSpecifier &Base : Class->bases()) {
        auto *Of = Base.getType()->getAsCXXRecordDecl();
        CharUnits At =
            Base.isVirtual() ? Layout.getVBaseClassOffset(Of) : Layout.getBaseClassOffset(Of);
        Made.Traits.push_back("the base " + spell(Base.getType()) + " at byte " +
                              std::to_string(At.getQuantity()));
        Made.Types.push_back(Base.getType());
      }
      for (const CXXMethodDecl *Method : Class->methods())
        if (Method->isVirtual()) {
          Made.Traits.push_back("the virtual function '" + Method->getNameAsString() +
                                "' of type " + spell(Method->getType()));
          Made.Types.push_back(Method->getType());
        }
    }
    for (const FieldDecl *Field : Record->fields()) {
      uint64_t Bit = Layout.getFieldOffset(Field->getFieldIndex());
      std::string At = Field->isBitField() ? " in " + std::to_string(Field->getBitWidthValue()) +
                                                 " bits from bit " + std::to_string(Bit)
                                           : " at byte " + std::to_string(Bit / 8);
      Made.Traits.push_back("'" + Field->getNameAsString() + "' of type " +
                            spell(Field->getType()) + At);
      Made.Types.push_back(Field->getType());
    }
    Made.Traits.push_back(std::to_string(Layout.getSize().getQuantity()) + " bytes");
    Nodes.push_back(std::move(Made));
    return Nodes.size() - 1;
  }

  /// Callers know nothing of a type that only this file defines.
  bool isOpaque(const RecordDecl *Record) const {
    auto *Class = dyn_cast<CXXRecordDecl>(Record);
    const RecordDecl *Pattern = Class ? Class->getTemplateInstantiationPattern() : nullptr;
    return Opaque.contains(Record->getCanonicalDecl()) ||
           (!Record->isInNamedModule() && Sources.isWrittenInMainFile(Sources.getExpansionLoc(
                                              (Pattern ? Pattern : Record)->getLocation())));
  }

  void follow(Node &From, QualType Given, bool IsPointee) {
    QualType T = Given.getCanonicalType();
    if (T->isDependentType())
      return;
    if (QualType Pointee = T->getPointeeType(); !Pointee.isNull()) {
      follow(From, Pointee, true);
    } else if (const ArrayType *Array = T->getAsArrayTypeUnsafe()) {
      follow(From, Array->getElementType(), IsPointee);
    } else if (auto *Atomic = T->getAs<AtomicType>()) {
      follow(From, Atomic->getValueType(), IsPointee);
    } else if (auto *Signature = T->getAs<FunctionType>()) {
      SmallVector<QualType> Passed{Signature->getReturnType()};
      if (auto *Prototype = dyn_cast<FunctionProtoType>(Signature))
        llvm::append_range(Passed, Prototype->getParamTypes());
      for (QualType Each : Passed) {
        From.PassesWide |= From.IsLive && isWide(Each);
        follow(From, Each, false);
      }
    } else if (const RecordDecl *Record = T->getAsRecordDecl();
               Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
               !(IsPointee && isOpaque(Record))) {
      From.LeadsTo.push_back(addRecord(Record));
    }
  }

  void noteName(const NamedDecl *D, QualType T) {
    const RecordDecl *Record = HasOpaqueTypes ? T->getAsRecordDecl() : nullptr;
    if (Record && tailor_reparse_is_opaque(str(D->getQualifiedNameAsString())))
      Opaque.insert(Record->getCanonicalDecl());
  }

public:
  explicit Lister(ASTContext &Context)
      : Context(Context), Sources(Context.getSourceManager()), Names(Context),
        Mangler(ItaniumMangleContext::create(Context, Context.getDiagnostics())) {}

  // Each level has its own copy of an inline function, unless a table leads to it.
  void visit(FunctionDecl *D) {
    if (D->isTemplated() || !D->isExternallyVisible() || D->isDeleted() || D->getBuiltinID() ||
        D->isInvalidDecl() || D->isConsteval() || isa<CXXDeductionGuideDecl>(D) ||
        D->getReturnType()->isUndeducedType())
      return;
    auto *Method = dyn_cast<CXXMethodDecl>(D);
    const FunctionDecl *Definition = D->getDefinition();
    GVALinkage Linkage =
        Definition ? Context.GetGVALinkageForFunction(Definition) : GVA_AvailableExternally;
    bool IsImported = Linkage == GVA_AvailableExternally;
    bool IsDefined = !IsImported && !isDiscardableGVALinkage(Linkage);
    bool IsWanted =
        D->isUsed() || (!D->isInlined() && isDeclaredForAll(D, D->getTemplateSpecializationKind()));
    if (!IsDefined && !(IsImported && IsWanted) && !(Method && Method->isVirtual() && D->isUsed()))
      return;
    SmallVector<QualType> Types{D->getType()};
    if (Method && Method->isImplicitObjectMemberFunction())
      Types.push_back(Method->getThisType());
    for (const std::string &Name :
         Method ? Names.getAllManglings(D) : std::vector{Names.getName(D)})
      addSymbol(exposure(D, IsDefined), Name, D, D->getType(), Types);
  }

  void visit(VarDecl *D) {
    if (D->isTemplated() || !D->hasGlobalStorage() || !D->isExternallyVisible() ||
        D->isInvalidDecl() || D->getType()->isUndeducedType())
      return;
    const VarDecl *Definition = D->getDefinition() ? D->getDefinition() : D->getActingDefinition();
    GVALinkage Linkage =
        Definition ? Context.GetGVALinkageForVariable(Definition) : GVA_AvailableExternally;
    bool IsImported = Linkage == GVA_AvailableExternally;
    bool IsMerged = !IsImported && isDiscardableGVALinkage(Linkage);
    if (IsMerged ? !D->isUsed() || D->getType().isConstant(Context)
                 : IsImported && !D->isUsed() &&
                       !isDeclaredForAll(D, D->getTemplateSpecializationKind()))
      return;
    addSymbol(IsMerged ? "merged" : exposure(D, !IsImported), Names.getName(D), D, D->getType(),
              D->getType());
  }

  void visit(RecordDecl *D) {
    if (D->isTemplated() || D->isInvalidDecl())
      return;
    QualType T = Context.getCanonicalTagType(D);
    noteName(D, T);
    auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (!Class || !D->isThisDeclarationADefinition() || !Class->isDynamicClass() ||
        !D->isExternallyVisible())
      return;
    // Its table of virtual functions, the table of those tables, and its `type_info`.
    std::string Table;
    llvm::raw_string_ostream Stream(Table);
    Mangler->mangleCXXVTable(Class, Stream);
    for (StringRef Start : {"_ZTV", "_ZTT", "_ZTI"})
      addSymbol("linked", (Start + StringRef(Table).substr(Start.size())).str(), D, T, T);
  }

  void visit(TypedefNameDecl *D) { noteName(D, D->getUnderlyingType()); }

  std::string describe() {
    std::string Text;
    llvm::raw_string_ostream Stream(Text);
    for (size_t Index = 0; Index < Nodes.size(); ++Index) {
      Node &Each = Nodes[Index];
      for (QualType T : Each.Types)
        follow(Each, T, false);
      Stream << Each.Kind << (Each.PassesWide ? " wide" : "") << '\t' << Each.Key << '\t'
             << wrap(Each.Place) << '\t';
      llvm::interleave(Each.LeadsTo, Stream, ",");
      Stream << '\t' << llvm::join(Each.Traits, "\t") << '\n';
    }
    return Text;
  }
};

} // namespace

std::string tailor::describeBoundary(ASTContext &Context) {
  Lister List(Context);
  forEachDeclaration(Context.getTranslationUnitDecl(), Instances::Visit, [&](Decl *D) {
    llvm::TypeSwitch<Decl *>(D).Case<FunctionDecl, VarDecl, RecordDecl, TypedefNameDecl>(
        [&](auto *Shared) { List.visit(Shared); });
  });
  return List.describe();
}
