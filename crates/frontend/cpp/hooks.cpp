// Everything that the plugin adds to clang, in its order. Start reading here.
#include "hooks.h"
#include "options/attributes.h"

using namespace clang;
using namespace tailor;

ArrayRef<HookFactory *> tailor::allHooks() {
  static HookFactory *const Hooks[] = {
      // Hands `target` and its kin to the attributes below.
      hookAttributeNames,
      // Marks OpenMP regions and blocks, which inherit their function's options.
      hookOutlinedCode,
      // Gives each definition its options. What follows may ask for its target.
      hookDefinitions,
      // Carries rounding modes and precise regions into the IR.
      hookFloatingPoint,
      // Declares `__builtin_have_fma`.
      hookHaveFma,
      // Keeps track of `#pragma GCC target` and its kin.
      hookOptionPragmas,
      // Compiles the file again for each level, once the others are done with it.
      hookReparse,
  };
  return Hooks;
}

namespace {

template <OptionAttribute Kind> using Add = ParsedAttrInfoRegistry::Add<AttributeOfKind<Kind>>;

Add<OptionAttribute::Clone> Clone("clone", "");
Add<OptionAttribute::TargetClones> TargetClones("target_clones", "");
Add<OptionAttribute::Target> Target("target", "");
Add<OptionAttribute::TargetVersion> TargetVersion("target_version", "");
Add<OptionAttribute::Option> Option("option", "");
Add<OptionAttribute::Optimize> Optimize("optimize", "");
Add<OptionAttribute::Hot> Hot("hot", "");
Add<OptionAttribute::Cold> Cold("cold", "");

} // namespace
