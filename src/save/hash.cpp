// The digest of a world. It covers only what can still matter, so it does not depend on what dead rows and
// idle clocks last held, nor on which params happen to have columns.
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "runtime/agents/agent_view.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::runtime {
namespace {

class Digest {
public:
    Digest() { XXH3_64bits_reset(&state_); }

    void add(std::uint64_t number) {
        if (used_ == pending_.size()) flush();
        pending_[used_++] = number;
    }
    void add(const Value& value) {
        for (std::uint32_t word = 0; word < words_in(value.type()); ++word)
            add(std::uint64_t{value.bits()[word]});
    }
    void add(Agent agent) { add(std::uint64_t{agent.generation} << 32U | agent.row); }
    void add_time(Flicks time) { add(static_cast<std::uint64_t>(time)); }
    void add_event(const EventType& event_type, Agent sender, const Word* payload) {
        add(std::uint64_t{event_type.symbol.id});
        add(sender);
        for (const Word word : std::span(payload, event_type.words())) add(std::uint64_t{word});
    }
    void add_text(std::string_view text) { add(XXH3_64bits(text.data(), text.size())); }
    std::uint64_t finish() {
        flush();
        const std::uint64_t digest = XXH3_64bits_digest(&state_);
        XXH3_64bits_reset(&state_);
        return digest;
    }

private:
    void flush() {
        XXH3_64bits_update(&state_, pending_.data(), std::exchange(used_, 0) * sizeof(std::uint64_t));
    }

    XXH3_state_t state_{};
    std::array<std::uint64_t, 512> pending_{};
    std::size_t used_ = 0;
};

/// Goes through the states of one agent, those in its columns or those in a frame of one of its stacks.
class StateWalk {
public:
    StateWalk(Digest& digest, const ProgramData& program, const AgentView& view,
              std::vector<WordPool::Id>* tasks = nullptr)
        : digest_(digest), program_(program), view_(view), tasks_(tasks) {}

    /// Adds the active states inside `outer`, starting with the region of `head`.
    void add_inside(StateIndex outer, StateIndex head) const {
        const StateIndex innermost = view_.innermost(program_.states[head].region);
        digest_.add(std::uint64_t{innermost});
        if (innermost == no_state) return;
        for (StateIndex index = innermost; index != outer; index = program_.states[index].parent)
            add_state(index);
        if (!program_.states[innermost].parallel) return;
        for (const StateIndex child : program_.children(innermost)) add_inside(innermost, child);
    }

private:
    void add_state(StateIndex index) const {
        const State& state = program_.states[index];
        if (state.entered) digest_.add_time(view_.clock(*state.entered));
        for (const std::uint32_t transition : state.transitions) {
            if (const auto& timer = program_.transitions[transition].timer)
                digest_.add_time(view_.clock(timer->deadline));
        }
        if (state.previous) digest_.add(cell(*state.previous));
        if (state.tree) add_running(*state.tree);
        for (WordPool::Id id = state.stack ? view_.cell(*state.stack) : 0; id != 0;) {
            const AgentView suspended = view_.in_frame(state, id);
            digest_.add(std::uint64_t{suspended.frame().depth()});
            if (state.previous) digest_.add(std::uint64_t{suspended.cell(*state.previous)});
            StateWalk(digest_, program_, suspended, tasks_).add_inside(index, index);
            id = suspended.frame().below();
        }
    }
    // What a task keeps is the host's, and may have padding, so it is left out.
    void add_running(TreeIndex index) const {
        const TreeNode& node = program_.tree_nodes[index];
        const Word first = node.cell ? view_.cell(*node.cell) : 0;
        digest_.add(std::uint64_t{first != 0 ? 1U : 0U});
        if (first == 0) return;
        if (node.kind == TreeKind::Task) {
            if (tasks_ != nullptr) tasks_->push_back(first);
            return digest_.add(static_cast<std::uint64_t>(TaskRecord::at(view_.block().tasks, first).result));
        }
        for (std::uint32_t which = 0; which < node.own_cells; ++which)
            digest_.add(cell(node.cell.value_or(0) + which));
        if (node.timer && node.kind != TreeKind::Cooldown)
            digest_.add_time(view_.clock(node.timer->deadline));
        if (node.numbers_child()) return add_running(node.children[first - 1]);
        for (const TreeIndex child : node.children) add_running(child);
    }
    [[nodiscard]] std::uint64_t cell(std::uint32_t index) const { return view_.cell(index); }

