#include "reparse/survey.h"

#include "clang/Basic/Builtins.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"

using namespace clang;
using namespace tailor;

Surveyor::Surveyor(RawFile &File) : File(File) {
  std::vector<std::string> Names;
  tailor_reparse_watched(&File, into(Names));
  for (StringRef Name : Names)
    Watched.insert(File.PP.getIdentifierInfo(Name));
  File.PP.setPreprocessToken(true);
}

void Surveyor::LexedFileChanged(FileID ID, LexedFileChangeReason, SrcMgr::CharacteristicKind,
                                FileID, SourceLocation) {
  const SourceManager &Sources = File.PP.getSourceManager();
  if (auto Entry = Sources.getFileEntryRefForID(ID); Entry && Entered.insert(*Entry).second)
    Files.push_back(
        {WordKind::String, str(Entry->getName()), wrap(Sources.getLocForStartOfFile(ID))});
}

void Surveyor::see(const Token &Seen) {
  const IdentifierInfo *Name =
      Seen.isAnnotation() || Seen.is(tok::raw_identifier) ? nullptr : Seen.getIdentifierInfo();
  if (!Name)
    return;
  // `__has_builtin` answers by the target's features.
  bool IsBuiltin =
      File.PP.isParsingIfOrElifDirective() && Name->getBuiltinID() >= Builtin::FirstTSBuiltin;
  if (!IsBuiltin && !Watched.contains(Name))
    return;
  const SourceManager &Sources = File.PP.getSourceManager();
  SourceLocation At = Sources.getExpansionLoc(Seen.getLocation());
  auto Entry = Sources.getFileEntryRefForID(Sources.getFileID(At));
  StringRef Resources = File.PP.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir;
  if (!Entry || (Sources.isInSystemHeader(At) &&
                 tailor_reparse_is_library(str(Entry->getName()), str(Resources))))
    return;
  Watched.erase(Name);
  Tests.push_back({WordKind::Other, str(Name->getName()), wrap(At)});
}
