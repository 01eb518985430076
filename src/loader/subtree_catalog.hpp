// Which subtree a name means.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "loader/file_links.hpp"

namespace formic::loader {

struct SubtreeDefinition {
    const model::Subtree* subtree = nullptr;
    const Draft* file = nullptr;
};

/// The files whose subtrees can replace others in one tree.
struct SubtreeScope {
    std::vector<std::vector<const Draft*>> joined;  ///< To its state, and to each state around that.
    const Draft* source = nullptr;                  ///< What the nearest `from` names.

    bool operator<(const SubtreeScope& other) const {
        return std::tie(joined, source) < std::tie(other.joined, other.source);
    }
};

class SubtreeCatalog {
public:
    /// `user` is the place of the behaviour that all the files make up.
    SubtreeCatalog(const FileLinks& links, Location user, Draft& result)
        : links_(links), user_(std::move(user)), result_(result) {}

    // These give nothing after an error.
    /// What the code of `file` means by the name.
    std::optional<SubtreeDefinition> find(const Text& name, const Draft& file, const SubtreeScope& scope);
    /// The one that `from` takes, which nothing replaces.
    std::optional<SubtreeDefinition> find_in(const Text& name, const Draft& source);

    /// Reports the subtrees of a file that do not fit those which they replace.
    void check(const Draft& file) { names_of(file); }
    /// Those of the file, and of the files that it uses, that are abstract and have no replacement.
    std::vector<const model::Subtree*> abstract_in(const Draft& file);

private:
    using Rivals = std::vector<SubtreeDefinition>;
    using Names = std::map<std::string_view, Rivals>;

    /// The file's own subtrees, and else those of the files that it uses.
    const Names& names_of(const Draft& file);
    const Rivals* look_up(const Text& name, const Draft& file, std::string_view place);
    void offer(Rivals& rivals, const SubtreeDefinition& definition) const;
    std::optional<SubtreeDefinition> choose(const Text& name, Rivals rivals, bool is_choice_of_user);
    void check_params(const model::Subtree& replacement, const model::Subtree& replaced);

    const FileLinks& links_;
    Location user_;
    Draft& result_;
    std::map<const Draft*, Names> names_;
    std::set<std::pair<const model::Subtree*, const model::Subtree*>> compared_;
};

}  // namespace formic::loader
