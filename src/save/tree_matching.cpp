#include "save/tree_matching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <tuple>

namespace formic::runtime {
namespace {

using NodePlaces = std::vector<std::uint32_t>;
constexpr std::uint32_t no_node = TreeMatching::none;

/// One version of the tree.
struct TreeVersion {
    std::span<const NodeMemory> nodes;
    NodePlaces parents;
    NodePlaces numbers;                 ///< Among its siblings, from 1.
    std::vector<std::size_t> contents;  ///< Equal for nodes that are alike with all below them.

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }
    [[nodiscard]] bool holds(std::uint32_t outer, std::uint32_t inner) const {
        return outer <= inner && inner < outer + nodes[outer].size;
    }
    [[nodiscard]] NodePlaces leaves() const {
        NodePlaces found;
        for (std::uint32_t place = 0; place < size(); ++place) {
            if (nodes[place].size == 1) found.push_back(place);
        }
        return found;
    }
};

/// Takes a name from the front of code that is not empty, or else one character.
std::string_view take_word(std::string_view& code) {
    const auto is_in_name = [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    };
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(code, is_in_name) - code.begin());
    const std::string_view word = code.substr(0, std::max<std::size_t>(length, 1));
    code.remove_prefix(word.size());
    return word;
}

std::string_view resource_of(const NodeMemory& claim) {
    return claim.while_running.empty() ? std::string_view() : claim.while_running[0].text;
}

/// Whether two claims have the same `of`, but for renamings.
bool claim_the_same(const NodeMemory& before, const NodeMemory& after, const ProgramData& program) {
    const std::optional<Claim>& claim = program.tree_nodes[after.source].claim;
    if (resource_of(before) != resource_of(after) &&
        (!claim || std::ranges::count(claim->earlier_names, resource_of(before)) == 0))
        return false;
    std::string_view earlier = before.code;
    std::string_view present = after.code;
    while (!earlier.empty() && !present.empty()) {
        const std::string_view was = take_word(earlier);
        const std::string_view is = take_word(present);
        if (was == is || (was == resource_of(before) && is == resource_of(after))) continue;
        const auto variable = std::ranges::find(program.variables, is, &Variable::name);
        if (variable == program.variables.end() || !variable->is_or_was_called(was)) return false;
    }
    return earlier.empty() && present.empty();
}

/// Whether an agent that goes on with the node may lose a part of it.
bool may_lose_part(const NodeMemory& before, const NodeMemory& after) {
    const bool chooses = before.kind == TreeKind::Random || before.kind == TreeKind::Best;
    return (before.has_finally && !after.has_finally) ||
           (chooses && before.while_running.size() > after.while_running.size()) ||
           (before.kind == TreeKind::WaitFor && before.code != after.code);
}

/// Goes from the surest evidence that two nodes are the same to the weakest.
class TreeMatcher {
public:
    TreeMatcher(std::span<const NodeMemory> earlier, std::span<const NodeMemory> present,
                std::span<const StateIndex> states, const ProgramData& program, bool by_code)
        : states_(states),
          program_(program),
          by_code_(by_code),
          earlier_(describe(earlier, true)),
          present_(describe(present, false)),
          pairs_(earlier.size(), present.size()) {}

    TreeMatching match() {
        pair_by_id();
        pair_unique_contents();
        pair_parents();
        if (likeness(0, 0) > 0) try_pair(0, 0);
        for (std::uint32_t place = 0; place < earlier_.size(); ++place) {
            if (const std::uint32_t now = pairs_.present_of(place);
                now != no_node && earlier_.nodes[place].size > 1)
                pair_lists(children_of(earlier_.nodes, place), children_of(present_.nodes, now));
        }
        pair_lists(earlier_.leaves(), present_.leaves());
        return conclude();
    }

private:
    using Content =
        std::tuple<TreeKind, std::string_view, std::string_view, StateIndex, std::vector<std::size_t>>;

    TreeVersion describe(std::span<const NodeMemory> nodes, bool is_earlier) {
        TreeVersion tree{nodes, NodePlaces(nodes.size(), no_node), NodePlaces(nodes.size(), 1),
                         std::vector<std::size_t>(nodes.size())};
        for (std::uint32_t place = tree.size(); place-- > 0;) {
            const NodeMemory& node = nodes[place];
            std::vector<std::size_t> below;
            for (const std::uint32_t child : children_of(nodes, place)) {
                below.push_back(tree.contents[child]);
                tree.parents[child] = place;
                tree.numbers[child] = static_cast<std::uint32_t>(below.size());
            }
            const bool has_code = by_code_ && node.machine == no_state;  // A machine may have been renamed.
            Content content{node.kind, node.task, has_code ? std::string_view(node.code) : std::string_view(),
                            is_earlier ? states_[node.machine] : node.machine, std::move(below)};
            tree.contents[place] = contents_.try_emplace(std::move(content), contents_.size()).first->second;
        }
        return tree;
    }

