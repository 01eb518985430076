#include "save/rebuild.hpp"

#include <deque>
#include <numeric>

#include <fmt/core.h>

#include "runtime/world/internals.hpp"
#include "save/memory_reader.hpp"
#include "save/saved_tasks.hpp"
#include "save/saved_variables.hpp"

namespace formic::runtime {
namespace {

using detail::TaskPhase;

Error makes_no_sense() {
    return Error("the save is damaged: its agents make no sense");
}

void call_tasks(Simulation& simulation, SavedWorld& saved, TaskPhase phase) {
    const Simulation::Busy busy(simulation);
    for (std::size_t index = 0; SavedPopulation & population : saved.populations) {
        for (SavedTask& task : population.tasks) call_task(*simulation.runners()[index], task, phase);
        ++index;
    }
}

class Rebuild {
public:
    /// In a reload, tasks keep their records, so that their tokens hold.
    enum class Cause : std::uint8_t { Load, Reload };

    Rebuild(Simulation& simulation, SavedWorld saved, Cause cause)
        : simulation_(simulation), saved_(std::move(saved)), cause_(cause) {}

    /// The populations of the save must come first, in its order.
    Status add(const PopulationRunner& earlier, const Program& program) {
        earlier_.push_back(&earlier);
        const auto runner = simulation_.admit(set_, earlier.handles(), program);
        return runner ? Status() : runner.error();
    }

    Result<Migration> run() {
        if (const Status filled = fill(); !filled) return filled.error();
        // Nothing can fail from here on.
        for (const auto& observer : simulation_.observers()) observer->world_replaced();
        swap_in();
        put_back_mail_and_squads();
        if (cause_ == Cause::Load) call_tasks(simulation_, saved_, TaskPhase::Load);
        complete_agents();
        Migration migration;
        for (const Matching& matching : matchings_)
            migration.changes.insert(migration.changes.end(), matching.changes().begin(),
                                     matching.changes().end());
        return migration;
    }

private:
    Status fill() {
        for (const std::string& text : saved_.symbols) {
            if (Status fine = simulation_.symbols().check(text); !fine) return fine;
        }
        for (const SavedEventType& event_type : saved_.event_types) {
            const auto own = static_cast<EventTypeId>(event_types_.size());
            event_types_.push_back(own < first_event_key
                                       ? own
                                       : simulation_.add_event_type(event_type.name, event_type.as_fields()));
        }
        for (const auto& runner : set_.runners) runner->table().learn_event_types();
        for (std::size_t index = 0; SavedPopulation & saved : saved_.populations) {
            if (Status filled = fill(*set_.runners[index++], saved); !filled) return filled;
        }
        return {};
    }

    Status fill(PopulationRunner& runner, SavedPopulation& saved) {
        const auto rows = static_cast<std::uint32_t>(saved.generations.size());
        const std::uint32_t capacity =
            cause_ == Cause::Reload ? earlier_[runner.table().index()]->table().storage().capacity() : rows;
        if (Status room = runner.make_room(capacity, false); !room) return room;
        runner.table().storage().put_back(saved.generations, saved.free_rows);
        if (Status bound = runner.table().storage().living() > 0 ? runner.host().check_bound() : Status();
            !bound)
            return bound;
        std::copy(saved.waiting.begin(), saved.waiting.end(),
                  runner.table().waiting.extend(saved.waiting.size()));
        if (rows > 0) runner.table().block_of(0).transitions = saved.transitions;

        Matching& matching = matchings_.emplace_back(saved.description, runner.program());
        if (Status put = put_back_variables(runner.table(), set_.globals, saved, matching, saved_.seed); !put)
            return put;
        if (cause_ == Cause::Load) {
            for (SavedTask& task : saved.tasks) revive_task(runner, task);
        }
        return readers_.emplace_back(runner.table(), saved, matching, event_types_, saved_.now)
                       .read_all(runner.reacts())
                   ? Status()
                   : makes_no_sense();
    }

    void swap_in() {
        if (cause_ == Cause::Load) {
            SavedWorld replaced = capture(simulation_);
            call_tasks(simulation_, replaced, TaskPhase::Halt);
            simulation_.start_anew(saved_.seed, saved_.now, saved_.ticks);
        }
        for (const auto& runner : set_.runners) {
            const PopulationRunner& earlier = *earlier_[runner->table().index()];
            std::vector<StateIndex> same(earlier.program().states.size());
            std::iota(same.begin(), same.end(), 0);
            Internals::point_population_at(*runner);
            runner->handles().attach(
                runner->table(), cause_ == Cause::Load ? same : matchings_[runner->table().index()].states());
            if (cause_ == Cause::Reload) runner->table().take_tasks_from(earlier.table());
        }
        for (const std::string& text : saved_.symbols) simulation_.symbols().add(text);
        simulation_.swap_populations(set_, saved_.next_serial);
        for (const auto& runner : simulation_.runners())
            runner->handles().renew_events(runner->shared().event_types);
        for (const auto& runner : simulation_.runners()) runner->table().learn_event_types();
    }

