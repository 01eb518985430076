// A part of `MemoryReader`, for its source file alone.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "save/memory_reader.hpp"

namespace formic::runtime {

template <class ViewOf>
void MemoryReader::note_ends(const Placement& placement, const ViewOf& view_of) {
    for (const auto& [state, ending] : placement.ends)
        ends_.push_back({view_of(state), program_.states[state].endings.value_or(0), ending});
}

/// The cursor of `walk_memory` for the description in a save. It takes each value from the save's numbers,
/// and puts it where the present behaviour has it, if anywhere.
class MemoryReader::SaveCursor {
public:
    SaveCursor(MemoryReader& reader, const AgentView& view, AgentRows rows, Placement* placement)
        : reader_(reader), program_(reader.program_), view_(view), rows_(rows), placement_(placement) {}

    void region(StateIndex /*tip*/) {}
    void state(StateIndex earlier) {
        step_ = &placement_->steps[next_step_++];
        now_ = step_->now;
        exits_ = now_ == no_state && reader_.exits_[earlier] != no_state;
        if (!exits_) return;
        for (const std::uint32_t row : rows_)
            reader_.departures.push_back(
                {.row = row, .order = order_of(LeavingStep::Exit), .cleanup = {reader_.exits_[earlier]}});
    }
    void lasting(StateIndex earlier) {
        now_ = reader_.matching_[earlier].now;
        lasting_state_ = earlier;
        exits_ = false;
    }
    void field(const MemoryField& field) {
        if (node_ != nullptr) return field_of_node(field);
        if (field.kind == MemoryField::Kind::Bookmark) return bookmark(field);
        // A cooldown may have moved to another state.
        const bool is_kept = now_ != no_state || field.kind == MemoryField::Kind::Cooldown;
        const Matching::Field& match = is_kept ? reader_.matching_[field] : gone;
        for (std::size_t left = rows_.size(); const std::uint32_t row : rows_) {
            const AgentView own = view_.at(row);
            const std::int64_t value = reader_.next_value(field, match, own);
            if (match.now != nullptr) own.set(*match.now, value);
            if (field.kind != MemoryField::Kind::Moment) continue;
            const Flicks time = reader_.times_in_state_[reader_.saved_.own_row(row)] =
                reader_.now_for(own) - value;
            if (exits_) reader_.departures[reader_.departures.size() - left--].cleanup.time_in_state = time;
        }
    }
    void history(StateIndex earlier) {
        const State& owner = program_.states[now_];
        for (const std::uint32_t row : rows_) {
            const Placement* const placement =
                reader_.next_placement(earlier, owner.memory ? now_ : no_state, Placement::Mode::Remembered);
            if (placement == nullptr || (placement->active.empty() && !owner.parallel)) continue;
            for (const StateIndex tip : placement->tips)
                view_.at(row).remembered(owner, program_.states[tip].region) = tip;
        }
    }
    template <class Visit>
    void for_each_agent(const Visit& visit) {
        for (const std::uint32_t& row : rows_) {
            SaveCursor agent(reader_, view_.at(row), {&row, 1}, nullptr);
            agent.step_ = step_;
            agent.now_ = now_;
            visit(agent);
        }
    }

    void previous(StateIndex /*earlier*/) {
        const auto children = static_cast<Word>(reader_.next(0, ~Word{0}));
        const auto& cell = program_.states[now_].previous;
        if (!cell) return;
        for (const Word child : {children >> 16U, children & 0xFFFFU}) {
            if (child >= earlier().states.size()) continue;
            const StateIndex now = reader_.matching_[static_cast<StateIndex>(child)].now;
            if (program_.states[now].parent == now_) note_child(view_.cell(*cell), now);
        }
    }

    Word progress(const NodeMemory& node) {
        using enum TreeKindInfo::Progress;
        const auto progress = static_cast<Word>(reader_.next(0, ~Word{0}));
        if (progress == 0) return 0;
        const TreeKindInfo::Progress kind = info_of(node.kind).progress;
        const bool runs_machine = node.machine != no_state && progress == machine_phase::active;
        if (runs_machine) reader_.running_machines_.push_back(node.machine);
        const SavedTask* const task = kind == Task ? reader_.next_task(node, view_.row()) : nullptr;
        const std::vector<NodeMemory>& tree = earlier().states[step_->earlier].tree;
        const auto place = static_cast<std::uint32_t>(&node - tree.data());
        const TreeNode* const present =
            keeps_tree() ? &program_.tree_nodes[program_.memory.states[now_].tree[place].source] : nullptr;
        const std::size_t children =
            present != nullptr ? present->children.size() : children_of(tree, place).size();
        is_frozen_ = place < frozen_end_;
        if (!is_sound_progress(node.kind, children, progress) || (runs_machine && is_frozen_)) reader_.fail();
        if (reader_.failed_) return 0;
        if (!is_frozen_ && suspends_child(node.kind, progress)) frozen_end_ = place + node.size;
        node_ = &node;
        if (present == nullptr) {
            reader_.tree_.running.push_back({.place = place, .progress = progress, .task = task});
        } else if (present->own_cells > 0) {
            view_.cell(*present->cell) = task != nullptr ? task->record : progress;
        }
        return progress;
    }
    void pass_over(const NodeMemory& /*parent*/) {}
    void end_tree() {
        node_ = nullptr;
        std::vector<StateIndex>& machines = reader_.running_machines_;
        std::sort(machines.begin(), machines.end());
        if (machines != step_->children) reader_.fail();
        machines.clear();

        TreeProgress& tree = reader_.tree_;
        read_finished_steps(step_->earlier, tree);
        if (tree.running.empty() && tree.finished.empty() && tree.open.empty()) return;
        if (!reader_.failed_) carry_over(tree);
        tree.running.clear();
        tree.finished.clear();
        tree.open.clear();
    }