    [[nodiscard]] bool may_pair(std::uint32_t earlier, std::uint32_t present) const {
        const std::string& before = earlier_.nodes[earlier].id;
        const std::string& after = present_.nodes[present].id;
        return pairs_.are_free(earlier, present) && (before.empty() || after.empty() || before == after);
    }
    [[nodiscard]] bool do_the_same(const NodeMemory& before, const NodeMemory& after) const {
        return before.kind == after.kind && before.task == after.task &&
               states_[before.machine] == after.machine;
    }
    [[nodiscard]] unsigned likeness(std::uint32_t earlier, std::uint32_t present) const {
        const NodeMemory& before = earlier_.nodes[earlier];
        const NodeMemory& after = present_.nodes[present];
        if (!may_pair(earlier, present) || !do_the_same(before, after)) return 0;
        return likeness_of(before.code, after.code);
    }

    void try_pair(std::uint32_t earlier, std::uint32_t present) {
        if (!may_pair(earlier, present)) return;
        const bool are_alike = earlier_.contents[earlier] == present_.contents[present];
        for (std::uint32_t below = 0; below < (are_alike ? earlier_.nodes[earlier].size : 1); ++below) {
            if (may_pair(earlier + below, present + below)) pairs_.pair(earlier + below, present + below);
        }
    }

    // A subtree that is used twice has its ids twice, and those are left to their places.
    void pair_by_id() {
        std::map<std::string_view, std::array<NodePlaces, 2>> named;
        for (std::uint32_t place = 0; place < earlier_.size(); ++place)
            named[earlier_.nodes[place].id][0].push_back(place);
        for (std::uint32_t place = 0; place < present_.size(); ++place)
            named[present_.nodes[place].id][1].push_back(place);
        for (const auto& [id, sides] : named) {
            if (!id.empty() && sides[0].size() == 1 && sides[1].size() == 1)
                pairs_.pair(sides[0][0], sides[1][0]);
        }
    }

    void pair_unique_contents() {
        std::vector<std::array<NodePlaces, 2>> holders(contents_.size());
        for (std::uint32_t place = 0; place < earlier_.size(); ++place)
            holders[earlier_.contents[place]][0].push_back(place);
        for (std::uint32_t place = 0; place < present_.size(); ++place)
            holders[present_.contents[place]][1].push_back(place);
        for (std::uint32_t place = 0; place < earlier_.size(); ++place) {
            const auto& [before, after] = holders[earlier_.contents[place]];
            if (before.size() == 1 && after.size() == 1) try_pair(place, after[0]);
        }
    }

    // A node is the outermost one that has got what was below it. Where two have been merged, the outer one
    // lives on.
    void pair_parents() {
        std::map<std::uint32_t, std::uint32_t> claims;  // The earlier node by the present one.
        NodePlaces heirs(earlier_.size(), no_node);
        for (std::uint32_t place = earlier_.size(); place-- > 0;) {
            heirs[place] = pairs_.present_of(place);
            if (heirs[place] != no_node) continue;
            std::map<std::uint32_t, std::uint32_t> votes;
            for (const std::uint32_t child : children_of(earlier_.nodes, place)) {
                const std::uint32_t parent =
                    heirs[child] != no_node ? present_.parents[heirs[child]] : no_node;
                if (parent != no_node && likeness(place, parent) > 0)
                    votes[parent] += earlier_.nodes[child].size;
            }
            if (votes.empty()) continue;
            const std::uint32_t most =
                std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
            heirs[place] = std::ranges::find_if(votes, [&](const auto& vote) {
                               return present_.holds(vote.first, most);
                           })->first;
            claims[heirs[place]] = place;
        }
        for (const auto& [now, place] : claims) pairs_.pair(place, now);
    }

