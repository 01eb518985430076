// The digest of a world. It covers only what can still matter, so it does not depend on what dead rows and
// idle clocks last held, nor on which params happen to have columns. The user values are the
// host's, and are left out.
#include "save/hash.hpp"

#include <cstring>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "program/parallel_tally.hpp"
#include "runtime/agents/column_cursor.hpp"
#include "runtime/world/internals.hpp"
#include "save/packed_collections.hpp"

namespace formic::runtime {
namespace {

// Up to here they count one by one, which keeps the hashes that earlier releases gave.
constexpr std::size_t most_listed_dead_rows = 4096;

class Digest {
public:
    Digest() { XXH3_64bits_reset(&state_); }

    void add(std::uint64_t number) {
        if (used_ == pending_.size()) {
            flush();
            has_flushed_ = true;
        }
        pending_[used_++] = number;
    }
    void add(const Value& value) {
        for (std::uint32_t word = 0; word < words_in(value.type()); ++word)
            add(std::uint64_t{value.bits()[word]});
    }
    /// The same for one in a column.
    void add(const std::byte* value, std::uint32_t width) {
        if (width == sizeof(bool)) return add(std::to_integer<std::uint64_t>(*value));
        for (std::uint32_t offset = 0; offset < width; offset += sizeof(Word)) {
            Word word = 0;
            std::memcpy(&word, value + offset, sizeof word);
            add(std::uint64_t{word});
        }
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
        if (!std::exchange(has_flushed_, false))
            return XXH3_64bits(pending_.data(), std::exchange(used_, 0) * sizeof(std::uint64_t));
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
    bool has_flushed_ = false;
};

/// Digests what the agents of one table remember, but for their variables.
class MemoryHasher : public MemoryVisitor {
public:
    MemoryHasher(Digest& digest, const AgentTable& table)
        : digest_(digest),
          table_(table),
          program_(table.program()),
          lasting_(program_.cooldowns + program_.memories) {}

    void add(std::uint32_t row) {
        visit_memory(table_, row, *this, tips_);
        for (const std::int64_t value : lasting_) digest_.add_time(value);

        const Pacing::Pace pace = table_.pacing().pace(row);
        digest_.add(std::uint64_t{pace.interval} << 32U | std::uint64_t{pace.wait} << 16U |
                    (table_.holds(row) & ~hold::between_turns));
        digest_.add_time(pace.owed);
        if ((table_.holds(row) & hold::paused) != 0) digest_.add_time(table_.pacing().paused_at(row));

        const Storage& storage = table_.storage();
        const ColumnSlots& slots = storage.slots();
        if (storage.has(slots.leader) && storage.values<Agent>(slots.leader)[row] != Agent{}) {
            digest_.add(storage.values<Agent>(slots.leader)[row]);
            digest_.add(std::uint64_t{storage.values<Word>(slots.squad_slot)[row]});
        }
        table_.for_each_kept_event(row, [&](const QueuedEvent& event, const Word* payload) {
            digest_.add(std::uint64_t{event.reach.bits()});
            if (event.reach.is_deferred) digest_.add(std::uint64_t{event.label.id});
            digest_.add_event(table_.event_types()[event.event_type], event.sender, payload);
        });
    }