    template <class Visit>
    void for_each_frame(StateIndex earlier, const Visit& visit) {
        const State& owner = program_.states[step_->stack_owner];
        auto depth = static_cast<Word>(reader_.next(0, reader_.end_ - reader_.next_));
        if (depth > 0 && !owner.stack) reader_.matching_.lose(Change::Part::Stack, earlier, 1);
        if (depth == 0) return;
        const std::size_t outer_order = reader_.frames_.size();
        reader_.frames_ = order_of(LeavingStep::Stack);
        reader_.frames_.push_back(0);
        for (WordPool::Id above = 0; depth > 0 && !reader_.failed_; --depth, ++reader_.frames_.back()) {
            const WordPool::Id id = owner.stack ? add_frame(owner, above, depth) : 0;
            SaveCursor frame(reader_, view_.in_frame(owner, id), rows_, nullptr);
            frame.now_ = step_->stack_owner;
            visit(frame);
            if (frame.placement_ == nullptr) return reader_.fail();
            reader_.complete(*frame.placement_, frame.view_, rows_);
            reader_.note_ends(*frame.placement_, [&](StateIndex state) {
                return state == step_->stack_owner ? view_ : frame.view_;
            });
            for (const StateIndex tip : frame.placement_->tips)
                frame.view_.frame().region(program_.states[tip].region) = tip;
            ++frame.placement_->uses;
            above = id;
        }
        reader_.frames_.resize(outer_order);
    }
    std::span<const StateIndex> suspended_inside(StateIndex earlier) {
        placement_ = reader_.next_placement(earlier, now_, Placement::Mode::Suspended);
        return placement_ != nullptr ? placement_->earlier_tips : std::span<const StateIndex>();
    }

private:
    // What leaving a state does, in order.
    enum class LeavingStep : std::uint8_t { Stack, Tree, Exit };

    static constexpr Matching::Field gone{};

