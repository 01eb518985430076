// Who is in which squad, and the messages that tell of it.
#include <algorithm>

#include "property/reference/world.hpp"

namespace formic::reference {

bool World::join(Agent member_handle, Agent leader_handle) {
    Individual* member = universe_.find(member_handle);
    Individual* leader = universe_.find(leader_handle);
    if (member == nullptr || leader == nullptr || member->leader == leader_handle) return true;
    const std::optional<Text>& kind = leader->chart->model.members;
    if (member == leader || !kind || !member->chart->model.is_a(kind->value)) return false;
    if (member->leader != Agent{}) universe_.coverage->saw("a change of squads");
    if (!member->members.empty()) universe_.coverage->saw("a squad of squads");
    leave(member_handle);

    std::vector<Agent>& slots = leader->members;
    member->slot = static_cast<std::int32_t>(std::ranges::find(slots, Agent{}) - slots.begin());
    if (member->slot == std::ssize(slots)) {
        slots.emplace_back();
    } else {
        universe_.coverage->saw("a slot that is used again");
    }
    slots[static_cast<std::size_t>(member->slot)] = member_handle;
    member->leader = leader_handle;
    tell(*leader, "member_joined", member_handle);
    return true;
}

void World::leave(Agent member) {
    if (Individual* agent = universe_.find(member)) vacate_slot(*agent, "member_left");
}

void World::vacate_slot(Individual& member, const std::string& event) {
    Individual* leader = universe_.find(std::exchange(member.leader, {}));
    if (leader == nullptr) return;
    std::vector<Agent>& slots = leader->members;
    slots[static_cast<std::size_t>(std::exchange(member.slot, -1))] = {};
    while (!slots.empty() && slots.back() == Agent{}) slots.pop_back();
    tell(*leader, event, member.handle);
}

void World::part_from_squads(Individual& dying) {
    if (dying.leader != Agent{}) universe_.coverage->saw("a member that dies");
    vacate_slot(dying, "member_died");
    last_members_[place_of(dying.handle)] = dying.members;
    for (const Agent handle : dying.members) {
        Individual* member = universe_.find(handle);
        if (member == nullptr) continue;
        universe_.coverage->saw("a leader that dies");
        member->leader = {};
        member->slot = -1;
        tell(*member, "leader_died", dying.handle);
    }
}

void World::tell(const Individual& receiver, const std::string& event, Agent concerned) {
    if (!receiver.chart->squad_events.contains(event)) return;
    universe_.coverage->saw("a squad's message");
    dispatch({event, {}, concerned, receiver.handle, universe_.now, place_of(concerned)});
}

void World::apply(const Joining& joining, Round& /*round*/) {
    universe_.coverage->saw("a join from code");
    if (!join(joining.member, joining.leader)) refuse(joining.fault, "a join that is refused");
}

void World::apply(Leaving leaving, Round& /*round*/) {
    universe_.coverage->saw("a leave from code");
    leave(leaving.member);
}

void World::apply(Order order, Round& /*round*/) {
    const Individual* leader = universe_.find(order.message.sender);
    for (const Agent member :
         leader != nullptr ? leader->members : last_members_.at(place_of(order.message.sender))) {
        if (member == Agent{}) continue;
        universe_.coverage->saw(leader != nullptr ? Sight("a message to members")
                                                  : Sight("a dying leader's message"));
        order.message.receiver = member;
        dispatch(order.message);
    }
}

}  // namespace formic::reference