    void put_back_mail_and_squads() {
        PostOffice& office = simulation_.post_office();
        for (const Word* payload = saved_.payloads.data(); const SavedMessage& saved : saved_.messages) {
            // The new version may cancel what the earlier one never did.
            const AgentTable* const senders =
                saved.from_host ? nullptr : simulation_.agents().table_of(saved.sender);
            const bool cancellable = saved.cancellable || (senders != nullptr && saved.due > saved_.now &&
                                                           senders->cancels(saved.label));
            // Or it may send nothing, and then has nowhere to count.
            const bool counted = saved.counted && senders != nullptr && senders->sends();
            office.put_back({saved.due, saved.sender, saved.receiver, event_types_[saved.event_type],
                             saved.label, saved.from_host, counted, cancellable, false, 0, saved.serial},
                            payload);
            payload += simulation_.event_types()[event_types_[saved.event_type]].words();
        }
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            for (const auto& [message, payload] : readers_[index].released)
                office.send(message, payload.data());
            for (const auto& [leader, members] : saved_.populations[index].squads) {
                if (!simulation_.squads().put_back(leader, members))
                    matchings_[index].lose(Change::Part::Squad, root_state, 1);
            }
        }
    }

    void complete_agents() {
        const Simulation::Busy busy(simulation_);
        const auto for_each_placement = [&](const auto& visit) {
            for (std::size_t index = 0; index < readers_.size(); ++index) {
                for (const Placement& placement : readers_[index].placements)
                    visit(*simulation_.runners()[index], placement);
            }
        };
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            for (const SavedTask* task : readers_[index].lost_tasks)
                halt_task(*simulation_.runners()[index], *task);
        }
        for_each_placement([](PopulationRunner& runner, const Placement& place) {
            runner.table().freeze_for_others(place.arriving, true);
        });
        for_each_placement([](PopulationRunner& runner, const Placement& place) {
            runner.arrive(place.arriving, place.arrivals);
        });
        for_each_placement([](PopulationRunner& runner, const Placement& place) {
            runner.table().freeze_for_others(place.arriving, false);
        });
        simulation_.committer().run();
    }

    Simulation& simulation_;
    SavedWorld saved_;
    Cause cause_;
    PopulationSet set_;  // The new populations, and after the swap the earlier ones.
    std::vector<const PopulationRunner*> earlier_;  // For each new population.
    std::vector<EventTypeId> event_types_;
    std::deque<Matching> matchings_;
    std::deque<MemoryReader> readers_;
};

}  // namespace

SavedWorld capture_for_file(Simulation& simulation) {
    simulation.take_completions();
    SavedWorld saved = capture(simulation);
    call_tasks(simulation, saved, TaskPhase::Save);
    return saved;
}

Result<Migration> load_world(Simulation& simulation, SavedWorld saved) {
    std::vector<const PopulationRunner*> order;
    for (const SavedPopulation& population : saved.populations) {
        const AgentTable* const table = simulation.agents().find(population.description.name);
        if (table == nullptr)
            return Error(
                fmt::format("the save has a population of '{}', and the world has none; add a behaviour of "
                            "that name, if only an empty one",
                            population.description.name));
        const PopulationRunner* const own = &simulation.runner_of(*table);
        if (std::count(order.begin(), order.end(), own) > 0) return makes_no_sense();
        order.push_back(own);
    }
    for (const auto& runner : simulation.runners()) {
        if (std::count(order.begin(), order.end(), runner.get()) == 0) order.push_back(runner.get());
    }
    simulation.take_completions();
    Rebuild rebuild(simulation, std::move(saved), Rebuild::Cause::Load);
    for (const PopulationRunner* const runner : order) {
        if (const Status added = rebuild.add(*runner, runner->table().handle()); !added) return added.error();
    }
    return rebuild.run();
}

Result<Migration> reload_world(Simulation& simulation, std::span<const Program> programs) {
    std::map<std::string_view, const Program*> by_name;
    for (const Program& program : programs) {
        const Location& where = ProgramData::of(program).where;
        if (simulation.agents().find(program.name()) == nullptr) {
            NearestName nearest(program.name());
            for (const auto& runner : simulation.runners()) nearest.consider(runner->program().name);
            return error_at(where, fmt::format("the world has no behaviour called '{}'{}", program.name(),
                                               nearest.hint()));
        }
        if (!by_name.emplace(program.name(), &program).second)
            return error_at(where, fmt::format("there are two new versions of '{}'", program.name()));
    }
    simulation.take_completions();
    Rebuild rebuild(simulation, capture(simulation), Rebuild::Cause::Reload);
    for (const auto& runner : simulation.runners()) {
        const auto newer = by_name.find(runner->program().name);
        if (const Status added =
                rebuild.add(*runner, newer != by_name.end() ? *newer->second : runner->table().handle());
            !added)
            return added.error();
    }
    auto migration = rebuild.run();
    if (migration)
        std::erase_if(migration->changes,
                      [&](const Change& change) { return !by_name.contains(change.behavior); });
    return migration;
}

}  // namespace formic::runtime
