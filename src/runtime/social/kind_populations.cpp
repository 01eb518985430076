#include "runtime/social/kind_populations.hpp"

#include <algorithm>

namespace formic::runtime {
namespace {

using LeftOut = std::array<std::uint32_t, most_questions>;

/// An agent that has taken the row of one in the index is not that one.
Questions questions_for(const KindPopulations::Member& member, const Askers& askers, LeftOut& but) {
    const auto count = static_cast<std::uint32_t>(askers.rows.size());
    if (member.table->index() != askers.population) {
        std::fill_n(but.begin(), count, nowhere);
    } else {
        const std::uint32_t* const indexed = member.index->generations();
        const std::uint32_t size = member.index->size();
        for (std::size_t i = 0; const Row own : askers.rows) {
            const std::uint32_t row = askers.first_row + own;
            but[i++] = row < size && indexed[row] == askers.generations[own] ? row : nowhere;
        }
    }
    return {askers.from, askers.radii, but.data(), count};
}

// Lists are short as a rule, and counting who comes first takes no branch.
void put_in_order(std::span<std::uint32_t> rows, const std::uint32_t* generations, Agent* to) {
    if (rows.size() > scan_step) {
        std::sort(rows.begin(), rows.end());
        for (const std::uint32_t row : rows) *to++ = {row, generations[row]};
        return;
    }
    std::array<std::int32_t, scan_step> all{};
    for (std::uint32_t i = 0; i < scan_step; ++i)
        all[i] = static_cast<std::int32_t>(i < rows.size() ? rows[i] : Storage::max_rows);
    for (const std::uint32_t row : rows) {
        std::uint32_t earlier = 0;
#pragma GCC unroll 1
        for (const std::int32_t other : all) earlier += other < static_cast<std::int32_t>(row) ? 1 : 0;
        to[earlier] = {row, generations[row]};
    }
}

}  // namespace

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
        index->catch_up(table->variables().remote_column(table->program().position.value_or(0)),
                        table->storage().living(), epoch, questions);
}

void KindPopulations::nearest(const Askers& askers, Word* rows, Word* generations) const {
    LeftOut but;                              // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<float, most_questions> least;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<Nearest, most_questions> found;
    for (std::size_t first = 0; first < askers.rows.size(); first += most_questions) {
        const Askers some = askers.part(first, most_questions);
        bool is_first = true;
        for (const Member& member : members_) {
            if (member.index->size() == 0) continue;
            member.index->nearest(questions_for(member, some, but), found.data());
            const std::uint32_t* const indexed = member.index->generations();
            for (std::size_t i = 0; i < some.rows.size(); ++i) {
                const Row asker = some.rows[i];
                const Word any = found[i].row != nowhere ? ~Word{0} : 0;
                if (!is_first && (any == 0 || (generations[asker] != 0 && found[i].squared >= least[i])))
                    continue;
                least[i] = found[i].squared;
                rows[asker] = found[i].row & any;
                generations[asker] = indexed[found[i].row & any] & any;
            }
            is_first = false;
        }
        for (const Row asker : is_first ? some.rows : Rows()) rows[asker] = generations[asker] = 0;
    }
}

void KindPopulations::count_near(const Askers& askers, Word* counts) const {
    LeftOut but;                                      // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<std::uint32_t, most_questions> found;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (const Row asker : askers.rows) counts[asker] = 0;
    for (const Member& member : members_) {
        for (std::size_t first = 0; first < askers.rows.size() && member.index->size() > 0;
             first += most_questions) {
            const Askers some = askers.part(first, most_questions);
            member.index->count(questions_for(member, some, but), found.data());
            for (std::size_t i = 0; const Row asker : some.rows) counts[asker] += found[i++];
        }
    }
}

std::size_t KindPopulations::most_near() const {
    std::size_t count = 0;
    for (const Member& member : members_) count += member.index->size();
    return count;
}

std::size_t KindPopulations::Member::list_near(const Askers& askers, std::uint32_t enough,
                                               Sightings& to) const {
    LeftOut but;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const Askers some = askers.part(0, most_questions);
    return index->list(questions_for(*this, some, but), some.rows.data(), enough, to);
}

Agent* KindPopulations::list_near(const Askers& asker, Sightings scratch, Agent* to) const {
    for (const Member& member : members_) {
        scratch.size = 0;
        member.list_near(asker, 1, scratch);
        put_in_order({scratch.rows, scratch.size}, member.index->generations(), to);
        to += scratch.size;
    }
    return to;
}

}  // namespace formic::runtime
