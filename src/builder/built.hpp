// What a `Builder` has gathered, and its handles point to.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <vector>

#include <formic/builder.hpp>

#include "formats/draft.hpp"

namespace formic::builder {

/// The model keeps children in a vector, where a handle could not point to them.
struct BuiltState {
    BuiltBehavior* owner = nullptr;
    std::size_t depth = 0;
    model::State own;
    std::vector<const BuiltState*> children;
};

struct BuiltBehavior {
    formats::Draft draft;  ///< All but the model.
    model::Behavior declarations;
    std::list<BuiltState> states;  ///< The root is first.
    std::vector<BuiltState*> extensions;
};

/// Adds the variable, or else reports what is wrong with it and drops its name.
void declare(std::vector<model::Variable>& all, Role role, const Snippet& name,
             const Declaration& declaration, formats::Draft& draft);

model::TreeNode assemble(const tree::Node& node, Diagnostics& diagnostics);

inline Text text_of(const Snippet& snippet) {
    const auto length = static_cast<std::uint32_t>(snippet.text.size());
    return {snippet.text,
            {std::make_shared<SourceFile>(snippet.file, snippet.text, snippet.line), 0, length}};
}

}  // namespace formic::builder
