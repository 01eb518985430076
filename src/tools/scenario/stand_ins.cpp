#include "tools/scenario/stand_ins.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/collection.hpp"
#include "base/time.hpp"
#include "base/types.hpp"
#include "runtime/world/tool_access.hpp"
#include "tools/scenario/scenery.hpp"
#include "tools/scenario/task_stand_ins.hpp"

namespace formic::scenario {

using detail::TaskPhase;
using Handle = std::pair<std::uint32_t, std::uint32_t>;  // A row and a generation.

struct StandIns::Tallies {
    using ByHandle = std::map<Handle, Tally>;

    std::mutex mutex;
    Satisfies satisfies;
    ByHandle of_all_calls;
    std::map<const Expectation*, ByHandle> with_arguments;
};

struct StandIns::Function {
    const World& world;
    const Namebook::Moves& moves;
    std::vector<Type> arguments;
    std::optional<QueryResult> result;
    std::optional<TaskEnd> task;
    std::shared_ptr<Tallies> tallies;  // Null unless it is counted.
    std::map<Handle, QueryResult> own_results{};
    std::optional<std::vector<Wall>> walls{};
    bool keeps_arguments = false;
    const Scenery* scenery = nullptr;  // Null unless it reads agents' data.

    /// It stays the same when the agent is streamed out and in.
    [[nodiscard]] Handle key_of(Agent agent) const {
        const Agent first = moves.first(agent);
        return {first.row, first.generation};
    }
    [[nodiscard]] Value present(const Value& value) const {
        const std::optional<Agent> agent = value.as<Agent>();
        return agent ? Value(moves.latest(*agent)) : value;
    }

    void go_by(const StandIn& stand_in, const std::optional<QueryResult>& given,
               const Population& population) {
        result = given;
        task = stand_in.task;
        walls = stand_in.walls;
        own_results.clear();
        if (walls || (task && (task->reads_arguments() || !std::holds_alternative<double>(task->after))))
            scenery = &Scenery::of(population);
    }
};

namespace {

void count_by_arguments(StandIns::Function& function, const detail::Batch& batch, std::size_t index) {
    std::vector<Value> values;
    while (values.size() < function.arguments.size())
        values.push_back(argument_of(batch, function.arguments, values.size(), index));
    // The types differ if the expectation is about another version of the behaviour.
    const auto fits = [&](const Value& value, const WantedArgument& argument) {
        return value.type() == argument.type &&
               (!argument.wanted || function.tallies->satisfies(value, *argument.wanted));
    };
    for (auto& [asked, by_handle] : function.tallies->with_arguments) {
        StandIns::Tally& tally = by_handle[function.key_of(batch.agents[index])];
        if (std::ranges::equal(values, asked->arguments, fits)) {
            ++tally.calls;
        } else {
            tally.other_arguments = values;
        }
    }
}

void count(StandIns::Function& function, const detail::Batch& batch) {
    if (!function.tallies || (batch.phase != TaskPhase::Start && batch.phase != TaskPhase::Halt)) return;
    const std::scoped_lock lock(function.tallies->mutex);
    for (const Agent agent : batch.agents) {
        StandIns::Tally& tally = function.tallies->of_all_calls[function.key_of(agent)];
        ++(batch.phase == TaskPhase::Halt ? tally.halts : tally.calls);
    }
    if (batch.phase == TaskPhase::Halt || function.tallies->with_arguments.empty()) return;
    for (std::size_t i = 0; i < batch.agents.size(); ++i) count_by_arguments(function, batch, i);
}

void fill_result(const StandIns::Function& query, const QueryResult& result, const detail::Batch& batch,
                 std::size_t index) {
    auto* const results = static_cast<std::byte*>(batch.results);
    if (!result.is_list) {
        const std::size_t size = bytes_in(result.item);
        std::memcpy(results + index * size, query.present(result.values.front()).bits().data(), size);
        return;
    }
    // A reload may have lowered the capacity.
    const CollectionShape& shape = *batch.result_shape;
    if (result.values.size() > shape.capacity)
        return batch.fail(index, {"the stand-in gives more items than fit in a " + shape.spell()});
    Collection list(shape, results + index * shape.width());
    list.resize(static_cast<std::uint32_t>(result.values.size()));
    for (std::uint32_t i = 0; i < list.size(); ++i) list.set_item(i, query.present(result.values[i]));
}

bool sees(const StandIns::Function& query, std::span<const Wall> walls, const detail::Batch& batch,
          std::size_t index) {
    const auto place = [&](std::size_t argument) {
        return query.scenery->place_of(argument_of(batch, query.arguments, argument, index));
    };
    const std::size_t count = query.arguments.size();
    const std::optional<Value> from =
        count == 2 ? place(0) : query.scenery->own_position(batch.agents[index]);
    const std::optional<Value> to = place(count - 1);
    return from && to && is_in_sight(*from, *to, walls);
}

void fill_results(const StandIns::Function& query, const detail::Batch& batch) {
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        const auto own = query.own_results.find(query.key_of(batch.agents[i]));
        if (own == query.own_results.end() && query.walls) {
            static_cast<bool*>(batch.results)[i] = sees(query, *query.walls, batch, i);
        } else {
            fill_result(query, own != query.own_results.end() ? own->second : *query.result, batch, i);
        }
    }
}

void call(void* closure, const detail::Batch& batch) {
    auto& function = *static_cast<StandIns::Function*>(closure);
    count(function, batch);
    if (function.task) {
        const auto value =
            function.result ? std::optional(function.present(function.result->values.front())) : std::nullopt;
        drive_tasks({*function.task, value, function.arguments, function.keeps_arguments, function.world,
                     function.scenery},
                    batch);
    } else if (function.result) {
        fill_results(function, batch);
    }
}

bool have_one_type(const std::optional<QueryResult>& a, const std::optional<QueryResult>& b) {
    return a && b ? a->item == b->item && a->is_list == b->is_list : !a && !b;
}

}  // namespace