    void region(StateIndex tip) { digest_.add(std::uint64_t{tip}); }
    void field(StateIndex state, const MemoryField& field, const AgentView& view) {
        // Only the ends that wait count, not the room for them.
        if (field.kind == MemoryField::Kind::Number && program_.states[state].endings == field.column &&
            view.get(field) == 0)
            return;
        // Which children of a parallel have failed matters only to a patch.
        if (field.kind == MemoryField::Kind::Number && field.name == info_of(TreeKind::Parallel).counter)
            return digest_.add(std::uint64_t{successes_in(static_cast<Word>(view.get(field)))});
        if (field.kind == MemoryField::Kind::Bookmark)
            view.for_each_shelved_step(field, [&](const FinishedStep& step) { add_step(step); });
        if (field.kind != MemoryField::Kind::Cooldown) return digest_.add_time(view.get(field));
        lasting_[field.column] = view.get(field);
    }
    void history(StateIndex owner, const AgentView& view) {
        const State& state = program_.states[owner];
        for (std::uint32_t index = *state.memory; index < *state.memory + saved_regions(state); ++index)
            lasting_[program_.cooldowns + index] = view.memory(index);
    }
    void previous(Word children) { digest_.add(std::uint64_t{children}); }
    void node(const NodeMemory& node, Word progress, const AgentView& /*view*/) {
        digest_.add(std::uint64_t{progress != 0 ? 1U : 0U});
        if (progress != 0 && node.task.empty() && program_.tree_nodes[node.source].own_cells > 0)
            digest_.add(std::uint64_t{progress});
    }
    // What a task keeps is the host's, and may have padding, so it is left out.
    void task(const NodeMemory& /*node*/, WordPool::Id record, const AgentView& view) {
        digest_.add(static_cast<std::uint64_t>(TaskRecord::at(view.block().tasks, record).result));
        const std::optional<Value> value = TaskRecord::value_of(view.block().tasks, record);
        if (!value) return;
        digest_.add(static_cast<std::uint64_t>(value->type()));
        for (const Word word : value->bits()) digest_.add(std::uint64_t{word});
    }
    void end_tree(StateIndex state, const AgentView& view) {
        view.for_each_finished_step(state, [&](const FinishedStep& step) { add_step(step); });
    }
    void pass_over(const TreeNode& parent) {
        if (parent.own_cells == 0) digest_.add(std::uint64_t{0});
    }
    void frame(StateIndex /*owner*/, const AgentView& view) {
        digest_.add(std::uint64_t{view.frame().depth()});
    }

private:
    void add_step(const FinishedStep& step) {
        digest_.add(std::uint64_t{step.is_open ? 1U : 0U} << 63U | std::uint64_t{step.place} << 1U |
                    (step.succeeded ? 1U : 0U));
    }

    Digest& digest_;
    const AgentTable& table_;
    const ProgramData& program_;
    std::vector<std::int64_t> lasting_;  // Cooldowns and histories count in the order of their columns.
    Tips tips_;
};

/// Messages lie in no order, so their digests are summed.
class MailHasher {
public:
    explicit MailHasher(Simulation& simulation)
        : simulation_(simulation), office_(simulation.post_office()) {}

    std::uint64_t sum() {
        office_.for_each_message([&](const Message& message, const Word* payload) { add(message, payload); });
        for (const AgentTable* const table : simulation_.agents().tables()) {
            if (const NoticeBoard* const board = office_.board_of(table->index())) add(*board);
        }
        return sum_;
    }

private:
    struct Broadcast {
        Message message;
        const Word* payload;
        std::uint64_t tick;
    };

    void add(const Message& message, const Word* payload) {
        part_.add_event(simulation_.event_types()[message.event_type], message.sender, payload);
        part_.add(message.receiver);
        part_.add_time(message.due);
        part_.add(message.serial);
        part_.add(std::uint64_t{message.label.id} << 1U | (message.from_host ? 1U : 0U));
        sum_ += part_.finish();
    }

    // A broadcast counts as the messages that it stands for, unless they are more than a world could hold.
    void add(const NoticeBoard& board) {
        std::vector<Broadcast> all;
        std::vector<std::uint64_t> ticks;
        office_.for_each_broadcast(board,
                                   [&](const Message& message, const Word* payload, std::uint64_t tick) {
                                       all.push_back({message, payload, tick});
                                       ticks.push_back(tick);
                                   });
        std::ranges::sort(all, {}, [](const Broadcast& one) { return one.message.serial; });
        std::ranges::sort(ticks);
        const auto from = [&](std::uint64_t serial) {
            return std::ranges::partition_point(
                all, [&](const Broadcast& one) { return one.message.serial < serial; });
        };
        const auto sent_to = [&](const NoticeBoard::Reader& reader) {
            return std::span(from(reader.since), from(std::max(reader.since, reader.until)));
        };
        std::size_t copies = 0;
        for (const NoticeBoard::Reader& reader : board.readers) copies += sent_to(reader).size();

        std::vector<std::uint64_t> taken(all.size());  // Of the serial numbers of each.
        for (std::uint32_t row = 0; row < board.readers.size(); ++row) {
            const NoticeBoard::Reader& reader = board.readers[row];
            const std::span sent = sent_to(reader);
            if (sent.empty()) continue;
            if (copies > shared_message_room) {
                part_.add(Agent{row, reader.generation});
                part_.add(sent.front().message.serial);
                part_.add(std::uint64_t{sent.size()});
                part_.add(static_cast<std::uint64_t>(std::ranges::upper_bound(ticks, reader.served) -
                                                     ticks.begin()));
                sum_ += part_.finish();
                continue;
            }
            for (const Broadcast& one : sent) {
                Message copy = board.copy_for(row, one.message);
                copy.serial += taken[static_cast<std::size_t>(&one - all.data())]++;
                if (one.tick > reader.served) add(copy, one.payload);
            }
        }
        if (copies <= shared_message_room) return;
        for (const Broadcast& one : all) add(one.message, one.payload);
    }

