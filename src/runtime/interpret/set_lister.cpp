#include "runtime/interpret/set_lister.hpp"

#include <algorithm>

#include "runtime/social/slot_list.hpp"

namespace formic::runtime {

SetLister::SetLister(Evaluator& evaluator, const LinkedLoop& loop, Rows rows)
    : evaluator_(evaluator), set_(loop.source->set), rows_(rows) {
    const Environment& environment = evaluator.environment();
    if (set_.kind == Set::Kind::Near) {
        askers_ = evaluator.askers(loop.arguments, rows);
        const std::size_t room = most_elements() + scan_step;
        sightings_ = {evaluator.arena().take<Word>(room), evaluator.arena().take<Row>(room)};
    } else if (!loop.arguments.types.empty()) {
        argument_ = evaluator.pack(loop.arguments, rows)[0];
    }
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
        const Agent owner = argument_ == nullptr ? Agent{} : static_cast<const Agent*>(argument_)[place];
        const Collection collection = evaluator_.collection_at(*set_.place, row, owner);
        const Elements listed{next_, collection.size()};
        for (std::uint32_t i = 0; i < listed.size; ++i)
            next_ = std::copy_n(collection.element(i).bits().begin(), words_in(set_.element), next_);
        return listed;
    }
    if (set_.kind == Set::Kind::Range)
        return {nullptr,
                static_cast<std::uint32_t>(std::max(0, static_cast<const std::int32_t*>(argument_)[place]))};
    if (set_.kind == Set::Kind::Agents) return all_but(evaluator_.agent(row));
    if (set_.kind == Set::Kind::Members) {
        Agent* end = agents;
        for (const Agent member : members_of(row)) {
            *end = member;
            end += static_cast<std::size_t>(member.generation != 0);
        }
        return keep(end);
    }
    return keep(
        evaluator_.environment().kinds[set_.asked].list_near(askers_.part(place, 1), sightings_, agents));
}

}  // namespace formic::runtime
