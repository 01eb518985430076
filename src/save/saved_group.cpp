#include "save/saved_group.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "runtime/world/simulation.hpp"
#include "save/saved_tasks.hpp"
#include "save/saved_variables.hpp"

namespace formic::runtime {
namespace {

using AgentSet = std::unordered_set<Agent>;

struct GroupLetter {
    Message message;
    const Word* payload;
};

void add_broadcasts(const PostOffice& office, std::span<const Agent> agents,
                    std::vector<GroupLetter>& letters) {
    const NoticeBoard* const board = office.board_of(population_of(agents[0]));
    if (board == nullptr) return;
    office.for_each_broadcast(*board, [&](const Message& message, const Word* payload, std::uint64_t tick) {
        for (const Agent agent : agents) {
            if (agent.row >= board->readers.size()) break;
            const NoticeBoard::Reader& reader = board->readers[agent.row];
            if (reader.generation == agent.generation && reader.was_sent(message) && tick > reader.served)
                letters.push_back({board->copy_for(agent.row, message), payload});
        }
    });
}

void capture_group_mail(Simulation& simulation, std::span<const std::vector<Agent>> populations,
                        const AgentSet& members, SavedWorld& saved) {
    const PostOffice& office = simulation.post_office();
    std::vector<GroupLetter> letters;
    office.for_each_message([&](const Message& message, const Word* payload) {
        if (members.contains(message.receiver)) letters.push_back({message, payload});
    });
    for (const std::vector<Agent>& agents : populations) add_broadcasts(office, agents, letters);
    std::ranges::sort(letters, {}, [](const GroupLetter& letter) {
        return std::pair(letter.message.serial, rank_of(letter.message.receiver));
    });
    for (const auto& [m, payload] : letters) {
        saved.messages.push_back({m.due, saved.next_serial++, m.sender, m.receiver, m.event_type, m.label,
                                  m.from_host, m.counted, m.cancellable});
        saved.payloads.insert(saved.payloads.end(), payload,
                              payload + simulation.event_types()[m.event_type].words());
    }
}

/// Has `holds` and `kept` count only its own rows.
void detach_from_table(SavedPopulation& saved) {
    for (SavedHold& hold : saved.holds) hold.row = saved.own_row(hold.row);
    for (SavedKeptEvent& event : saved.kept) event.row = saved.own_row(event.row);
    saved.table_rows.clear();
}

bool is_sound_part(const SavedPopulation& saved, const SavedMailbag& bag, std::span<const Agent> agents) {
    const auto is_own = [&](Agent agent) { return std::ranges::binary_search(agents, agent); };
    return std::ranges::adjacent_find(agents, {}, &Agent::row) == agents.end() &&
           saved.generations == std::vector<std::uint32_t>(agents.size(), 1) && saved.waiting.empty() &&
           bag.broadcasts.empty() && std::ranges::all_of(saved.tasks, is_own, &SavedTask::agent) &&
           std::ranges::all_of(saved.squads, is_own, &SavedSquad::leader);
}

}  // namespace

std::vector<std::vector<Agent>> by_population(std::span<const Agent> agents) {
    std::vector<Agent> sorted(agents.begin(), agents.end());
    std::ranges::sort(sorted, {}, rank_of);
    std::vector<std::vector<Agent>> lists;
    for (const Agent agent : sorted) {
        if (lists.empty() || population_of(lists.back()[0]) != population_of(agent)) lists.emplace_back();
        lists.back().push_back(agent);
    }
    return lists;
}

bool SavedGroup::is_sound() const {
    const auto has_lived = [&](Agent agent) {
        return population_of(agent) < behaviors.size() && is_living(agent.generation);
    };
    if (!world.is_sound() || !std::ranges::all_of(agents, has_lived)) return false;
    const std::vector<std::vector<Agent>> lists = by_population(agents);
    if (lists.size() != world.populations.size() || lists.size() != world.mailbags.size()) return false;
    for (std::size_t index = 0; index < lists.size(); ++index) {
        if (!is_sound_part(world.populations[index], world.mailbags[index], lists[index])) return false;
    }
    const AgentSet members(agents.begin(), agents.end());
    const auto is_member = [&](Agent agent) { return members.contains(agent); };
    return std::ranges::all_of(world.messages, is_member, &SavedMessage::receiver) &&
           std::ranges::all_of(followers, is_member, &Follower::member);
}

Status check_group(const Simulation& simulation, std::span<const Agent> agents) {
    AgentSet seen;
    for (const Agent agent : agents) {
        const AgentTable* const table = simulation.agents().table_of(agent);
        if (table == nullptr || !is_living(agent.generation))
            return Error("the group has a handle that is not that of an agent of this world");
        if (!table->storage().roster().holds(agent))
            return Error(
                fmt::format("the group has {}#{}, which is not alive", table->program().name, agent.row));
        if (!seen.insert(agent).second)
            return Error(fmt::format("the group has {}#{} twice", table->program().name, agent.row));
    }
    return {};
}

Result<SavedGroup> capture_group(Simulation& simulation, std::span<const Agent> agents,
                                 std::span<const Agent> outsiders) {
    simulation.take_completions();
    SavedGroup group{{agents.begin(), agents.end()}, {outsiders.begin(), outsiders.end()}};
    for (const auto& runner : simulation.runners()) group.behaviors.push_back(runner->program().name);
    SavedWorld& saved = group.world;
    saved.now = simulation.context().now;
    saved.symbols = simulation.symbols().texts();
    for (EventTypeId type = 0; type < simulation.event_types().size(); ++type)
        saved.event_types.push_back(SavedEventType::of(simulation.event_types()[type]));

    const AgentSet members(agents.begin(), agents.end());
    const std::vector<std::vector<Agent>> populations = by_population(agents);
    std::uint64_t room = 0;
    for (const std::vector<Agent>& list : populations) {
        const AgentTable& table = *simulation.agents().table_of(list[0]);
        std::vector<std::uint32_t> rows;
        rows.reserve(list.size());
        for (const Agent agent : list) {
            rows.push_back(agent.row);
            const Agent leader = simulation.squads().leader_of(agent);
            if (leader != Agent{} && !members.contains(leader)) group.followers.push_back({agent, leader});
        }
        detach_from_table(saved.populations.emplace_back(capture_rows(simulation, table, std::move(rows))));
        saved.mailbags.push_back(empty_mailbag(table));
        room += room_for_collections(table, saved.populations.back().generations.size());
    }
    if (const Status fits = check_room_for_collections(room); !fits) return fits.error();
    capture_group_mail(simulation, populations, members, saved);
    if (const Status called = call_tasks(simulation, saved, detail::TaskPhase::Save); !called)
        return called.error();
    return group;
}

}  // namespace formic::runtime
