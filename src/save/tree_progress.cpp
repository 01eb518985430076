#include "save/tree_progress.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "program/parallel_tally.hpp"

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
        if (const std::uint32_t running = carry(0); running != none) lead(0, running);
        for (const auto& [place, succeeded] : progress_.finished) finish(place, succeeded);
        for (const auto& [place, succeeded] : finished_)
            view_.block().finished_steps.add(
                {static_cast<Row>(view_.row() % block_rows), state_, place, view_.frame_id(), succeeded});
    }

private:
    using Running = TreeProgress::Running;
    using Children = std::vector<std::uint32_t>;
    static constexpr std::uint32_t none = TreeMatching::none;

    // Running nodes. Each of these gives the outermost present node that goes on for the earlier one, or
    // `none`.

    std::uint32_t carry(std::uint32_t place) {
        const auto run = std::ranges::lower_bound(progress_.running, place, {}, &Running::place);
        if (run == progress_.running.end() || run->place != place) return none;
        const std::uint32_t running = carry(*run);
        run->goes_on = running != none && running == matches_[place].now;
        return running;
    }

    std::uint32_t carry(const Running& run) {
        using enum TreeKindInfo::Progress;
        const Children children = children_of(earlier_, run.place);
        const TreeKindInfo::Progress kind = info_of(earlier_[run.place].kind).progress;
        if (kind == Child) return carry_choice(run, children);
        if (kind == ChildSet) return carry_set(run, children);
        if (kind == Task) return carry_task(run);
        const std::uint32_t below = children.empty() ? none : enclose(run.place, carry(children[0]));
        return kind == Number && set_cell(run.place, run.progress) ? matches_[run.place].now : below;
    }

    std::uint32_t carry_task(const Running& run) {
        if (run.task->record != 0 && set_cell(run.place, run.task->record)) return matches_[run.place].now;
        // A result that a token has brought counts, although the node has not been driven since.
        const bool succeeded = run.task->result == detail::TaskResult::Success;
        if (succeeded || run.task->result == detail::TaskResult::Failure) finish(run.place, succeeded);
        return none;
    }

    std::uint32_t carry_choice(const Running& run, const Children& children) {
        const TreeKind kind = earlier_[run.place].kind;
        const std::uint32_t chosen = children[run.progress - 1];
        const std::uint32_t number = matches_[chosen].number;
        const std::uint32_t below = carry(chosen);
        const std::uint32_t running = enclose(run.place, below);
        // The choice stands even if the child must start again.
        const bool chooses = kind == TreeKind::Random || kind == TreeKind::Best;
        if (chooses && running == none && number != 0 && set_cell(run.place, number))
            return matches_[run.place].now;
        if (chooses || info_of(kind).repeats) return running;
        for (const std::uint32_t before : std::span(children).first(run.progress - 1)) {
            const std::uint32_t now = matches_[before].now;
            const bool is_behind =
                below != none && matches_[before].number != 0 && now + present_[now].size <= below;
            finish(before, kind == TreeKind::Sequence, is_behind ? now : none);
        }
        for (const std::uint32_t later : std::span(children).subspan(run.progress)) {
            const std::uint32_t now = matches_[later].now;
            if (below != none && now != none && now + present_[now].size <= below)
                progress_.overtaken.push_back(later);
        }
        return running;
    }

    std::uint32_t carry_set(const Running& run, const Children& children) {
        const bool is_parallel = earlier_[run.place].kind == TreeKind::Parallel;
        const TreeNode* const now = kept_with_cells(run.place);
        auto open = static_cast<Word>(now != nullptr ? (std::uint64_t{1} << now->children.size()) - 1 : 0);
        std::vector<TreeProgress::Finished> ended;
        // Where the tally does not tell which have failed, the first ones count as the successes.
        Word successes_left = successes_in(run.counter);
        for (std::size_t i = 0; i < children.size(); ++i) {
            if ((run.progress >> i & 1U) != 0) {
                carry(children[i]);
                continue;
            }
            const bool succeeded =
                !is_parallel || ((run.counter & failure_mark(i)) == 0 && successes_left > 0);
            if (is_parallel && succeeded) --successes_left;
            ended.push_back({children[i], succeeded});
            const std::uint32_t number = matches_[children[i]].number;
            if (now != nullptr && number != 0) open &= ~(Word{1} << (number - 1));
        }
        Word tally = 0;
        for (const auto& [child, succeeded] : ended) {
            const bool is_closed = open != 0 && matches_[child].number != 0;
            if (is_closed) tally += succeeded ? 1 : failure_mark(matches_[child].number - 1);
            finish(child, succeeded, is_closed ? matches_[child].now : none);
        }
        if (now == nullptr || open == 0) return none;
        const bool has_had_turn = !is_parallel && run.counter > 0 && run.counter <= children.size();
        const Word turn = has_had_turn ? matches_[children[run.counter - 1]].number : 0;
        view_.cell(*now->cell) = open;
        view_.cell(*now->cell + 1) = is_parallel ? tally : turn;
        return matches_[run.place].now;
    }

    /// Has the node, if it is kept, run the present one that goes on below it.
    std::uint32_t enclose(std::uint32_t place, std::uint32_t below) {
        if (below == none || !matches_[place].kept) return below;
        lead(matches_[place].now, below);
        return matches_[place].now;
    }

    /// Has each present node on the way choose the child that leads to the running one.
    void lead(std::uint32_t from, std::uint32_t running) {
        while (from != running) {
            std::uint32_t child = from + 1;
            Word number = 1;
            for (; child + present_[child].size <= running; child += present_[child].size) ++number;
            const TreeNode& node = view_.program().tree_nodes[present_[from].source];
            if (node.numbers_child()) view_.cell(*node.cell) = number;
            from = child;
        }
    }

    // Finished nodes.

    /// `succeeded` is empty if the node may not have run. `passed` is a present node that will not be driven
    /// anyway, with all below it.
    void finish(std::uint32_t place, std::optional<bool> succeeded, std::uint32_t passed = none) {
        const std::uint32_t now = matches_[place].now;
        const NodeMemory& node = earlier_[place];
        const bool is_ahead =
            now != none && (passed == none || now < passed || now >= passed + present_[passed].size);
        const bool acts =
            node.kind == TreeKind::Do || node.kind == TreeKind::Task || node.kind == TreeKind::Machine;
        if (is_ahead && !matches_[place].has_gained && (succeeded || acts)) {
            finished_.emplace(now, succeeded.value_or(true));
            if (!succeeded) progress_.doubtful.push_back(place);
            passed = now;
        }
        const Children children = children_of(earlier_, place);
        // A sequence that has failed has run at least its leading steps that cannot fail.
        bool has_run = succeeded.has_value();
        for (const std::uint32_t child : children) {
            const bool cannot_fail =
                earlier_[child].kind == TreeKind::Do || earlier_[child].kind == TreeKind::Wait;
            finish(child,
                   has_run && cannot_fail && node.kind == TreeKind::Sequence ? true
                                                                             : result_below(node, succeeded),
                   passed);
            has_run = has_run && cannot_fail;
        }
    }

    /// That of each child of a node that has ended, if it follows from the node's own.
    static std::optional<bool> result_below(const NodeMemory& node, std::optional<bool> succeeded) {
        using enum TreeKind;
        if (!succeeded) return std::nullopt;
        if (node.kind == Invert) return !*succeeded;
        const bool all_succeed = node.kind == Sequence || node.kind == ReactiveSequence ||
                                 node.kind == RoundRobin || node.kind == Timeout || node.kind == Cooldown;
        const bool all_fail = node.kind == Selector || node.kind == ReactiveSelector;
        return (*succeeded ? all_succeed : all_fail) ? succeeded : std::nullopt;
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