    void pair_lists(const NodePlaces& earlier, const NodePlaces& present) {
        ListPairing list(earlier.size(), present.size());
        for (std::uint32_t i = 0; i < earlier.size(); ++i) {
            const auto found = std::ranges::lower_bound(present, pairs_.present_of(earlier[i]));
            if (found != present.end() && *found == pairs_.present_of(earlier[i]))
                list.pair(i, static_cast<std::uint32_t>(found - present.begin()));
        }
        const auto are_alike = [&](std::uint32_t i, std::uint32_t j) {
            return may_pair(earlier[i], present[j]) &&
                           earlier_.contents[earlier[i]] == present_.contents[present[j]]
                       ? 1U
                       : 0U;
        };
        list.pair_neighbours(are_alike);
        std::multimap<std::size_t, std::uint32_t> moved;  // By content.
        for (std::uint32_t j = 0; j < present.size(); ++j) {
            if (list.earlier_of(j) == no_node && pairs_.earlier_of(present[j]) == no_node)
                moved.emplace(present_.contents[present[j]], j);
        }
        for (std::uint32_t i = 0; i < earlier.size(); ++i) {
            const auto first = moved.lower_bound(earlier_.contents[earlier[i]]);
            if (list.present_of(i) != no_node || first == moved.end() || are_alike(i, first->second) == 0)
                continue;
            list.pair(i, first->second);
            moved.erase(first);
        }
        list.pair_neighbours(
            [&](std::uint32_t i, std::uint32_t j) { return likeness(earlier[i], present[j]); });
        for (std::uint32_t i = 0; i < earlier.size(); ++i) {
            if (list.present_of(i) != no_node) try_pair(earlier[i], present[list.present_of(i)]);
        }
    }

    [[nodiscard]] bool can_go_on(const NodeMemory& before, const NodeMemory& after) const {
        if (!do_the_same(before, after)) return false;
        if (before.kind == TreeKind::Claim) return claim_the_same(before, after, program_);
        if (!by_code_) return true;
        // One that was endless has not counted.
        if (info_of(before.kind).value == TreeKindInfo::Meaning::Count)
            return !before.code.empty() || after.code.empty();
        // A task with other arguments would end with the result of what was not asked for.
        return before.task.empty() || before.code == after.code ||
               (!before.id.empty() && before.id == after.id);
    }

    /// Whether a running node can be put below this one, which has not run: it needs no code to start.
    [[nodiscard]] bool can_adopt(std::uint32_t present) const {
        using enum TreeKind;
        const TreeKind kind = present_.nodes[present].kind;
        return pairs_.earlier_of(present) == no_node &&
               (kind == Sequence || kind == Selector || kind == Invert || kind == Succeed || kind == Fail);
    }

    /// Whether the node is still below the nearest kept one above it, with nothing between them that stands
    /// in the way.
    [[nodiscard]] bool has_its_place(std::uint32_t place, const TreeMatching& matching) const {
        std::uint32_t above = earlier_.parents[place];
        std::uint32_t now_above = present_.parents[matching.nodes[place].now];
        if (above != no_node && matching.nodes[above].kept && matching.nodes[above].now == now_above)
            return true;
        // Several nodes that run at once could come to stand in one sequence.
        for (; above != no_node; above = earlier_.parents[above]) {
            if (info_of(earlier_.nodes[above].kind).progress == TreeKindInfo::Progress::ChildSet)
                return false;
            if (matching.nodes[above].kept) break;
        }
        while (now_above != no_node && can_adopt(now_above)) now_above = present_.parents[now_above];
        return now_above == (above != no_node ? matching.nodes[above].now : no_node);
    }

    [[nodiscard]] TreeMatching conclude() const {
        TreeMatching matching{std::vector<TreeMatching::Node>(earlier_.size()),
                              earlier_.size() == present_.size()};
        for (std::uint32_t place = 0; place < earlier_.size(); ++place) {
            TreeMatching::Node& node = matching.nodes[place];
            node.now = pairs_.present_of(place);
            const std::uint32_t parent = earlier_.parents[place];
            matching.unchanged = matching.unchanged && node.now == place && present_.parents[place] == parent;
            if (node.now == no_node) continue;
            node.kept =
                can_go_on(earlier_.nodes[place], present_.nodes[node.now]) && has_its_place(place, matching);
            matching.unchanged = matching.unchanged && node.kept &&
                                 !may_lose_part(earlier_.nodes[place], present_.nodes[node.now]);
            if (parent != no_node && matching.nodes[parent].kept &&
                matching.nodes[parent].now == present_.parents[node.now])
                node.number = present_.numbers[node.now];
            for (std::uint32_t above = present_.parents[node.now]; above != no_node;
                 above = present_.parents[above]) {
                const std::uint32_t before = pairs_.earlier_of(above);
                if (before != no_node && !earlier_.holds(before, place))
                    matching.nodes[before].has_gained = true;
            }
        }
        return matching;
    }

    std::span<const StateIndex> states_;
    const ProgramData& program_;
    bool by_code_;
    std::map<Content, std::size_t> contents_;
    TreeVersion earlier_;
    TreeVersion present_;
    ListPairing pairs_;
};

}  // namespace

TreeMatching TreeMatching::of(std::span<const NodeMemory> earlier, std::span<const NodeMemory> present,
                              std::span<const StateIndex> states, const ProgramData& program, bool by_code) {
    if (earlier.empty() || present.empty()) return {std::vector<Node>(earlier.size())};
    return TreeMatcher(earlier, present, states, program, by_code).match();
}

}  // namespace formic::runtime
