// The steps of `Evaluator` that look at many other agents: asking the members, and sensing.
#include "runtime/interpret/evaluator.hpp"
#include "runtime/memory/split.hpp"
#include "runtime/social/reductions.hpp"
#include "runtime/social/slot_list.hpp"
#include "runtime/social/spatial_index.hpp"

namespace formic::runtime {

// The body runs for the first member of every squad, then for the second, and so on.
void Evaluator::perform(const LinkedGather& gather, Selection& selection) {
    const Rows rows = list(selection);
    const auto members = [&](Row row) {
        return SlotList::members(environment_.squads, column<WordPool::Id>(slots_.squad)[row]);
    };
    auto* const ends = arena_.take<std::uint32_t>(rows_);  // By row, of the values that it has got so far.
    std::uint32_t total = 0;
    for (const Row row : rows)
        ends[row] = std::exchange(total, total + static_cast<std::uint32_t>(members(row).size()));
    const std::size_t words = gather.values.types.size() - 1;
    Word* const values = arena_.take<Word>(words * total);
    auto* const owners = arena_.take<Agent>(gather.reduction == Reduction::Best ? total : 0);

    RowList leaders(arena_, rows);
    for (std::size_t slot = 0;
         leaders.keep_if([&](Row row) { return slot < members(row).size(); }), !leaders.empty(); ++slot) {
        const Arena::Scope scope(arena_);
        const Rows asking = filter(leaders, [&](Row row) {
            const Agent member = members(row)[slot];
            set_agent(gather.member, row, member);
            return member != Agent{};
        });
        if (asking.empty()) continue;
        run(gather.body, asking);
        void* const* const arrays = pack(gather.values, asking);
        for (std::size_t i = 0; i < asking.size(); ++i) {
            if (static_cast<const Word*>(arrays[words])[i] == 0) continue;
            const std::uint32_t place = ends[asking[i]]++;
            for (std::size_t word = 0; word < words; ++word)
                values[word * total + place] = static_cast<const Word*>(arrays[word])[i];
            if (gather.reduction == Reduction::Best) owners[place] = members(asking[i])[slot];
        }
    }

    for (std::size_t first = 0; const Row row : rows) {
        for (std::uint32_t word = 0; word < words; ++word)
            column<Word>(gather.result + word)[row] =
                reduce(gather.reduction, {values + std::size_t{word} * total + first, ends[row] - first});
        if (gather.reduction == Reduction::Best) {
            const Word index = column<Word>(gather.result)[row];
            set_agent(gather.result, row, index < ends[row] - first ? owners[first + index] : Agent{});
        }
        first += members(row).size();
    }
}

void Evaluator::sense(const LinkedCall& call, Rows rows) {
    const RemoteColumn& sensed = environment_.remotes[call.function];
    SpatialIndex* const index = environment_.sensed[call.function];
    if (index != nullptr && !environment_.context.ticking)
        index->catch_up(sensed, environment_.context.epoch, rows.size());
    void* const* const arrays = pack(call.arguments, rows);
    const std::uint32_t axes = words_in(call.arguments.types[0]);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        SpatialIndex::Position from{};
        std::copy_n(static_cast<const float*>(arrays[0]) + i * axes, axes, from.begin());
        const float radius = static_cast<const float*>(arrays[1])[i];
        const Agent self = agent(rows[i]);
        if (call.callee == CallHost::Callee::Nearest) {
            set_agent(call.result, rows[i], index != nullptr ? index->nearest(from, radius, self) : Agent{});
        } else {
            column<Word>(call.result)[rows[i]] = index != nullptr ? index->count_near(from, radius, self) : 0;
        }
    }
}

}  // namespace formic::runtime
