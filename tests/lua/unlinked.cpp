// A source file of a game that does not link formic::lua itself.
#undef FORMIC_WITH_LUA

#include "lua/unlinked.hpp"

namespace formic::testing {

Result<Program> load_text_unlinked(SourceText source) {
    return load_text(source);
}

}  // namespace formic::testing
