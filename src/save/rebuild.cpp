#include "save/rebuild.hpp"

#include <deque>
#include <numeric>

#include <fmt/core.h>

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
    for (std::size_t index = 0; SavedPopulation & crowd : saved.crowds) {
        for (SavedTask& task : crowd.tasks) call_task(*simulation.crowds()[index], task, phase);
        ++index;
    }
}

class Rebuild {
public:
    /// In a reload, tasks keep their records, so that their tokens hold.
    enum class Cause : std::uint8_t { Load, Reload };

    Rebuild(Simulation& simulation, SavedWorld saved, Cause cause)
        : simulation_(simulation), saved_(std::move(saved)), cause_(cause) {}

    /// The crowds of the save must come first, in its order.
    Status add(const Crowd& earlier, const Program& program) {
        earlier_.push_back(&earlier);
        const auto crowd = simulation_.admit(cast_, earlier.front(), program);
        return crowd ? Status() : crowd.error();
    }

    Result<Migration> run() {
        if (const Status filled = fill(); !filled) return filled.error();
        // Nothing can fail from here on.
        simulation_.record_outcome();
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
        for (const auto& crowd : cast_.crowds) crowd->learn_event_types();
        for (std::size_t index = 0; SavedPopulation & saved : saved_.crowds) {
            if (Status filled = fill(*cast_.crowds[index++], saved); !filled) return filled;
        }
        return {};
    }

    Status fill(Crowd& crowd, SavedPopulation& saved) {
        const auto rows = static_cast<std::uint32_t>(saved.generations.size());
        const std::uint32_t capacity =
            cause_ == Cause::Reload ? earlier_[crowd.index()]->storage().capacity() : rows;
        if (Status room = crowd.make_room(capacity, false); !room) return room;
        crowd.storage().put_back(saved.generations, saved.free_rows);
        if (Status bound = crowd.storage().living() > 0 ? crowd.check_bound() : Status(); !bound)
            return bound;
        std::copy(saved.waiting.begin(), saved.waiting.end(), crowd.waiting.extend(saved.waiting.size()));
        if (rows > 0) crowd.block_of(0).transitions = saved.transitions;

        Matching& matching = matchings_.emplace_back(saved.outline, crowd.program());
        if (Status put = put_back_variables(crowd, cast_.globals, saved, matching, saved_.seed); !put)
            return put;
        if (cause_ == Cause::Load) {
            for (SavedTask& task : saved.tasks) revive_task(crowd, task);
        }
        return readers_.emplace_back(crowd, saved, matching, event_types_, saved_.now).read_all()
                   ? Status()
                   : makes_no_sense();
    }

    void swap_in() {
        if (cause_ == Cause::Load) {
            SavedWorld replaced = capture(simulation_);
            call_tasks(simulation_, replaced, TaskPhase::Halt);
            simulation_.start_anew(saved_.seed, saved_.now, saved_.ticks);
        }
        for (const auto& crowd : cast_.crowds) {
            const Crowd& earlier = *earlier_[crowd->index()];
            std::vector<StateIndex> same(earlier.program().states.size());
            std::iota(same.begin(), same.end(), 0);
            crowd->front().attach(*crowd, cause_ == Cause::Load ? same : matchings_[crowd->index()].states());
            if (cause_ == Cause::Reload) crowd->take_tasks_from(earlier);
        }
        for (const std::string& text : saved_.symbols) simulation_.symbols().add(text);
        simulation_.swap_cast(cast_, saved_.next_serial);
        for (const auto& crowd : simulation_.crowds()) crowd->front().renew_events(*crowd);
    }

    void put_back_mail_and_squads() {
        PostOffice& office = simulation_.post_office();
        for (const Word* payload = saved_.payloads.data(); const SavedMessage& saved : saved_.messages) {
            // The new version may cancel what the earlier one never did.
            const Crowd* const senders = saved.from_host ? nullptr : simulation_.crowd_of(saved.sender);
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
            for (const auto& [leader, members] : saved_.crowds[index].squads) {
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
                    visit(*simulation_.crowds()[index], placement);
            }
        };
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            for (const SavedTask* task : readers_[index].lost_tasks)
                halt_task(*simulation_.crowds()[index], *task);
        }
        for_each_placement(
            [](Crowd& crowd, const Placement& place) { crowd.freeze_for_others(place.arriving, true); });
        for_each_placement(
            [](Crowd& crowd, const Placement& place) { crowd.arrive(place.arriving, place.arrivals); });
        for_each_placement(
            [](Crowd& crowd, const Placement& place) { crowd.freeze_for_others(place.arriving, false); });
        simulation_.commit();
    }

    Simulation& simulation_;
    SavedWorld saved_;
    Cause cause_;
    Cast cast_;                          // The new crowds, and after the swap the earlier ones.
    std::vector<const Crowd*> earlier_;  // For each new crowd.
    std::vector<EventTypeId> event_types_;
    std::deque<Matching> matchings_;
    std::deque<MachineReader> readers_;
};

}  // namespace

SavedWorld capture_for_file(Simulation& simulation) {
    simulation.take_completions();
    SavedWorld saved = capture(simulation);
    call_tasks(simulation, saved, TaskPhase::Save);
    return saved;
}

Result<Migration> load_world(Simulation& simulation, SavedWorld saved) {
    std::vector<const Crowd*> order;
    for (const SavedPopulation& crowd : saved.crowds) {
        const Crowd* const own = simulation.find(crowd.outline.name);
        if (own == nullptr)
            return Error(
                fmt::format("the save has a population of '{}', and the world has none; add a behaviour of "
                            "that name, if only an empty one",
                            crowd.outline.name));
        if (std::count(order.begin(), order.end(), own) > 0) return makes_no_sense();
        order.push_back(own);
    }
    for (const auto& crowd : simulation.crowds()) {
        if (std::count(order.begin(), order.end(), crowd.get()) == 0) order.push_back(crowd.get());
    }
    simulation.take_completions();
    Rebuild rebuild(simulation, std::move(saved), Rebuild::Cause::Load);
    for (const Crowd* const crowd : order) {
        if (const Status added = rebuild.add(*crowd, crowd->handle()); !added) return added.error();
    }
    return rebuild.run();
}

Result<Migration> reload_world(Simulation& simulation, std::span<const Program> programs) {
    std::map<std::string_view, const Program*> by_name;
    for (const Program& program : programs) {
        const Location& where = ProgramData::of(program).where;
        if (simulation.find(program.name()) == nullptr) {
            NearestName nearest(program.name());
            for (const auto& crowd : simulation.crowds()) nearest.consider(crowd->program().name);
            return error_at(where, fmt::format("the world has no behaviour called '{}'{}", program.name(),
                                               nearest.hint()));
        }
        if (!by_name.emplace(program.name(), &program).second)
            return error_at(where, fmt::format("there are two new versions of '{}'", program.name()));
    }
    simulation.take_completions();
    Rebuild rebuild(simulation, capture(simulation), Rebuild::Cause::Reload);
    for (const auto& crowd : simulation.crowds()) {
        const auto newer = by_name.find(crowd->program().name);
        if (const Status added =
                rebuild.add(*crowd, newer != by_name.end() ? *newer->second : crowd->handle());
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
