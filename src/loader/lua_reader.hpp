#pragma once

#include <memory>

#include "formats/draft.hpp"

/// The optional Lua library defines this, and has the linker take it. Without that library its address is
/// null.
extern "C" [[gnu::weak]] void formic_read_lua(const std::shared_ptr<const formic::SourceFile>& file,
                                              formic::formats::Draft& draft);
