#include "save/tree_progress.hpp"

#include <algorithm>
#include <set>

#include "program/parallel_tally.hpp"
#include "save/finished_nodes.hpp"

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
          view_(view),
          finished_(earlier_, present_, matching) {}

    void carry_all() {
        for (const Running& run : progress_.running) {
            if (earlier_[run.place].kind == TreeKind::Claim && !matches_[run.place].kept) drop_claim(run);
        }
        if (const std::uint32_t running = carry(0); running != none) lead(0, running);
        for (const auto& [place, succeeded] : progress_.finished) finished_.add(place, succeeded);
        for (Running& run : progress_.running) {
            run.is_halted = !run.goes_on && !stays_open(run.place);
            if (run.goes_on) note_lost_finally(run.place);
        }
        std::erase_if(progress_.open, [&](std::uint32_t place) { return stays_open(place); });
        const auto add = [&](std::uint32_t place, bool succeeded, bool is_open) {
            view_.block().finished_steps.add(
                {view_.row_in_block(), state_, place, view_.frame_id(), succeeded, is_open});
        };
        for (const auto& [place, succeeded] : finished_.results) add(place, succeeded, false);
        for (const std::uint32_t place : open_) add(place, false, true);
        progress_.doubtful = std::move(finished_.doubtful);
    }