    Digest& digest_;
    const ProgramData& program_;
    AgentView view_;
    std::vector<WordPool::Id>* tasks_;
};

void add_machine(Digest& digest, const Crowd& crowd, std::uint32_t row) {
    const Storage& storage = crowd.storage();
    const ColumnSlots& slots = storage.slots();
    StateWalk(digest, crowd.program(), {crowd, row}).add_inside(no_state, root_state);
    for (Slot slot = slots.cooldowns; slot < slots.regions; ++slot)
        digest.add_time(storage.values<Flicks>(slot)[row]);
    for (Slot slot = slots.memories; slot < slots.kept; ++slot)
        digest.add(std::uint64_t{storage.values<StateIndex>(slot)[row]});

    const Pacing::Pace pace = crowd.pacing().pace(row);
    digest.add(std::uint64_t{pace.interval} << 32U | std::uint64_t{pace.wait} << 16U |
               (crowd.holds(row) & ~hold::between_turns));
    digest.add_time(pace.owed);
    if ((crowd.holds(row) & hold::paused) != 0) digest.add_time(crowd.pacing().paused_at(row));

    if (storage.has(slots.leader) && storage.values<Agent>(slots.leader)[row] != Agent{}) {
        digest.add(storage.values<Agent>(slots.leader)[row]);
        digest.add(std::uint64_t{storage.values<Word>(slots.squad_slot)[row]});
    }
    if (!storage.has(slots.kept)) return;
    const WordPool& pool = crowd.block_of(row).pool;
    for (EventQueue kept = storage.values<EventQueue>(slots.kept)[row]; kept.size > 0;) {
        const WordPool::Id id = kept.pop(pool);
        const QueuedEvent& letter = QueuedEvent::at(pool, id);
        digest.add(std::uint64_t{letter.only});
        digest.add_event(crowd.simulation().event_types()[letter.event_type], letter.sender,
                         QueuedEvent::payload(pool, id));
    }
}

void add_crowd(Digest& digest, const Crowd& crowd) {
    const Storage& storage = crowd.storage();
    const auto& declared = crowd.program().variables;
    digest.add_text(crowd.program().name);
    for (const Value& value : crowd.variables().shared()) digest.add(value);
    for (const std::uint32_t row : storage.free_rows()) digest.add(std::uint64_t{row});
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        digest.add(std::uint64_t{storage.roster().generations[row]});
        if (storage.agent_at(row) == Agent{}) continue;
        for (std::uint32_t variable = 0; variable < declared.size(); ++variable) {
            const Role role = declared[variable].role;
            if (role == Role::Global || (role == Role::Param && !crowd.variables().overridden(variable, row)))
                continue;
            if (role == Role::Param) digest.add(std::uint64_t{variable});
            digest.add(crowd.variables().get(variable, row));
        }
        add_machine(digest, crowd, row);
    }
}

}  // namespace

std::vector<WordPool::Id> tasks_of(const Crowd& crowd, std::uint32_t row) {
    Digest unused;
    std::vector<WordPool::Id> tasks;
    StateWalk(unused, crowd.program(), {crowd, row}, &tasks).add_inside(no_state, root_state);
    return tasks;
}

void digest_machines(const Crowd& crowd, std::span<Word> digests) {
    Digest digest;
    for (std::uint32_t row = 0; row < digests.size(); ++row) {
        const bool living = crowd.storage().agent_at(row) != Agent{};
        if (living) add_machine(digest, crowd, row);
        digests[row] = living ? static_cast<Word>(digest.finish()) : 0;
    }
}

std::uint64_t Simulation::hash() {
    if (!busy_) take_completions();
    Digest digest;
    digest.add(seed_);
    digest.add(static_cast<std::uint64_t>(context_.now));
    for (const auto& crowd : cast_.crowds) add_crowd(digest, *crowd);

    // Messages lie in no order, so their digests are summed.
    std::uint64_t mail = 0;
    Digest part;
    post_office_.for_each([&](const Message& message, const Word* payload) {
        part.add_event(event_types_[message.event_type], message.sender, payload);
        part.add(message.receiver);
        part.add_time(message.due);
        part.add(message.serial);
        part.add(std::uint64_t{message.label.id} << 1U | (message.from_host ? 1U : 0U));
        mail += part.finish();
    });
    digest.add(mail);
    return digest.finish();
}

}  // namespace formic::runtime
