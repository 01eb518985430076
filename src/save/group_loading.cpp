#include "save/group_loading.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <unordered_map>

#include <fmt/core.h>

#include "base/wording.hpp"
#include "save/group_trial.hpp"
#include "save/lineup.hpp"
#include "save/mail_conversion.hpp"
#include "save/relocation.hpp"
#include "save/saved_tasks.hpp"
#include "save/settling_in.hpp"

namespace formic::runtime {
namespace {

/// The group's agents of one population.
struct GroupPart {
    GroupPart(PopulationRunner& heir, SavedPopulation& population, std::vector<Agent> handles)
        : runner(heir),
          saved(population),
          before(std::move(handles)),
          matching(population.description, heir.program()),
          trial(heir) {}

    PopulationRunner& runner;
    SavedPopulation& saved;
    std::vector<Agent> before;  ///< By saved row, as is `agents`.
    Matching matching;
    GroupTrial trial;
    std::vector<Agent> agents;
    Uninitialized uninitialized;
    std::optional<MemoryReader> reader;
    std::vector<Agent> revived;
};

class GroupLoad {
public:
    GroupLoad(Simulation& simulation, SavedGroup group, const GroupOptions& options)
        : simulation_(simulation),
          group_(std::move(group)),
          saved_(group_.world),
          options_(options),
          relocation_(simulation, group_, options.outsiders) {}

    /// Does all that can fail. The world may get more room, and is otherwise as it was.
    Status prepare() {
        if (Status lined_up = line_up(); !lined_up) return lined_up;
        convert_messages();
        for (const std::string& text : saved_.symbols) {
            if (Status fine = simulation_.symbols().check(text); !fine) return fine;
        }
        if (!saved_.messages.empty() && !simulation_.post_office().has_room())
            return Error("the world has no room for the group's messages");
        for (GroupPart& part : parts_) {
            if (Status bound = part.runner.host().check_bound(); !bound) return bound;
            for (SavedTask& task : part.saved.tasks) task.agent = within_group(task.agent);
            if (Status read = part.trial.read(saved_, part.matching); !read) return read;
        }
        for (GroupPart& part : parts_) {
            if (Status room = part.trial.make_room(); !room) return room;
        }
        return {};
    }

    LoadedGroup complete() {
        for (const auto& observer : simulation_.observers()) observer->world_replaced();
        learn_names();
        for (GroupPart& part : parts_) create_agents(part);
        for (GroupPart& part : parts_) read_memory(part);
        post_messages();
        for (GroupPart& part : parts_) {
            relocation_.move_agents(part.runner.table(), part.agents, part.matching);
            for (const SavedSquad& squad : part.saved.squads) put_back_squad(part, squad);
        }
        for (const SavedGroup::Follower& follower : group_.followers) rejoin(follower);
        for (GroupPart& part : parts_)
            part.revived = announce_patch(simulation_, part.runner.table(), part.saved, part.matching);
        run_code();
        return outcome();
    }

private:
    /// `none` for any other agent, and for one that is dropped.
    [[nodiscard]] Agent within_group(Agent before) const {
        const auto found = within_group_.find(before);
        return found != within_group_.end() ? found->second : Agent{};
    }

    /// Gives the saved populations the places that their heirs have in the world.
    Status line_up() {
        auto lineup = line_up_save(simulation_, saved_, {options_.drop_unknown_populations});
        if (!lineup) return lineup.error();
        dropped_ = std::move(lineup->dropped);
        const std::size_t count = simulation_.runners().size();
        auto populations = std::exchange(saved_.populations, std::vector<SavedPopulation>(count));
        auto mailbags = std::exchange(saved_.mailbags, std::vector<SavedMailbag>(count));
        std::vector<std::vector<Agent>> lists = by_population(group_.agents);
        for (std::size_t earlier = 0; earlier < lists.size(); ++earlier) {
            if (!lineup->entries[earlier].is_reported) continue;
            const std::uint32_t index = lineup->entries[earlier].earlier->table().index();
            saved_.populations[index] = std::move(populations[earlier]);
            saved_.mailbags[index] = std::move(mailbags[earlier]);
            for (std::uint32_t row = 0; const Agent agent : lists[earlier])
                within_group_[agent] = handle_within_group(index, row++);
            parts_.emplace_back(*simulation_.runners()[index], saved_.populations[index],
                                std::move(lists[earlier]));
        }
        return {};
    }

