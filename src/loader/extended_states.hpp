// Finding the states that the `extend` of one file names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "loader/joined_state.hpp"

namespace formic::loader {

class ExtendedStates {
public:
    /// `root` is where the root of `file` has been joined.
    ExtendedStates(JoinedState& root, const Draft& file, const FileLinks& links, Draft& result)
        : root_(root), file_(file), links_(links), result_(result), changed_(&root) {}

    /// By its path, or by an ending of that which no other state of the used files has. Null after an error.
    /// The caller may add to it before the next call.
    JoinedState* find(const Text& name);

private:
    void add_children(JoinedState& state, std::size_t depth);
    [[nodiscard]] bool is_used(const JoinedState& state) const { return links_.uses(&file_, state.writer); }
    /// The state above the `ending` of this one's path, or null if it ends otherwise.
    [[nodiscard]] const JoinedState* above(const JoinedState& state, std::string_view ending) const;
    [[nodiscard]] std::string path_of(const JoinedState& state) const;
    void report_missing(const Text& name);

    JoinedState& root_;
    const Draft& file_;
    const FileLinks& links_;
    Draft& result_;
    JoinedState* changed_;  ///< States inside it may be missing from those below.
    std::vector<const JoinedState*> in_order_;
    std::unordered_map<const JoinedState*, std::size_t> depths_;
    std::unordered_map<std::string_view, std::vector<JoinedState*>> by_last_word_;
    std::unordered_set<const JoinedState*> found_;
};

}  // namespace formic::loader
