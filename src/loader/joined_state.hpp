// A state while several files are written over each other in it.
#pragma once

#include <list>
#include <string>
#include <utility>
#include <vector>

#include "loader/arguments.hpp"
#include "loader/file_links.hpp"

namespace formic::loader {

struct JoinedState {
    JoinedState(Text called, const Draft& file, JoinedState* outer)
        : name(std::move(called)), writer(&file), parent(outer) {}

    /// Puts what `file` has written over what is there. `inside` takes the place of its children.
    void cover(model::State&& written, std::list<JoinedState> inside, const Draft& file,
               Diagnostics& diagnostics);
    /// Dotted, and empty for the root.
    [[nodiscard]] std::string path() const;
    [[nodiscard]] model::State finish(const FileLinks& links, Diagnostics& diagnostics) &&;

    Text name;
    const Draft* writer;  ///< The file that has it under `states`.
    JoinedState* parent;
    model::State body;  ///< Without its name, children and arguments.
    std::list<JoinedState> children;
    const Draft* tree_file = nullptr;
    std::vector<const Draft*> bases;  ///< The files whose roots are in it, each once.
    std::vector<Binding> bindings;    ///< Those that a file is given come before those that it gives.
};

}  // namespace formic::loader
