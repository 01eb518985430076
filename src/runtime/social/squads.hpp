#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "runtime/mail/post_office.hpp"
#include "runtime/social/slot_list.hpp"

namespace formic::runtime {

/// Who leads whom in a world. It changes only while no code runs.
class Squads {
public:
    Squads(const AgentDirectory& agents, PostOffice& post_office, const TickContext& context,
           EventTypes& event_types, Allocator& allocator);

    /// Why the one cannot join the other, whether or not they are alive. Both handles are from this world.
    [[nodiscard]] std::optional<std::string> objection(Agent member, Agent leader) const;
    // These two pass over agents that are not alive.
    void join(Agent member, Agent leader);
    void leave(Agent member) { remove(member, SquadEvent::MemberLeft); }
    /// Takes a dying agent out of its squad, and its members out of its own.
    void bury(Agent agent);
    /// Takes all members out of the agent's squad, and tells nobody.
    void disband(Agent leader);

    [[nodiscard]] Agent leader_of(Agent member) const;
    [[nodiscard]] std::span<const Agent> members_of(Agent leader) const;
    /// Also of a leader that has just been buried, whose `exit` may have sent to them.
    [[nodiscard]] std::span<const Agent> last_members_of(Agent leader) const;
    /// Call it before each round of burials, which must come in the order of population and row.
    void forget_buried();
    [[nodiscard]] const WordPool& pool() const { return pool_; }

    /// Forgets all squads, for populations that have none yet.
    void clear() {
        pool_.clear();
        buried_.clear();
    }
    /// Gives a leader its members back, by slot, and tells nobody. False if none of them may join it now.
    bool put_back(Agent leader, std::span<const Agent> members);
    void copy(SnapshotStream& stream) { stream(pool_, buried_); }

private:
    void remove(Agent member, SquadEvent reason);
    [[nodiscard]] std::uint32_t& size_of(Agent leader) const;
    void make_room(WordPool::Id& list);
    void set_place(Agent member, Agent leader, std::uint32_t slot_from_one) const;
    void tell(Agent receiver, SquadEvent event, Agent sender);
    /// Null if the agent is not alive, or its behaviour has no members.
    [[nodiscard]] WordPool::Id* list_of(Agent leader) const;

    const AgentDirectory& agents_;
    PostOffice& post_office_;
    const TickContext& context_;

    struct Buried {
        Agent leader;
        WordPool::Id list;
    };

    WordPool pool_;
    Buffer<Buried> buried_;
    std::array<EventTypeId, squad_event_names.size()> event_types_{};
};

}  // namespace formic::runtime
