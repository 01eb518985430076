#include "runtime/social/kind_populations.hpp"

#include <algorithm>

namespace formic::runtime {

void KindPopulations::add(const AgentTable& table, SpatialIndex* index) {
    members_.push_back({&table, index});
    rosters_.resize(table.index() + 1);
    rosters_.back() = &table.storage().roster();
}

std::uint32_t KindPopulations::living() const {
    std::uint32_t count = 0;
    for (const Member& member : members_) count += member.table->storage().living();
    return count;
}

Agent* KindPopulations::list(Agent* to) const {
    for (const Member& member : members_) {
        const detail::RosterView& roster = member.table->storage().roster();
        for (std::uint32_t row = 0; row < roster.rows; ++row) {
            if (is_living(roster.generations[row])) *to++ = {row, roster.generations[row]};
        }
    }
    return to;
}

void KindPopulations::catch_up(std::uint64_t epoch, std::size_t questions) const {
    for (const auto& [table, index] : members_)
        index->catch_up(table->variables().remote_column(table->program().position.value_or(0)), epoch,
                        questions);
}

Agent KindPopulations::nearest(const SpatialIndex::Position& from, float radius, Agent but) const {
    SpatialIndex::Nearest best;
    for (const Member& member : members_) {
        const SpatialIndex::Nearest found = member.index->nearest(from, radius, but);
        if (found.agent != Agent{} && (best.agent == Agent{} || found.squared < best.squared)) best = found;
    }
    return best.agent;
}

std::uint32_t KindPopulations::count_near(const SpatialIndex::Position& from, float radius, Agent but) const {
    std::uint32_t count = 0;
    for (const Member& member : members_) count += member.index->count_near(from, radius, but);
    return count;
}

std::size_t KindPopulations::most_near() const {
    std::size_t count = 0;
    for (const Member& member : members_) count += member.index->size();
    return count;
}

Agent* KindPopulations::list_near(const SpatialIndex::Position& from, float radius, Agent but,
                                  Agent* to) const {
    for (const Member& member : members_) {
        Agent* const first = std::exchange(to, member.index->list_near(from, radius, but, to));
        std::sort(first, to, [](Agent a, Agent b) { return a.row < b.row; });
    }
    return to;
}

}  // namespace formic::runtime
