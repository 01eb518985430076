#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_set>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

using Names = std::unordered_set<std::string>;

/// What a reader or the builder made of one behaviour, before it is compiled.
struct Draft {
    std::string file;
    std::optional<model::Behavior> model;  ///< Empty if nothing could be read.
    Diagnostics diagnostics;
    /// Names that the model lacks because of an error. Their uses are not errors of their own.
    Names dropped;
    /// The text that gives this draft again. Null if the file could not be read as text.
    std::shared_ptr<const SourceFile> source;
    std::size_t states_read = 0;
};

}  // namespace formic::formats