    // The conversion finds the behaviours of senders and receivers by their handles.
    void convert_messages() {
        const std::vector<SavedMessage> before = saved_.messages;
        for (SavedMessage& message : saved_.messages) {
            message.sender = within_group(message.sender);
            message.receiver = within_group(message.receiver);
        }
        mail_changes_ = convert_mail(saved_, simulation_.agents().tables());
        for (auto original = before.begin(); SavedMessage & message : saved_.messages) {
            message.sender = original->sender;
            message.receiver = original++->receiver;
        }
    }

    void learn_names() {
        for (const std::string& text : saved_.symbols) simulation_.symbols().add(text);
        for (const SavedEventType& event_type : saved_.event_types) {
            const auto own = static_cast<EventTypeId>(event_types_.size());
            event_types_.push_back(own < first_event_key
                                       ? own
                                       : simulation_.add_event_type(event_type.name, event_type.as_fields()));
        }
    }

    // Ties go by row, so the agents keep their order.
    void create_agents(GroupPart& part) {
        AgentTable& table = part.runner.table();
        Storage& storage = table.storage();
        part.agents.resize(part.before.size());
        for (Agent& agent : part.agents) agent = storage.promise();
        std::ranges::sort(part.agents);
        for (std::size_t own = 0; own < part.agents.size(); ++own) {
            const Agent agent = table.create(part.agents[own]);
            relocation_.add_member(part.before[own], agent);
            part.saved.table_rows.push_back(agent.row);
            if (part.saved.active[own] == 0) table.waiting.push_back(agent);
            // The reader expects none of what the row's last agent has left.
            for (Slot slot = storage.slots().clocks; slot < storage.slots().cooldowns; ++slot)
                storage.values<Flicks>(slot)[agent.row] = 0;
            for (Slot slot = storage.slots().cells; slot < storage.slots().memories; ++slot)
                storage.values<Word>(slot)[agent.row] = 0;
        }
        const std::optional<RandomVariables>& random = table.program().random;
        part.uninitialized = part.trial.copy_variables(
            part.agents, !options_.reseed && random && part.matching.source_of(random->key));
    }

    void read_memory(GroupPart& part) {
        SavedPopulation& saved = part.saved;
        for (SavedHold& hold : saved.holds) hold.row = saved.table_row(hold.row);
        for (SavedKeptEvent& event : saved.kept) {
            event.row = saved.table_row(event.row);
            event.sender = relocation_.agent(event.sender);
            relocation_.move_payload(saved_.event_types[event.event_type], event.payload.data());
        }
        for (SavedTask& task : saved.tasks) {
            task.agent = part.agents[task.agent.row];
            if (task.value) task.value = relocation_.value(*task.value);
            revive_task(part.runner, task, part.matching);
        }
        part.reader.emplace(part.runner.table(), saved, part.matching, event_types_, saved_.now,
                            with_exits(part.runner.program(), part.matching.states()));
        // The trial has read the same numbers.
        if (!part.reader->read_all(part.runner.reacts())) out_of_memory();
    }

    /// Before the agents are moved, so that their pauses still tell when they began.
    [[nodiscard]] Flicks due_time(const Message& message) const {
        const AgentTable& table = *simulation_.agents().table_of(message.receiver);
        Flicks stopped = saved_.now;
        if (is_timer(message) && (table.holds(message.receiver.row) & hold::paused) != 0) {
            const Flicks paused_at = table.pacing().paused_at(message.receiver.row);
            if (message.due > paused_at) stopped = paused_at;
        }
        return std::max<Flicks>(relocation_.time(message.due, stopped), 0);
    }

    void post_messages() {
        for (Word* next = saved_.payloads.data(); const SavedMessage& saved : saved_.messages) {
            const SavedEventType& event_type = saved_.event_types[saved.event_type];
            Word* const payload = std::exchange(next, next + event_type.words());
            if (!relocation_.is_member(saved.receiver)) continue;
            // An outsider has not had it on its way all this time, so it neither counts for it nor can be
            // cancelled.
            const bool is_inner = !saved.from_host && relocation_.is_member(saved.sender);
            Message message{.due = saved.due,
                            .sender = relocation_.agent(saved.sender),
                            .receiver = relocation_.agent(saved.receiver),
                            .event_type = event_types_[saved.event_type],
                            .label = saved.label,
                            .from_host = saved.from_host,
                            .counted = saved.counted && is_inner,
                            .cancellable = saved.cancellable && (is_inner || saved.from_host)};
            message.due = due_time(message);
            // The new version may cancel what the earlier one never did.
            if (is_inner && message.due > simulation_.context().now &&
                simulation_.agents().table_of(message.sender)->cancels(message.label))
                message.cancellable = true;
            relocation_.move_payload(event_type, payload);
            simulation_.post_office().take_in(message, payload);
        }
    }

