#include "save/rebuild.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <numeric>

#include <fmt/core.h>

#include "runtime/world/internals.hpp"
#include "save/lineup.hpp"
#include "save/mail_conversion.hpp"
#include "save/memory_reader.hpp"
#include "save/saved_reports.hpp"
#include "save/saved_scripts.hpp"
#include "save/saved_tasks.hpp"
#include "save/saved_variables.hpp"
#include "save/settling_in.hpp"

namespace formic::runtime {
namespace {

using detail::TaskPhase;

Error makes_no_sense() {
    return Error("the save is damaged: its agents make no sense");
}

class Rebuild {
public:
    /// In a reload, tasks keep their records, so that their tokens hold. A keyframe is loaded as it was: no
    /// task starts again, and no agent hears of a patch.
    enum class Cause : std::uint8_t { Load, Keyframe, Reload };

    Rebuild(Simulation& simulation, SavedWorld saved, Lineup lineup, Cause cause)
        : simulation_(simulation), saved_(std::move(saved)), lineup_(std::move(lineup)), cause_(cause) {}

    /// Builds the new populations beside the world's, which at most get columns that the new ones read.
    Status prepare() {
        for (const Lineup::Entry& entry : lineup_.entries) {
            if (entry.is_kept) {
                if (Status kept = simulation_.keep(set_); !kept) return kept;
                continue;
            }
            PopulationHandles& handles =
                entry.earlier != nullptr ? entry.earlier->handles() : simulation_.new_handles();
            if (const auto runner = simulation_.admit(set_, handles, entry.program); !runner)
                return runner.error();
        }
        return fill();
    }

    /// Those of each of the save's populations, once it is prepared.
    [[nodiscard]] std::vector<std::vector<Departure>> departures() const {
        std::vector<std::vector<Departure>> all(saved_.populations.size());
        for (const auto& [index, part] : parts_) all[index] = part.reader->departures;
        return all;
    }

    /// Fails if the earlier code could spawn an agent whose new behaviour lacks a host function.
    [[nodiscard]] Status check_spawnable() const {
        for (const auto& runner : set_.runners) {
            if (!runner || !earlier(runner->table().index()).host().fully_bound()) continue;
            if (Status bound = runner->host().check_bound(); !bound) return bound;
        }
        return {};
    }

    void clear(std::span<const EarlierExits::Bookmark> bookmarks) {
        for (const auto& [population, row, field] : bookmarks) {
            if (const MemoryField* const now = parts_.at(population).matching[*field].now)
                AgentView(set_.runners[population]->table(), row).set(*now, 0);
        }
    }

    /// Puts the new populations in the place of the world's. Nothing can fail any more. `despawned` are to go
    /// then.
    Migration complete(std::span<const Agent> despawned = {}) {
        for (const auto& observer : simulation_.observers()) observer->world_replaced();
        swap_in();
        put_back_mail_and_squads();
        if (cause_ != Cause::Keyframe) announce_patches();
        initialize_variables();
        put_back_scripts_and_tasks();
        complete_agents(despawned);
        if (cause_ != Cause::Keyframe) patch_task_values();
        Migration migration;
        for (const auto& [index, part] : parts_) {
            if (!lineup_.entries[index].is_reported) continue;
            std::ranges::copy(part.matching.changes(), std::back_inserter(migration.changes));
            std::ranges::copy(mail_changes_[index], std::back_inserter(migration.changes));
        }
        migration.changes.insert(migration.changes.end(), lineup_.dropped.begin(), lineup_.dropped.end());
        return migration;
    }

private:
    /// A saved population, and the new one that takes its agents.
    struct Part {
        Part(SavedPopulation& from, PopulationRunner& to)
            : saved(from), runner(to), matching(from.description, to.program()) {}

        SavedPopulation& saved;
        PopulationRunner& runner;
        Matching matching;
        Uninitialized uninitialized;
        std::unique_ptr<MemoryReader> reader;
        std::vector<Agent> revived;
    };

    [[nodiscard]] const PopulationRunner& earlier(std::size_t index) const {
        return *lineup_.entries[index].earlier;
    }

