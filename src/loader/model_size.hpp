// What a copy of a model costs.
#pragma once

#include <cstddef>

#include "model/behavior.hpp"

namespace formic::loader {

struct ModelSize {
    std::size_t parts = 0;  ///< States, transitions and declarations.
    std::size_t bytes = 0;  ///< Of names and code, with what holds them.
    std::size_t text = 0;   ///< The bytes of names and code alone.
};

/// With all the states inside it.
ModelSize size_of(const model::State& state);
ModelSize size_of(const std::vector<model::Variable>& variables);
ModelSize size_without_children(const model::TreeNode& node);
ModelSize size_of_declarations(const model::Behavior& behavior);

}  // namespace formic::loader
