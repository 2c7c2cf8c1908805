#include "options/attributes.h"

using namespace clang;
using namespace tailor;

OptionAttributeInfo::OptionAttributeInfo(OptionAttribute Which)
    : FunctionAttribute(tailor_attribute_name(Which), Which != OptionAttribute::Clone),
      Which(Which) {}

ParsedAttrInfo::AttrHandling
OptionAttributeInfo::handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attribute) const {
  if (llvm::is_contained(
          {OptionAttribute::TargetVersion, OptionAttribute::Hot, OptionAttribute::Cold}, Which))
    applyClangs(S, D, Attribute);
  SmallVector<std::string> Numbers(Attribute.getNumArgs());
  SmallVector<Word> Arguments;
  for (auto [I, Number] : llvm::enumerate(Numbers)) {
    Expr *Given = Attribute.isArgExpr(I) ? Attribute.getArgAsExpr(I) : nullptr;
    Word &Read = Arguments.emplace_back(
        Word{WordKind::Other, {}, wrap(Given ? Given->getBeginLoc() : Attribute.getLoc())});
    if (!Given || Given->isValueDependent())
      continue;
    auto *Literal = dyn_cast<StringLiteral>(Given->IgnoreParenCasts());
    if (Literal && Literal->getCharByteWidth() == 1)
      Read = {WordKind::String, str(Literal->getString()), Read.Place};
    else if (auto Value = Given->getIntegerConstantExpr(S.Context))
      Read = {WordKind::Number, str(Number = toString(*Value, 10)), Read.Place};
  }
  RawFile &File = RawFile::of(S.PP);
  auto *Function = cast<FunctionDecl>(D);
  Words Given{Arguments.data(), Arguments.size()};
  if (tailor_leaves_attribute_to_clang(&File, Which, Function, Given)) {
    applyClangs(S, D, Attribute);
    return AttributeApplied;
  }
  bool IsApplied = File.Options && tailor_apply_attribute(&File, File.Options, Which, Function,
                                                          wrap(Attribute.getLoc()), Given);
  return IsApplied ? AttributeApplied : AttributeNotApplied;
}