private:
    using Running = TreeProgress::Running;
    using Children = std::vector<std::uint32_t>;
    static constexpr std::uint32_t none = TreeMatching::none;

    // Nodes that do not simply go on.

    /// Only the child of a claim that holds its resource can go on as it is.
    void drop_claim(const Running& claim) {
        const std::uint32_t end = claim.place + earlier_[claim.place].size;
        if (suspends_child(TreeKind::Claim, claim.progress)) {
            if (own_matches_.empty()) own_matches_.assign(matches_.begin(), matches_.end());
            matches_ = own_matches_;
            for (std::uint32_t place = claim.place + 1; place < end; ++place) {
                own_matches_[place].kept = false;
                own_matches_[place].number = 0;
            }
        }
        if (claim.progress != claim_phase::revoked) return;
        // The claims inside it have lost their resources too.
        for (Running& run : progress_.running) {
            if (run.place <= claim.place || run.place >= end || earlier_[run.place].kind != TreeKind::Claim)
                continue;
            if (run.progress == claim_phase::holding) run.progress = claim_phase::revoked;
            if (run.progress == claim_phase::granted) run.progress = claim_phase::waiting;
        }
    }

    /// For a node with nothing left running below it. If it is kept, the tree takes it up again behind its
    /// finished steps, so its `finally` is not yet due.
    bool stays_open(std::uint32_t place) {
        if (!matches_[place].kept || earlier_[place].size == 1) return false;
        note_lost_finally(place);
        if (present_[matches_[place].now].has_finally) open_.insert(matches_[place].now);
        return true;
    }

    void note_lost_finally(std::uint32_t place) {
        if (earlier_[place].has_finally && !present_[matches_[place].now].has_finally)
            progress_.lost_parts.emplace_back(place, "the 'finally'");
    }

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
        if (children.empty()) return kind == Number ? carry_leaf(run) : none;
        const std::uint32_t below = enclose(run.place, carry(children[0]));
        if (kind != Number || !set_cell(run.place, run.progress)) return below;
        if (earlier_[run.place].kind == TreeKind::Claim) carry_claim(run);
        return matches_[run.place].now;
    }

    void carry_claim(const Running& run) {
        const TreeNode& node = *kept_with_cells(run.place);
        const std::uint32_t first = node.cell.value_or(0);
        view_.cell(first + claim_cell::owner) = static_cast<Word>(run.owner);
        view_.cell(first + claim_cell::owner + 1) = static_cast<Word>(run.owner >> 32U);
        if (node.claim && !node.claim->priority.empty())
            view_.cell(first + claim_cell::priority) = run.counter;
    }

    // A leaf may have its result, although it has not been driven since.
    std::uint32_t carry_leaf(const Running& run) {
        const TreeKind kind = earlier_[run.place].kind;
        Word progress = run.progress;
        if (kind == TreeKind::WaitFor && progress == wait_for_phase::heard && waits_for_another(run.place)) {
            progress = wait_for_phase::waiting;
            progress_.lost_parts.emplace_back(run.place, "the event");
        }
        if (set_cell(run.place, progress)) return matches_[run.place].now;
        if (kind == TreeKind::WaitFor && progress == wait_for_phase::heard) finished_.add(run.place, true);
        if (kind == TreeKind::Machine && progress > machine_phase::parked)
            finished_.add(run.place,
                          static_cast<Ending>(progress - machine_phase::parked) == Ending::Success);
        return none;
    }

    [[nodiscard]] bool waits_for_another(std::uint32_t place) const {
        if (matches_[place].now == none) return false;
        const NodeMemory& before = earlier_[place];
        const NodeMemory& after = present_[matches_[place].now];
        return (before.id.empty() || before.id != after.id) &&
               present_name(view_.program(), std::string(own_code_of(before))) != own_code_of(after);
    }

    std::uint32_t carry_task(const Running& run) {
        if (run.task->record != 0 && set_cell(run.place, run.task->record)) return matches_[run.place].now;
        // A result that a token has brought counts, although the node has not been driven since.
        const bool succeeded = run.task->result == detail::TaskResult::Success;
        // But no step may read a place that the node has not assigned.
        const std::uint32_t now = matches_[run.place].now;
        if (succeeded && now != none && !view_.program().tree_nodes[present_[now].source].assignment.empty())
            return none;
        if (succeeded || run.task->result == detail::TaskResult::Failure) finished_.add(run.place, succeeded);
        return none;
    }

    std::uint32_t carry_choice(const Running& run, const Children& children) {
        const TreeKind kind = earlier_[run.place].kind;
        const std::uint32_t chosen = children[run.progress - 1];
        const std::uint32_t number = matches_[chosen].number;
        const std::uint32_t below = carry(chosen);
        const std::uint32_t running = enclose(run.place, below);
        if (kind == TreeKind::Random || kind == TreeKind::Best) {
            // The choice stands even if the child must start again.
            const bool stands = running == none && number != 0 && set_cell(run.place, number);
            carry_spent(run, children, stands || running != none ? kept_with_cells(run.place) : nullptr);
            return stands ? matches_[run.place].now : running;
        }
        if (info_of(kind).repeats) return running;
        for (const std::uint32_t before : std::span(children).first(run.progress - 1)) {
            const std::uint32_t now = matches_[before].now;
            const bool is_behind =
                below != none && matches_[before].number != 0 && now + present_[now].size <= below;
            finished_.add(before, kind == TreeKind::Sequence, is_behind ? now : none);
        }
        for (const std::uint32_t later : std::span(children).subspan(run.progress)) {
            const std::uint32_t now = matches_[later].now;
            if (below != none && now != none && now + present_[now].size <= below)
                progress_.overtaken.push_back(later);
        }
        return running;
    }

    /// For `fall_through`. `now` is the present node, if that goes on.
    void carry_spent(const Running& run, const Children& children, const TreeNode* now) {
        const bool keeps = now != nullptr && now->falls_through;
        const bool chooses_once = earlier_[run.place].kind == TreeKind::Random;
        if (run.counter != 0 && !keeps && !chooses_once)
            progress_.lost_parts.emplace_back(run.place, "the failed choices");
        Word spent = run.counter;
        for (const std::uint32_t child : children) {
            if ((std::exchange(spent, spent >> 1U) & 1U) == 0) continue;
            const std::uint32_t number = keeps ? matches_[child].number : 0;
            if (number != 0) view_.cell(now->cell.value_or(0) + 1) |= Word{1} << (number - 1);
            if (chooses_once) finished_.add(child, false, number != 0 ? matches_[child].now : none);
        }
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
            finished_.add(child, succeeded, is_closed ? matches_[child].now : none);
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
    std::vector<TreeMatching::Node>
        own_matches_;  ///< What `matches_` shows, if this agent keeps less than others.
    StateIndex state_;
    const AgentView& view_;
    FinishedNodes finished_;
    std::set<std::uint32_t> open_;  ///< By their present places.
};

}  // namespace

bool is_sound_progress(TreeKind kind, std::size_t children, Word progress) {
    using enum TreeKindInfo::Progress;
    if (info_of(kind).progress == Child) return progress <= children;
    if (info_of(kind).progress == ChildSet) return children <= 32 && std::uint64_t{progress} >> children == 0;
    if (kind == TreeKind::Claim) return progress <= claim_phase::revoked;
    if (kind == TreeKind::WaitFor) return progress <= wait_for_phase::heard;
    return kind != TreeKind::Machine ||
           progress <= machine_phase::parked + static_cast<Word>(Ending::Failure);
}

void TreeProgress::carry_over(std::span<const NodeMemory> earlier, const TreeMatching& matching,
                              StateIndex state, const AgentView& view) {
    TreeCarrier(*this, earlier, matching, state, view).carry_all();
}

}  // namespace formic::runtime
