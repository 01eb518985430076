#include "save/departures.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/agents/agent_view.hpp"
#include "save/saved_tasks.hpp"

namespace formic::runtime {

void depart(Simulation& simulation, PopulationRunner& runner, std::span<Departure> departures) {
    std::ranges::stable_sort(departures, [](const Departure& a, const Departure& b) {
        return std::tie(a.row, a.order) < std::tie(b.row, b.order);
    });
    std::vector<Agent> agents;
    for (const Departure& departure : departures) {
        const Agent agent = runner.table().storage().agent_at(departure.row);
        if (agents.empty() || agents.back() != agent) agents.push_back(agent);
    }
    std::vector<LooseEvent> raised;
    runner.table().freeze_for_others(agents, true);
    for (const Departure& departure : departures) {
        if (departure.task != nullptr) {
            halt_task(runner, *departure.task);
        } else {
            runner.depart(runner.table().storage().agent_at(departure.row), departure.cleanup, raised);
        }
    }
    runner.table().freeze_for_others(agents, false);
    for (const auto& [agent, header, payload] : raised)
        simulation.post_office().send({simulation.context().now, agent, agent, header.event_type},
                                      payload.data());
}

std::pair<std::uint32_t, std::uint32_t> EarlierExits::key_of(std::size_t population,
                                                             const Departure& departure) const {
    const Agent agent = simulation_.runners()[population]->table().storage().agent_at(departure.row);
    return {agent.row, agent.generation};
}

bool EarlierExits::take(std::vector<std::vector<Departure>> departures) {
    departures_ = std::move(departures);
    bool any = false;
    for (std::size_t index = 0; index < departures_.size(); ++index) {
        std::erase_if(departures_[index],
                      [&](const Departure& departure) { return done_.contains(key_of(index, departure)); });
        any = any || std::ranges::count(departures_[index], nullptr, &Departure::task) > 0;
    }
    return any;
}

bool EarlierExits::may_spawn() const {
    for (std::size_t index = 0; index < departures_.size(); ++index) {
        const ProgramData& program = simulation_.runners()[index]->program();
        const bool spawns = std::ranges::count(program.effects, EffectKind::Spawn, &Effect::kind) > 0;
        if (!departures_[index].empty() && (spawns || !program.host.empty() || program.script)) return true;
    }
    return false;
}

// The bookmark of a running node is empty, so each empty one is filled to see whether the code clears it.
void EarlierExits::depart_and_note_resets(std::size_t population) {
    PopulationRunner& runner = *simulation_.runners()[population];
    const MemoryDescription& memory = runner.program().memory;
    std::vector<Bookmark> filled;
    for (const StateIndex state : memory.with_lasting) {
        for (const MemoryField& field : memory.states[state].lasting) {
            if (field.kind != MemoryField::Kind::Bookmark) continue;
            for (const Departure& departure : departures_[population]) {
                const AgentView view(runner.table(), departure.row);
                if (view.get(field) != 0) continue;
                view.set(field, 1);
                filled.push_back({population, departure.row, &field});
            }
        }
    }
    depart(simulation_, runner, departures_[population]);
    for (const Bookmark& bookmark : filled) {
        const AgentView view(runner.table(), bookmark.row);
        if (view.get(*bookmark.field) == 0) reset_.push_back(bookmark);
        view.set(*bookmark.field, 0);
    }
}

void EarlierExits::run() {
    for (const auto& observer : simulation_.observers()) observer->world_replaced();
    const Simulation::Busy busy(simulation_);
    // Faulted and finished agents are about to run again, so they take the mail of their own exits.
    std::vector<std::tuple<const AgentTable*, std::uint32_t, Holds>> stopped;
    for (std::size_t index = 0; index < departures_.size(); ++index) {
        PopulationRunner& runner = *simulation_.runners()[index];
        for (const Departure& departure : departures_[index]) {
            done_.insert(key_of(index, departure));
            const auto holds = static_cast<Holds>(runner.table().holds(departure.row) & hold::stopped);
            if (holds == 0) continue;
            stopped.emplace_back(&runner.table(), departure.row, holds);
            runner.table().set_hold(departure.row, holds, false);
        }
        depart_and_note_resets(index);
    }
    Committer& committer = simulation_.committer();
    committer.put_off_despawns = &despawned_;
    committer.run();
    committer.put_off_despawns = nullptr;
    for (const auto& [table, row, holds] : stopped) table->set_hold(row, holds, true);
}

}  // namespace formic::runtime