    [[nodiscard]] const MemoryDescription& earlier() const { return reader_.saved_.description; }
    [[nodiscard]] bool keeps_tree() const {
        return now_ != no_state && reader_.matching_[step_->earlier].tree.unchanged;
    }
    // States are exited from the last written to the first.
    [[nodiscard]] std::vector<std::uint32_t> order_of(LeavingStep step) const {
        std::vector<std::uint32_t> order = reader_.frames_;
        order.insert(order.end(), {~std::uint32_t{step_->earlier}, static_cast<std::uint32_t>(step)});
        return order;
    }
    /// Nodes are halted in written order, each after those below it.
    [[nodiscard]] std::vector<std::uint32_t> order_of_node(std::uint32_t place) const {
        std::vector<std::uint32_t> order = order_of(LeavingStep::Tree);
        order.insert(order.end(), {place + earlier().states[step_->earlier].tree[place].size, ~place});
        return order;
    }
    void read_finished_steps(StateIndex state, TreeProgress& tree) {
        const auto nodes = static_cast<std::int64_t>(earlier().states[state].tree.size());
        while (const std::int64_t number = reader_.saved_.has_finished_steps ? reader_.next(0, nodes) : 0) {
            const auto place = static_cast<std::uint32_t>(number - 1);
            const std::int64_t result = reader_.next(0, open_step);
            result == open_step ? tree.open.push_back(place) : tree.finished.push_back({place, result != 0});
        }
    }
    void bookmark(const MemoryField& field) {
        for (const std::uint32_t row : rows_) {
            const auto number = static_cast<std::uint32_t>(reader_.next(0, UINT16_MAX));
            if (number == 0) continue;
            TreeProgress shelved;
            read_finished_steps(lasting_state_, shelved);
            if (!reader_.bookmarks_.put_back(field, {lasting_state_, number, shelved.finished},
                                             view_.at(row)))
                reader_.fail();
        }
    }
    void field_of_node(const MemoryField& field) {
        using enum MemoryField::Kind;
        const Matching::Field& match = now_ != no_state ? reader_.matching_[field] : gone;
        std::int64_t value = reader_.next_value(field, match, view_, is_frozen_);
        if (node_->kind == TreeKind::Claim) {
            const Flicks now = reader_.now_for(view_);
            // An agent of a group may have waited for longer than this world has run.
            if (field.kind == Moment)
                value = std::clamp(value, now - std::max(reader_.now_, longest_time / 2), now);
            if (field.kind == Number && std::isnan(std::bit_cast<float>(static_cast<Word>(value))))
                reader_.fail();
        }
        if (match.now != nullptr) return view_.set(*match.now, value);
        if (keeps_tree()) return;
        if (field.kind == Number) reader_.tree_.running.back().counter = static_cast<Word>(value);
        if (field.kind == Handle) reader_.tree_.running.back().owner = static_cast<std::uint64_t>(value);
    }
    /// Has the `finally` of a halted node run, if there is any.
    void clean_up(std::uint32_t place) {
        const StateMemory& before = earlier().states[step_->earlier];
        const Matching::State& match = reader_.matching_[step_->earlier];
        const std::uint32_t now = match.tree.nodes[place].now;
        const bool had_one = before.tree[place].has_finally;
        const bool has_one =
            now != TreeMatching::none && program_.memory.states[match.now].tree[now].has_finally;
        if (!(reader_.runs_earlier_code_ ? had_one : has_one)) {
            if (had_one) reader_.matching_.lose_part(step_->earlier, before.tree[place], "the 'finally'");
            return;
        }
        Cleanup cleanup =
            reader_.runs_earlier_code_ ? Cleanup{step_->earlier, place} : Cleanup{match.now, now};
        if (std::ranges::count(before.while_active, MemoryField::Kind::Moment, &MemoryField::kind) > 0)
            cleanup.time_in_state = reader_.times_in_state_[reader_.saved_.own_row(view_.row())];
        reader_.departures.push_back({view_.row(), order_of_node(place), nullptr, cleanup});
    }
    void carry_over(TreeProgress& tree) {
        const std::vector<NodeMemory>& nodes = earlier().states[step_->earlier].tree;
        if (now_ != no_state) tree.carry_over(nodes, reader_.matching_[step_->earlier].tree, now_, view_);
        for (const std::uint32_t place : tree.open) clean_up(place);
        for (const TreeProgress::Running& run : tree.running) {
            if (run.goes_on) continue;
            if (run.task != nullptr && run.task->record != 0)
                reader_.departures.push_back({view_.row(), order_of_node(run.place), run.task});
            if (run.is_halted) clean_up(run.place);
            reader_.bookmarks_.note_halt(run.place, {step_->earlier, run.progress, tree.finished}, view_);
            // A node that keeps nothing but its child's progress has no line of its own.
            const NodeMemory& node = nodes[run.place];
            if (now_ != no_state &&
                (node.size == 1 || info_of(node.kind).progress == TreeKindInfo::Progress::Number))
                reader_.matching_.lose_step(step_->earlier, node, "stopped");
        }
        for (const std::uint32_t place : std::exchange(tree.doubtful, {}))
            reader_.matching_.lose_step(step_->earlier, nodes[place], "passes over, as it may have run,");
        for (const std::uint32_t place : std::exchange(tree.overtaken, {}))
            reader_.matching_.lose_step(step_->earlier, nodes[place],
                                        "passes over, as it now comes earlier,");
        for (const auto& [place, part] : std::exchange(tree.lost_parts, {}))
            reader_.matching_.lose_part(step_->earlier, nodes[place], part);
    }
    WordPool::Id add_frame(const State& owner, WordPool::Id above, Word depth) {
        WordPool& pool = view_.block().pool;
        const WordPool::Id id = pool.add(StackFrame::size(owner));
        std::fill_n(pool[id], StackFrame::size(owner), 0);
        view_.in_frame(owner, id).frame().depth() = depth;
        Word& link = above != 0 ? view_.in_frame(owner, above).frame().below() : view_.cell(*owner.stack);
        link = id;
        return id;
    }

    MemoryReader& reader_;
    const ProgramData& program_;
    AgentView view_;
    AgentRows rows_;
    Placement* placement_;
    std::size_t next_step_ = 0;
    const Placement::Step* step_ = nullptr;
    StateIndex now_ = no_state;  ///< The present state that takes what is being read.
    bool exits_ = false;         ///< The last of the departures are those of its agents from that state.
    StateIndex lasting_state_ = no_state;  ///< The earlier one whose lasting fields are being read.
    const NodeMemory* node_ = nullptr;     ///< The running one whose fields are being read.
    bool is_frozen_ = false;               ///< It is below a claim that has suspended it.
    std::uint32_t frozen_end_ = 0;         ///< The place behind the last such claim.
};

}  // namespace formic::runtime