    Simulation& simulation_;
    const PostOffice& office_;
    Digest part_;
    std::uint64_t sum_ = 0;
};

void add_population(Digest& digest, const AgentTable& table, const TickContext& context) {
    const Storage& storage = table.storage();
    const auto& declared = table.program().variables;
    MemoryHasher memory(digest, table);
    digest.add_text(table.program().name);
    std::string packed;
    const auto add_collection = [&](const Collection& collection) {
        packed.clear();
        pack(collection, context, packed);
        digest.add_text(packed);
    };
    for (std::uint32_t variable = 0; variable < declared.size(); ++variable) {
        if (declared[variable].collection) {
            add_collection(table.variables().shared_collection(variable));
        } else {
            digest.add(table.variables().shared()[variable]);
        }
    }
    const auto add_agent = [&](std::uint32_t row) {
        for (std::uint32_t variable = 0; variable < declared.size(); ++variable) {
            const Role role = declared[variable].role;
            if (role == Role::Global || (role == Role::Param && !table.variables().overridden(variable, row)))
                continue;
            if (role == Role::Param) digest.add(std::uint64_t{variable});
            if (declared[variable].collection) {
                add_collection(table.variables().collection(variable, row));
            } else {
                digest.add(storage.at(variable, row), storage.width(variable));
            }
        }
        memory.add(row);
    };
    const std::uint32_t* const generations = storage.roster().generations;
    if (storage.rows() - storage.living() <= most_listed_dead_rows) {
        storage.free_rows().for_each([&](std::uint32_t row) { digest.add(std::uint64_t{row}); });
        for (std::uint32_t row = 0; row < storage.rows(); ++row) {
            digest.add(std::uint64_t{generations[row]});
            if (is_living(generations[row])) add_agent(row);
        }
        return;
    }
    digest.add(std::uint64_t{storage.rows()});
    digest.add(storage.free_rows().digest());
    storage.for_each_occupied([&](std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t row = first; row < end; ++row) {
            if (!is_living(generations[row])) continue;
            digest.add(Agent{row, generations[row]});
            add_agent(row);
        }
    });
}

}  // namespace

void digest_memories(const AgentTable& table, std::span<Word> digests) {
    Digest digest;
    MemoryHasher memory(digest, table);
    for (std::uint32_t row = 0; row < digests.size(); ++row) {
        const bool living = table.storage().agent_at(row) != Agent{};
        if (living) memory.add(row);
        digests[row] = living ? static_cast<Word>(digest.finish()) : 0;
    }
}

std::uint64_t hash_of(Simulation& simulation) {
    if (!simulation.busy()) simulation.take_completions();
    return hash_without_new_results(simulation);
}

std::uint64_t hash_without_new_results(Simulation& simulation) {
    Digest digest;
    digest.add(simulation.context().seed);
    digest.add(static_cast<std::uint64_t>(simulation.context().now));
    for (const AgentTable* const table : simulation.agents().tables())
        add_population(digest, *table, simulation.context());
    for (const auto& runner : simulation.runners()) {
        for (const auto& script : runner->scripts()) {
            if (const std::string memory = script->memory(); !memory.empty()) digest.add_text(memory);
        }
    }

    digest.add(MailHasher(simulation).sum());
    return digest.finish();
}

}  // namespace formic::runtime

std::uint64_t formic::World::hash() const {
    return runtime::hash_of(*simulation_);
}
