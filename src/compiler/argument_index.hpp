#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/state_table.hpp"

namespace formic::compiler {

/// What the states of a behaviour give under `with`, for code that belongs to no state.
class ArgumentIndex {
public:
    void add(StateIndex state, const model::State& source) {
        for (const auto& [name, value, parameter] : source.arguments) {
            if (!parameter) continue;
            if (value.value != name.value) computed_.insert(name.value);
            std::vector<StateIndex>& states = givers_[parameter->name.where.file.get()];
            if (states.empty() || states.back() != state) states.push_back(state);
        }
    }

    /// Whether some state gives a param of this name more than the param itself.
    [[nodiscard]] bool is_computed(std::string_view name) const { return computed_.contains(name); }
    /// The states that give params of the text's file, in order.
    [[nodiscard]] std::span<const StateIndex> givers(const Text& text) const {
        const auto found = givers_.find(text.where.file.get());
        return found != givers_.end() ? found->second : std::span<const StateIndex>();
    }
    /// The state from which the text reads them.
    [[nodiscard]] StateIndex scope_of(const Text& text) const {
        return givers(text).empty() ? runtime::root_state : givers(text).front();
    }

private:
    std::unordered_set<std::string_view> computed_;
    std::unordered_map<const SourceFile*, std::vector<StateIndex>> givers_;
};

}  // namespace formic::compiler