StandIns::Tally& StandIns::Tally::operator+=(const Tally& other) {
    calls += other.calls;
    halts += other.halts;
    if (other_arguments.empty()) other_arguments = other.other_arguments;
    return *this;
}

StandIns::StandIns(const Scenario& scenario, const World& world, const Namebook::Moves& moves,
                   const Satisfies& satisfies)
    : world_(world), moves_(moves) {
    const auto note = [&](const StandIn& stand_in) {
        if (stand_in.task && stand_in.task->reads_arguments()) keeping_arguments_.insert(stand_in.name.value);
    };
    std::ranges::for_each(scenario.host, note);
    for (const Step& step : scenario.steps) {
        if (const auto* stand_in = std::get_if<StandIn>(&step)) note(*stand_in);
        if (const auto* reload = std::get_if<Reload>(&step)) std::ranges::for_each(reload->host, note);
        const auto* asked = std::get_if<Expectation>(&step);
        if (asked == nullptr) continue;
        if (asked->kind != Expectation::Kind::Called && asked->kind != Expectation::Kind::Halted) continue;
        for (const std::size_t behavior : scenario.agents[asked->who.entry].behaviors()) {
            auto& tallies = tallies_[{behavior, asked->subject.value}];
            if (!tallies) tallies = std::make_shared<Tallies>();
            tallies->satisfies = satisfies;
            if (!asked->arguments.empty()) tallies->with_arguments.try_emplace(asked);
        }
    }
}

Status StandIns::set(Population& population, const StandIn& stand_in,
                     const std::optional<QueryResult>& result) {
    const std::shared_ptr<Function> bound = functions_[{stand_in.behavior, stand_in.name.value}];
    if (!bound || bound->arguments != stand_in.arguments || !have_one_type(bound->result, result) ||
        bound->task.has_value() != stand_in.task.has_value()) {
        return bind(population, stand_in, result);
    }
    bound->go_by(stand_in, result, population);
    return {};
}

Status StandIns::set_for(std::span<const Agent> agents, std::size_t behavior, const std::string& query,
                         const QueryResult& result) {
    const std::shared_ptr<Function> bound = functions_[{behavior, query}];
    if (!bound || !have_one_type(bound->result, result))
        return Error("the version that is running has no such query");
    for (const Agent agent : agents) bound->own_results.insert_or_assign(bound->key_of(agent), result);
    return {};
}

Status StandIns::bind(Population& population, const StandIn& stand_in,
                      const std::optional<QueryResult>& result) {
    const Key key{stand_in.behavior, stand_in.name.value};
    // A task cannot be bound again while it may be running, and need not be for another result.
    if (Function* const bound = functions_[key].get();
        bound != nullptr && bound->task && stand_in.task && bound->arguments == stand_in.arguments) {
        bound->go_by(stand_in, result, population);
        return {};
    }
    const bool keeps_arguments = keeping_arguments_.contains(stand_in.name.value);
    functions_[key] = std::make_shared<Function>(Function{.world = world_,
                                                          .moves = moves_,
                                                          .arguments = stand_in.arguments,
                                                          .tallies = tallies_[key],
                                                          .keeps_arguments = keeps_arguments});
    functions_[key]->go_by(stand_in, result, population);
    detail::HostFunction host{stand_in.arguments, std::nullopt, functions_[key], call};
    if (result && !stand_in.task) {
        host.result = result->type();
        host.result_item = result->item;
    }
    if (stand_in.task) host.task_bytes = bytes_of_run(keeps_arguments ? stand_in.arguments.size() : 0);
    return runtime::bind(population, stand_in.name.value, std::move(host), Threading::ThreadSafe);
}

StandIns::Tally StandIns::tally(std::size_t behavior, const Expectation& asked,
                                const std::function<bool(Agent)>& counts) const {
    const Tallies& tallies = *tallies_.at({behavior, asked.subject.value});
    Tally sum;
    for (const auto& [agent, tally] :
         asked.arguments.empty() ? tallies.of_all_calls : tallies.with_arguments.at(&asked)) {
        if (counts({agent.first, agent.second})) sum += tally;
    }
    return sum;
}

}  // namespace formic::scenario