    /// For each earlier state, the one whose `exit` stands for its own: in the earlier code if that is at
    /// hand.
    [[nodiscard]] std::vector<StateIndex> exits_of(const Matching& matching,
                                                   const PopulationRunner& runner) const {
        std::vector<StateIndex> states = matching.states();
        if (cause_ != Cause::Reload) return with_exits(runner.program(), std::move(states));
        std::iota(states.begin(), states.end(), 0);
        return with_exits(earlier(runner.table().index()).program(), std::move(states));
    }

    Status fill() {
        std::vector<const AgentTable*> tables;
        for (const auto& runner : set_.runners)
            tables.push_back(runner ? &runner->table() : &earlier(tables.size()).table());
        mail_changes_ = convert_mail(saved_, tables);
        for (const std::string& text : saved_.symbols) {
            if (Status fine = simulation_.symbols().check(text); !fine) return fine;
        }
        for (const SavedEventType& event_type : saved_.event_types) {
            const auto own = static_cast<EventTypeId>(event_types_.size());
            event_types_.push_back(own < first_event_key
                                       ? own
                                       : simulation_.add_event_type(event_type.name, event_type.as_fields()));
        }
        for (const auto& runner : set_.runners) {
            if (runner) runner->table().learn_event_types();
        }
        std::uint64_t room = 0;
        for (std::size_t index = 0; index < saved_.populations.size(); ++index) {
            if (lineup_.entries[index].is_kept) continue;
            const Part& part =
                parts_.try_emplace(index, saved_.populations[index], *set_.runners[index]).first->second;
            room += room_for_collections(part.runner.table(), part.saved, part.matching);
        }
        if (Status fits = cause_ != Cause::Reload ? check_room_for_collections(room) : Status(); !fits)
            return fits;
        for (std::size_t index = 0; index < saved_.populations.size(); ++index) {
            if (Status done = lineup_.entries[index].is_kept ? keep(earlier(index)) : fill(parts_.at(index));
                !done)
                return done;
        }
        return {};
    }

    Status keep(const PopulationRunner& runner) {
        const Globals& globals = simulation_.globals();
        for (const Variable& variable : runner.program().variables) {
            if (variable.role != Role::Global || !globals.is_set(variable.name)) continue;
            // If a new declaration refuses the value, the population that has it reports that.
            static_cast<void>(variable.collection
                                  ? set_.globals.set(variable.name, globals.collection(variable.name))
                                  : set_.globals.set(variable.name, *globals.get(variable.name)));
        }
        return runner.table().storage().living() > 0 ? runner.host().check_bound() : Status();
    }

    Status fill(Part& part) {
        PopulationRunner& runner = part.runner;
        SavedPopulation& saved = part.saved;
        const auto rows = static_cast<std::uint32_t>(saved.generations.size());
        const std::uint32_t capacity =
            cause_ == Cause::Reload ? earlier(runner.table().index()).table().storage().capacity() : rows;
        if (Status room = runner.make_room(capacity, false); !room) return room;
        runner.table().storage().put_back(saved.generations, saved.free_rows);
        if (Status bound = runner.table().storage().living() > 0 ? runner.host().check_bound() : Status();
            !bound)
            return bound;
        std::copy(saved.waiting.begin(), saved.waiting.end(),
                  runner.table().waiting.extend(saved.waiting.size()));
        if (rows > 0) runner.table().block_of(0).transitions = saved.transitions;

        Matching& matching = part.matching;
        auto uninitialized = put_back_variables(runner.table(), set_.globals, saved_, matching);
        if (!uninitialized) return uninitialized.error();
        part.uninitialized = std::move(*uninitialized);
        if (cause_ != Cause::Reload) {
            for (SavedTask& task : saved.tasks) revive_task(runner, task, matching);
        }
        part.reader =
            std::make_unique<MemoryReader>(runner.table(), saved, matching, event_types_, saved_.now,
                                           exits_of(matching, runner), cause_ == Cause::Reload);
        return part.reader->read_all(runner.reacts()) ? Status() : makes_no_sense();
    }

    /// Clears in the kept populations what `put_back_mail_and_squads` is about to count and seat again.
    void detach_kept_populations() {
        for (const AgentTable* const table : simulation_.agents().tables()) {
            const Storage& storage = table->storage();
            if (!lineup_.entries[table->index()].is_kept) {
                for (std::uint32_t row = 0; !table->program().members.empty() && row < storage.rows(); ++row)
                    simulation_.squads().disband(storage.agent_at(row));
                continue;
            }
            for (const SavedSquad& squad : saved_.populations[table->index()].squads)
                simulation_.squads().disband(squad.leader);
            if (!table->sends()) continue;
            storage.for_each_occupied([&](std::uint32_t first, std::uint32_t end) {
                std::fill_n(&table->outgoing(first), end - first, 0);
            });
        }
    }

