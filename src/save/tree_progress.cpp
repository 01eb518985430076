#include "save/tree_progress.hpp"

#include <algorithm>
#include <map>

namespace formic::runtime {
namespace {

class TreeCarrier {
public:
    TreeCarrier(TreeProgress& progress, std::span<const NodeMemory> earlier, const TreeMatching& matching,
                StateIndex state, const AgentView& view)
        : progress_(progress),
          earlier_(earlier),
          present_(view.program().memory.states[state].tree),
          matches_(matching.nodes),
          state_(state),
          view_(view) {}

    void carry_all() {
        carry(0);
        for (const auto& [place, succeeded] : progress_.finished) finish(place, succeeded);
        for (const auto& [place, succeeded] : finished_)
            view_.block().finished_steps.add(
                {static_cast<Row>(view_.row() % block_rows), state_, place, view_.frame_id(), succeeded});
    }

private:
    using Running = TreeProgress::Running;
    static constexpr std::uint32_t none = TreeMatching::none;

    /// Gives whether the node is running in the present tree.
    bool carry(std::uint32_t place) {
        const auto run = std::ranges::lower_bound(progress_.running, place, {}, &Running::place);
        if (run == progress_.running.end() || run->place != place) return false;
        return run->goes_on = carry(*run);
    }

    bool carry(const Running& run) {
        using enum TreeKindInfo::Progress;
        const std::vector<std::uint32_t> children = children_of(earlier_, run.place);
        switch (info_of(earlier_[run.place].kind).progress) {
        case None: return !children.empty() && carry(children[0]);
        case Child: return carry_choice(run, children);
        case ChildSet: return carry_set(run, children);
        case Number:
            if (!children.empty()) carry(children[0]);
            return set_cell(run.place, run.progress);
        case Task: break;
        }
        if (run.task->record != 0 && set_cell(run.place, run.task->record)) return true;
        // A result that a token has brought counts, although the node has not been driven since.
        const bool succeeded = run.task->result == detail::TaskResult::Success;
        if (succeeded || run.task->result == detail::TaskResult::Failure) finish(run.place, succeeded);
        return false;
    }

    bool carry_choice(const Running& run, const std::vector<std::uint32_t>& children) {
        const TreeKind kind = earlier_[run.place].kind;
        const std::uint32_t chosen = children[run.progress - 1];
        const std::uint32_t number = matches_[chosen].number;
        const bool child_runs = carry(chosen);
        // The choice stands even if the child must start again.
        const bool chooses = kind == TreeKind::Random || kind == TreeKind::Best;
        if (chooses) return number != 0 && set_cell(run.place, number);
        if (child_runs) set_cell(run.place, number);
        if (info_of(kind).repeats) return child_runs;
        for (const std::uint32_t before : std::span(children).first(run.progress - 1)) {
            const bool is_behind =
                child_runs && matches_[before].number != 0 && matches_[before].number < number;
            finish(before, kind == TreeKind::Sequence, is_behind ? matches_[before].now : none);
        }
        return child_runs;
    }

    // Only the number of a parallel's successes is known, so they count as those of the first that ended.
    bool carry_set(const Running& run, const std::vector<std::uint32_t>& children) {
        const bool is_parallel = earlier_[run.place].kind == TreeKind::Parallel;
        const TreeNode* const now = kept_with_cells(run.place);
        auto open = static_cast<Word>(now != nullptr ? (std::uint64_t{1} << now->children.size()) - 1 : 0);
        std::vector<TreeProgress::Finished> ended;
        for (std::size_t i = 0; i < children.size(); ++i) {
            if ((run.progress >> i & 1U) != 0) {
                carry(children[i]);
                continue;
            }
            ended.push_back({children[i], !is_parallel || ended.size() < run.counter});
            const std::uint32_t number = matches_[children[i]].number;
            if (now != nullptr && number != 0) open &= ~(Word{1} << (number - 1));
        }
        Word successes = 0;
        for (const auto& [child, succeeded] : ended) {
            const bool is_closed = open != 0 && matches_[child].number != 0;
            if (is_closed && succeeded) ++successes;
            finish(child, succeeded, is_closed ? matches_[child].now : none);
        }
        if (now == nullptr || open == 0) return false;
        const bool has_had_turn = run.counter > 0 && run.counter <= children.size();
        const Word turn = has_had_turn ? matches_[children[run.counter - 1]].number : 0;
        view_.cell(*now->cell) = open;
        view_.cell(*now->cell + 1) = is_parallel ? successes : turn;
        return true;
    }

    /// `passed` is a present node that will not be driven anyway, with all below it.
    void finish(std::uint32_t place, bool succeeded, std::uint32_t passed = none) {
        const std::uint32_t now = matches_[place].now;
        if (now != none && (passed == none || now < passed || now >= passed + present_[passed].size)) {
            finished_.emplace(now, succeeded);
            passed = now;
        }
        const bool below = earlier_[place].kind == TreeKind::Invert ? !succeeded : succeeded;
        for (const std::uint32_t child : children_of(earlier_, place)) finish(child, below, passed);
    }

    [[nodiscard]] const TreeNode* kept_with_cells(std::uint32_t place) const {
        if (!matches_[place].kept) return nullptr;
        const TreeNode& node = view_.program().tree_nodes[present_[matches_[place].now].source];
        return node.own_cells > 0 ? &node : nullptr;
    }
    bool set_cell(std::uint32_t place, Word value) {
        const TreeNode* const node = kept_with_cells(place);
        if (node != nullptr) view_.cell(*node->cell) = value;
        return node != nullptr;
    }

    TreeProgress& progress_;
    std::span<const NodeMemory> earlier_;
    std::span<const NodeMemory> present_;
    std::span<const TreeMatching::Node> matches_;
    StateIndex state_;
    const AgentView& view_;
    std::map<std::uint32_t, bool> finished_;  ///< Whether each succeeded, by its present place.
};

}  // namespace

void TreeProgress::carry_over(std::span<const NodeMemory> earlier, const TreeMatching& matching,
                              StateIndex state, const AgentView& view) {
    TreeCarrier(*this, earlier, matching, state, view).carry_all();
}

}  // namespace formic::runtime
