#pragma once

#include <formic/load.hpp>

namespace formic::testing {

/// `load_text`, compiled without FORMIC_WITH_LUA.
Result<Program> load_text_unlinked(SourceText source);

}  // namespace formic::testing