    void take_over_tasks(const PopulationRunner& runner) {
        const std::uint32_t index = runner.table().index();
        const AgentTable& before = earlier(index).table();
        runner.table().take_tasks_from(before);
        if (runner.table().block_rows() == before.block_rows()) return;
        for (SavedTask& task : saved_.populations[index].tasks) move_task(before, runner, task);
    }

    void swap_in() {
        if (cause_ == Cause::Reload) {
            detach_kept_populations();
        } else {
            SavedWorld replaced = capture(simulation_);
            (void)call_tasks(simulation_, replaced, TaskPhase::Halt);  // Those agents are gone anyway.
            simulation_.start_anew(saved_.seed, saved_.now, saved_.ticks);
            put_back_reports(std::move(saved_.unreported), simulation_.pending_reports());
        }
        for (const auto& runner : set_.runners) {
            if (!runner) continue;
            const std::uint32_t index = runner->table().index();
            if (lineup_.entries[index].earlier == nullptr) {
                runner->handles().population = Internals::make_population(simulation_, *runner);
                runner->handles().attach(runner->table());
                continue;
            }
            std::vector<StateIndex> same(earlier(index).program().states.size());
            std::iota(same.begin(), same.end(), 0);
            Internals::point_population_at(*runner);
            runner->handles().attach(runner->table(),
                                     cause_ == Cause::Reload ? parts_.at(index).matching.states() : same);
            if (cause_ == Cause::Reload) take_over_tasks(*runner);
        }
        for (const std::string& text : saved_.symbols) simulation_.symbols().add(text);
        simulation_.swap_populations(set_, saved_.next_serial);
        for (const auto& runner : simulation_.runners())
            runner->handles().renew_events(runner->shared().event_types);
        for (const auto& runner : simulation_.runners()) runner->table().learn_event_types();
    }

    void put_back_mail_and_squads() {
        put_back_mail(simulation_, saved_, event_types_);
        for (std::size_t index = 0; index < saved_.populations.size(); ++index) {
            for (const SavedSquad& squad : saved_.populations[index].squads) put_back_squad(index, squad);
        }
    }

    // A reload reports only the behaviours that it was given, which may be the leader's or the member's.
    void put_back_squad(std::size_t leaders, const SavedSquad& squad) {
        const bool is_reported = lineup_.entries[leaders].is_reported;
        if (!simulation_.squads().put_back(squad.leader, squad.members) && is_reported)
            return parts_.at(leaders).matching.lose(Change::Part::Squad, root_state, 1);
        const ProgramData& leader = simulation_.runners()[leaders]->program();
        for (const Agent member : squad.members) {
            const AgentTable* const table = simulation_.agents().table_of_living(member);
            if (table == nullptr || simulation_.squads().leader_of(member) == squad.leader) continue;
            const auto part = parts_.find(is_reported ? leaders : table->index());
            if (part == parts_.end()) continue;
            part->second.matching.count(
                {.part = Change::Part::Squad,
                 .fate = Change::Fate::Reset,
                 .detail = fmt::format("'{}' cannot be led by '{}'", table->program().name, leader.name),
                 .agents = 1});
        }
    }

    void initialize_variables() {
        const Simulation::Busy busy(simulation_);
        for (auto& [index, part] : parts_) give_initial_values(part.runner, part.uninitialized);
    }

    void put_back_scripts_and_tasks() {
        const Simulation::Busy busy(simulation_);
        for (auto& [index, part] : parts_) {
            for (std::string& lost : put_back_scripts(part.runner, part.saved.scripts))
                part.matching.count(
                    {.fate = Change::Fate::Dropped, .name = std::move(lost), .detail = "of a script"});
        }
        for (const auto& runner : std::span(simulation_.runners()).subspan(saved_.populations.size()))
            put_back_scripts(*runner, {});
        if (cause_ == Cause::Reload) return;
        for (auto& [index, part] : parts_) {
            for (SavedTask& task : part.saved.tasks) {
                if (cause_ == Cause::Load) {
                    load_task(part.runner, task, part.matching);
                } else {
                    call_task(part.runner, task, TaskPhase::Load);
                }
            }
        }
    }

