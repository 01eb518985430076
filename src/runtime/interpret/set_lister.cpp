#include "runtime/interpret/set_lister.hpp"

#include <algorithm>

#include "runtime/social/slot_list.hpp"

namespace formic::runtime {

SetLister::SetLister(Evaluator& evaluator, const LinkedLoop& loop, Rows rows)
    : evaluator_(evaluator), set_(loop.source->set), rows_(rows), types_(loop.arguments.types) {
    const Environment& environment = evaluator.environment();
    // The evaluator's own pointers do not outlast the body.
    std::copy_n(evaluator.pack(loop.arguments, rows), types_.size(), arguments_.begin());
    if (set_.kind == Set::Kind::Near && !environment.context.ticking)
        environment.kinds[set_.asked].catch_up(environment.context.epoch, rows.size());
    if (set_.kind == Set::Kind::Agents) {
        const KindPopulations& kind = environment.kinds[set_.asked];
        auto* const first = evaluator.arena().take<Agent>(kind.living());
        everyone_ = {first, kind.list(first)};
    }
    const std::size_t most = most_elements();
    most_words_ = most * words_in(set_.element);
    room_words_ = std::min(most * rows.size(), most + batch_elements) * words_in(set_.element);
    next_ = room_ = evaluator.arena().take<Word>(room_words_);
}

std::size_t SetLister::most_elements() const {
    if (set_.place) return set_.place->shape.capacity;
    if (set_.kind == Set::Kind::Near) return evaluator_.environment().kinds[set_.asked].most_near();
    if (set_.kind != Set::Kind::Members) return 0;
    std::size_t most = 0;
    for (const Row row : rows_) most = std::max(most, members_of(row).size());
    return most;
}

std::span<const Agent> SetLister::members_of(Row row) const {
    return SlotList::members(evaluator_.environment().squads,
                             evaluator_.column<WordPool::Id>(evaluator_.slots().squad)[row]);
}

Elements SetLister::all_but(Agent self) const {
    const auto found = std::ranges::lower_bound(everyone_, rank_of(self), {}, rank_of);
    Elements all{reinterpret_cast<const Word*>(everyone_.data()),
                 static_cast<std::uint32_t>(everyone_.size())};
    if (found == everyone_.end() || *found != self) return all;
    --all.size;
    all.skipped = static_cast<std::uint32_t>(found - everyone_.begin());
    return all;
}

Elements SetLister::keep(Agent* end) {
    const auto size = static_cast<std::uint32_t>(end - reinterpret_cast<Agent*>(next_));
    return {std::exchange(next_, reinterpret_cast<Word*>(end)), size};
}

Elements SetLister::list(std::size_t place) {
    const Row row = rows_[place];
    auto* const agents = reinterpret_cast<Agent*>(next_);
    if (set_.place) {
        const Agent owner = types_.empty() ? Agent{} : static_cast<const Agent*>(arguments_[0])[place];
        const Collection collection = evaluator_.collection_at(*set_.place, row, owner);
        const Elements listed{next_, collection.size()};
        for (std::uint32_t i = 0; i < listed.size; ++i)
            next_ = std::copy_n(collection.element(i).bits().begin(), words_in(set_.element), next_);
        return listed;
    }
    if (set_.kind == Set::Kind::Range)
        return {nullptr, static_cast<std::uint32_t>(
                             std::max(0, static_cast<const std::int32_t*>(arguments_[0])[place]))};
    if (set_.kind == Set::Kind::Agents) return all_but(evaluator_.agent(row));
    if (set_.kind == Set::Kind::Members)
        return keep(std::ranges::remove_copy(members_of(row), agents, Agent{}).out);

    const std::uint32_t axes = words_in(types_[0]);
    SpatialIndex::Position from{};
    std::copy_n(static_cast<const float*>(arguments_[0]) + place * axes, axes, from.begin());
    const float radius = static_cast<const float*>(arguments_[1])[place];
    return keep(
        evaluator_.environment().kinds[set_.asked].list_near(from, radius, evaluator_.agent(row), agents));
}

}  // namespace formic::runtime