    void put_back_squad(GroupPart& part, const SavedSquad& squad) {
        const Agent leader = relocation_.agent(squad.leader);
        std::vector<Agent> members;
        members.reserve(squad.members.size());
        for (const Agent member : squad.members) members.push_back(relocation_.agent(member));
        simulation_.squads().put_back(leader, members);
        for (const Agent member : members) {
            if (simulation_.context().is_alive(member) && simulation_.squads().objection(member, leader))
                report_unled(part, member, leader);
        }
    }

    void rejoin(const SavedGroup::Follower& follower) {
        const Agent member = relocation_.agent(follower.member);
        const Agent leader = relocation_.agent(follower.leader);
        if (!relocation_.is_member(follower.member) || !simulation_.context().is_alive(leader)) return;
        if (!simulation_.squads().objection(member, leader)) return simulation_.squads().join(member, leader);
        for (GroupPart& part : parts_) {
            if (part.runner.table().index() == population_of(member)) report_unled(part, member, leader);
        }
    }

    void report_unled(GroupPart& part, Agent member, Agent leader) const {
        const AgentDirectory& agents = simulation_.agents();
        part.matching.count(
            {.part = Change::Part::Squad,
             .fate = Change::Fate::Reset,
             .detail = fmt::format("'{}' cannot be led by '{}'", agents.table_of(member)->program().name,
                                   agents.table_of(leader)->program().name),
             .agents = 1});
    }

    void run_code() {
        const Simulation::Busy busy(simulation_);
        for (GroupPart& part : parts_) give_initial_values(part.runner, part.uninitialized);
        simulation_.relocation = [this](Agent before) { return relocation_.agent(before); };
        for (GroupPart& part : parts_) {
            for (SavedTask& task : part.saved.tasks) load_task(part.runner, task, part.matching);
        }
        simulation_.relocation = nullptr;
        std::vector<ReadAgents> all;
        all.reserve(parts_.size());
        for (GroupPart& part : parts_) all.push_back({part.runner, *part.reader, part.revived});
        settle_in(simulation_, all);
        simulation_.committer().run();
        for (GroupPart& part : parts_) {
            for (const SavedTask& task : part.saved.tasks) patch_task_value(part.runner, task, part.matching);
        }
    }

    LoadedGroup outcome() {
        LoadedGroup loaded{.before = std::move(group_.agents)};
        loaded.agents.reserve(loaded.before.size());
        for (const Agent before : loaded.before)
            loaded.agents.push_back(relocation_.is_member(before) ? relocation_.agent(before) : Agent{});
        const auto changes = std::back_inserter(loaded.migration.changes);
        for (const GroupPart& part : parts_) {
            std::ranges::copy(part.matching.changes(), changes);
            std::ranges::copy(mail_changes_[part.runner.table().index()], changes);
        }
        std::ranges::copy(dropped_, changes);
        return loaded;
    }

    Simulation& simulation_;
    SavedGroup group_;
    SavedWorld& saved_;
    const GroupOptions& options_;
    Relocation relocation_;
    std::unordered_map<Agent, Agent> within_group_;
    std::deque<GroupPart> parts_;
    std::vector<EventTypeId> event_types_;           // The world's number for each saved one.
    std::vector<std::vector<Change>> mail_changes_;  // By population.
    std::vector<Change> dropped_;
};

}  // namespace

Result<LoadedGroup> load_saved_group(Simulation& simulation, SavedGroup group, const GroupOptions& options) {
    if (options.outsiders.size() != group.outsiders.size())
        return Error(
            fmt::format("the group was saved with {}, and is loaded with {}; give none for one that is gone",
                        counted(group.outsiders.size(), "outsider"), options.outsiders.size()));
    simulation.take_completions();
    GroupLoad load(simulation, std::move(group), options);
    if (const Status prepared = load.prepare(); !prepared) return prepared.error();
    return load.complete();
}

}  // namespace formic::runtime