    void announce_patches() {
        for (auto& [index, part] : parts_)
            part.revived = announce_patch(simulation_, part.runner.table(), part.saved, part.matching);
    }

    void patch_task_values() {
        for (auto& [index, part] : parts_) {
            for (const SavedTask& task : part.saved.tasks) patch_task_value(part.runner, task, part.matching);
        }
    }

    void complete_agents(std::span<const Agent> despawned) {
        const Simulation::Busy busy(simulation_);
        std::vector<ReadAgents> all;
        for (auto& [index, part] : parts_) {
            if (cause_ == Cause::Reload)
                std::erase_if(part.reader->departures,
                              [](const Departure& departure) { return departure.task == nullptr; });
            all.push_back({part.runner, *part.reader, part.revived});
        }
        settle_in(simulation_, all);
        for (const Agent agent : despawned)
            simulation_.committer().carry_out({.kind = HostRequest::Kind::Despawn, .agent = agent}, nullptr);
        if (!despawned.empty()) simulation_.committer().despawn_leaving();
        simulation_.committer().run();
    }

    Simulation& simulation_;
    SavedWorld saved_;
    Lineup lineup_;
    Cause cause_;
    PopulationSet set_;  // The new populations, and after the swap the earlier ones.
    std::vector<EventTypeId> event_types_;
    std::vector<std::vector<Change>> mail_changes_;  // For each saved population.
    std::map<std::size_t, Part> parts_;              // By population. The kept ones have none.
};

Result<Migration> load_saved(Simulation& simulation, SavedWorld saved, const LoadOptions& options,
                             Rebuild::Cause cause) {
    auto lineup = line_up_save(simulation, saved, options);
    if (!lineup) return lineup.error();
    simulation.take_completions();
    Rebuild rebuild(simulation, std::move(saved), std::move(*lineup), cause);
    if (const Status prepared = rebuild.prepare(); !prepared) return prepared.error();
    return rebuild.complete();
}

}  // namespace

Result<SavedWorld> capture_for_file(Simulation& simulation) {
    simulation.take_completions();
    SavedWorld saved = capture(simulation);
    std::uint64_t room = 0;
    for (const AgentTable* const table : simulation.agents().tables())
        room += room_for_collections(*table, table->storage().rows());
    if (const Status fits = check_room_for_collections(room); !fits) return fits.error();
    if (const Status fits = check_room_for_dead_rows(saved); !fits) return fits.error();
    if (const Status called = call_tasks(simulation, saved, TaskPhase::Save); !called) return called.error();
    saved.unreported = capture_reports(simulation.pending_reports());
    return saved;
}

Result<Migration> load_world(Simulation& simulation, SavedWorld saved, const LoadOptions& options) {
    return load_saved(simulation, std::move(saved), options, Rebuild::Cause::Load);
}

Result<Migration> load_keyframe(Simulation& simulation, SavedWorld saved) {
    return load_saved(simulation, std::move(saved), {}, Rebuild::Cause::Keyframe);
}

Result<Migration> reload_world(Simulation& simulation, std::span<const Program> programs) {
    const auto lineup = line_up_reload(simulation, programs);
    if (!lineup) return lineup.error();
    std::vector<bool> is_rebuilt;
    for (const Lineup::Entry& entry : lineup->entries) is_rebuilt.push_back(!entry.is_kept);
    // An `exit` may spawn agents into states that are going too, and so on.
    EarlierExits exits(simulation);
    for (std::uint32_t round = 0;; ++round) {
        simulation.take_completions();
        Rebuild rebuild(simulation, capture_for_reload(simulation, is_rebuilt), *lineup,
                        Rebuild::Cause::Reload);
        if (const Status prepared = rebuild.prepare(); !prepared) return prepared.error();
        if (round == most_spawning_rounds || !exits.take(rebuild.departures())) {
            rebuild.clear(exits.reset_bookmarks());
            return rebuild.complete(exits.despawned());
        }
        // Once an exit has run, it is too late to refuse.
        if (const Status bound = exits.may_spawn() ? rebuild.check_spawnable() : Status(); !bound)
            return bound.error();
        exits.run();
    }
}

}  // namespace formic::runtime
