#include "fp/limits.h"

#include "clang/Lex/LiteralSupport.h"

using namespace clang;

void tailor::spellLimitExactly(Preprocessor &PP, Token &Number) {
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Place = Number.getLocation();
  // <math.h> has a spelling of its own for one of them.
  if (!Place.isMacroID() ||
      (!Sources.isWrittenInBuiltinFile(Sources.getSpellingLoc(Place)) &&
       !(Sources.isInSystemMacro(Place) &&
         PP.getImmediateMacroName(Sources.getTopMacroCallerLoc(Place)) == "MAXFLOAT")))
    return;
  std::string Spelling = PP.getSpelling(Number);
  const TargetInfo &Target = PP.getTargetInfo();
  NumericLiteralParser Literal(Spelling, Place, Sources, PP.getLangOpts(), Target,
                               PP.getDiagnostics());
  if (Literal.hadError || !Literal.isFloatingLiteral() || Literal.getRadix() != 10)
    return;
  llvm::APFloat Value(Literal.isFloat16    ? Target.getHalfFormat()
                      : Literal.isFloat    ? Target.getFloatFormat()
                      : Literal.isLong     ? Target.getLongDoubleFormat()
                      : Literal.isFloat128 ? Target.getFloat128Format()
                                           : Target.getDoubleFormat());
  Literal.GetFloatValue(Value, llvm::RoundingMode::NearestTiesToEven);
  char Digits[64];
  Value.convertToHexString(Digits, /*HexDigits=*/0, /*UpperCase=*/false,
                           llvm::RoundingMode::NearestTiesToEven);
  PP.CreateString(Digits + Spelling.substr(Literal.getLiteralDigits().size()), Number, Place,
                  Place);
}
