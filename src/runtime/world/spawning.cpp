// The part of `Committer` that makes the agents which code and host functions have asked for.
#include <fmt/core.h>

#include "runtime/mail/mailroom.hpp"
#include "runtime/world/committer.hpp"

namespace formic::runtime {
namespace {

std::string cannot_spawn(const PopulationRunner& runner, const Error& why) {
    return fmt::format("it cannot spawn a '{}': {}", runner.program().name, why.diagnostics().front().text);
}

}  // namespace

void Committer::note_spawn(PopulationRunner& runner, Agent agent) {
    runner.spawned.push_back(agent);
    agents_came_or_went_ = true;
    later_spawns_left_ += round_ == 0 ? std::int64_t{spawns_for_each_first} : -1;
}

// Its maker has been told that it succeeded, so there is nothing to do about a lack of memory.
const Word* Committer::give(AgentTable& table, Agent agent, std::uint32_t variable, const Word* words) const {
    const Variable& declared = table.program().variables[variable];
    Variables& variables = table.variables();
    *variables.make_per_agent(variable);
    if (!declared.collection) {
        variables.set(variable, agent.row, value_from(words, declared.type()));
        return words + words_in(declared.type());
    }
    variables.set(variable, agent.row, Collection::reading(declared.collection->shape, words));
    world_.context.forget_dead_keys(variables.collection(variable, agent.row));
    return words + declared.width() / sizeof(Word);
}

void Committer::spawn(const HostRequest& request, HostRequests& requests) {
    PopulationRunner& runner = *world_.runners[request.population];
    AgentTable& table = runner.table();
    const bool has_handle = request.agent != Agent{};
    *(has_handle ? runner.make_room_for_row(request.agent.row, true) : runner.make_room(1, true));
    const Agent agent = has_handle ? table.create(request.agent) : table.create();
    for (const auto& [variable, value, first] :
         requests.assignments.span().subspan(request.first, request.count))
        give(
            table, agent, variable,
            table.program().variables[variable].collection ? &requests.payloads[first] : value.bits().data());
    *table.set_user_value(agent.row, request.user_value);
    note_spawn(runner, agent);
}

bool Committer::admit_spawn(const Request& request, PopulationRunner& runner) {
    if (is_spawning_spent()) {
        fault(request,
              fmt::format(
                  "runaway spawning: enters and exits have led to new agents {} times over, or to too many",
                  most_spawning_rounds));
        return false;
    }
    const Status ready =
        runner.host().fully_bound() ? runner.make_room(1, true) : runner.host().check_bound();
    if (!ready) fault(request, cannot_spawn(runner, ready.error()));
    return static_cast<bool>(ready);
}

void Committer::spawn(const Request& request) {
    PopulationRunner* const runner = request.connection.runner;
    if (runner == nullptr)
        return fault(request, fmt::format("it cannot spawn a '{}', as the world has no such population",
                                          request.effect.behavior));
    if (!admit_spawn(request, *runner)) return;
    const Word* words = request.values;
    for (const std::uint32_t variable : request.connection.variables) {
        const Variable& declared = runner->program().variables[variable];
        if (declared.role == Role::Param && (declared.min || declared.max)) {
            const auto accepted = accept_value(declared, value_from(words, declared.type()));
            if (!accepted) return fault(request, cannot_spawn(*runner, accepted.error()));
        }
        words += words_in(declared.type());
    }

    const Agent agent = runner->table().create();
    words = request.values;
    for (const std::uint32_t variable : request.connection.variables)
        words = give(runner->table(), agent, variable, words);
    note_spawn(*runner, agent);
}

// The script's values have been checked.
void Committer::spawn_scripted(const Request& request) {
    PopulationRunner& runner = *world_.runners[request.values[0]];
    if (!admit_spawn(request, runner)) return;
    const Agent agent = runner.table().create();
    const Word* words = request.values + 2;
    for (Word left = request.values[1]; left > 0; --left)
        words = give(runner.table(), agent, words[0], words + 1);
    note_spawn(runner, agent);
}

}  // namespace formic::runtime
