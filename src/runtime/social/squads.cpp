#include "runtime/social/squads.hpp"

namespace formic::runtime {

Squads::Squads(const AgentDirectory& agents, PostOffice& post_office, const TickContext& context,
               EventTypes& event_types, Allocator& allocator)
    : agents_(agents), post_office_(post_office), context_(context), pool_(allocator), buried_(allocator) {
    for (std::size_t i = 0; i < event_types_.size(); ++i)
        event_types_[i] = event_types.add(squad_event_names[i], {});
}

std::optional<std::string> Squads::objection(Agent member, Agent leader) const {
    const ProgramData& squad = agents_.table_of(leader)->program();
    const ProgramData& joining = agents_.table_of(member)->program();
    if (squad.members.empty() || !joining.is_a(squad.members))
        return wrong_member(squad.name, squad.members, joining.name);
    if (member == leader) return "an agent cannot join its own squad";
    return std::nullopt;
}

WordPool::Id* Squads::list_of(Agent leader) const {
    const AgentTable* const table = agents_.table_of_living(leader);
    if (table == nullptr || table->program().members.empty()) return nullptr;
    return table->storage().values<WordPool::Id>(table->storage().slots().squad) + leader.row;
}

Agent Squads::leader_of(Agent member) const {
    const AgentTable* const table = agents_.table_of_living(member);
    if (table == nullptr || !table->storage().has(table->storage().slots().leader)) return {};
    return table->storage().values<Agent>(table->storage().slots().leader)[member.row];
}

std::span<const Agent> Squads::members_of(Agent leader) const {
    const WordPool::Id* const list = list_of(leader);
    return SlotList::members(pool_, list != nullptr ? *list : 0);
}

void Squads::set_place(Agent member, Agent leader, std::uint32_t slot_from_one) const {
    const Storage& storage = agents_.table_of(member)->storage();
    storage.values<Agent>(storage.slots().leader)[member.row] = leader;
    storage.values<std::uint32_t>(storage.slots().squad_slot)[member.row] = slot_from_one;
}

std::uint32_t& Squads::size_of(Agent leader) const {
    const Storage& storage = agents_.table_of(leader)->storage();
    return storage.values<std::uint32_t>(storage.slots().squad_size)[leader.row];
}

void Squads::make_room(WordPool::Id& list) {
    const SlotList old = list != 0 ? SlotList::at(pool_, list) : SlotList{};
    if (old.used < old.capacity) return;
    const std::uint32_t capacity = std::max(8U, 2 * old.capacity);
    const WordPool::Id larger = pool_.add(SlotList::words_for(capacity));
    SlotList::at(pool_, larger) = {capacity, old.used, old.first_free};
    if (list != 0) {
        std::copy_n(SlotList::slots(pool_, list), old.used, SlotList::slots(pool_, larger));
        pool_.remove(list, SlotList::words_for(old.capacity));
    }
    list = larger;
}

void Squads::join(Agent member, Agent leader) {
    WordPool::Id* const id = list_of(leader);
    if (id == nullptr || agents_.table_of_living(member) == nullptr || leader_of(member) == leader) return;
    leave(member);
    make_room(*id);
    SlotList& list = SlotList::at(pool_, *id);
    Agent* const slots = SlotList::slots(pool_, *id);
    const auto slot =
        static_cast<std::uint32_t>(std::find(slots + list.first_free, slots + list.used, Agent{}) - slots);
    slots[slot] = member;
    ++size_of(leader);
    list.first_free = slot + 1;
    list.used = std::max(list.used, slot + 1);
    set_place(member, leader, slot + 1);
    tell(leader, SquadEvent::MemberJoined, member);
}

bool Squads::put_back(Agent leader, std::span<const Agent> members) {
    WordPool::Id* const id = list_of(leader);
    if (id == nullptr || *id != 0) return false;
    for (std::uint32_t slot = 0; slot < members.size(); ++slot) {
        const Agent member = members[slot];
        if (agents_.table_of_living(member) == nullptr || objection(member, leader) ||
            leader_of(member) != Agent{})
            continue;
        for (bool seated = false; !seated;) {
            make_room(*id);
            SlotList& list = SlotList::at(pool_, *id);
            seated = list.used == slot;
            SlotList::slots(pool_, *id)[list.used++] = seated ? member : Agent{};
        }
        ++size_of(leader);
        set_place(member, leader, slot + 1);
    }
    return *id != 0;
}

void Squads::remove(Agent member, SquadEvent reason) {
    const Agent leader = leader_of(member);
    if (leader == Agent{}) return;
    const Storage& storage = agents_.table_of(member)->storage();
    const std::uint32_t slot = storage.values<std::uint32_t>(storage.slots().squad_slot)[member.row] - 1;
    SlotList& list = SlotList::at(pool_, *list_of(leader));
    Agent* const slots = SlotList::slots(pool_, *list_of(leader));
    slots[slot] = {};
    --size_of(leader);
    while (list.used > 0 && slots[list.used - 1] == Agent{}) --list.used;
    list.first_free = std::min({list.first_free, slot, list.used});
    set_place(member, {}, 0);
    tell(leader, reason, member);
}

void Squads::bury(Agent agent) {
    remove(agent, SquadEvent::MemberDied);
    WordPool::Id* const list = list_of(agent);
    if (list == nullptr || *list == 0) return;
    for (const Agent member : members_of(agent)) {
        if (member == Agent{}) continue;
        set_place(member, {}, 0);
        tell(member, SquadEvent::LeaderDied, agent);
    }
    size_of(agent) = 0;
    buried_.push_back({agent, std::exchange(*list, 0)});
}

void Squads::disband(Agent leader) {
    WordPool::Id* const list = list_of(leader);
    if (list == nullptr || *list == 0) return;
    for (const Agent member : members_of(leader)) {
        if (member != Agent{}) set_place(member, {}, 0);
    }
    size_of(leader) = 0;
    pool_.remove(*list, SlotList::words_for(SlotList::at(pool_, *list).capacity));
    *list = 0;
}

std::span<const Agent> Squads::last_members_of(Agent leader) const {
    const auto* const found = std::partition_point(buried_.begin(), buried_.end(), [&](const Buried& buried) {
        return rank_of(buried.leader) < rank_of(leader);
    });
    return found != buried_.end() && found->leader == leader ? SlotList::members(pool_, found->list)
                                                             : members_of(leader);
}

void Squads::forget_buried() {
    for (const Buried& buried : buried_)
        pool_.remove(buried.list, SlotList::words_for(SlotList::at(pool_, buried.list).capacity));
    buried_.clear();
}

void Squads::tell(Agent receiver, SquadEvent event, Agent sender) {
    const auto index = static_cast<std::size_t>(event);
    if (!agents_.table_of(receiver)->names(event)) return;
    post_office_.send(
        {.due = context_.now, .sender = sender, .receiver = receiver, .event_type = event_types_[index]},
        nullptr);
}

}  // namespace formic::runtime
