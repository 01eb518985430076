#include "runtime/world/committer.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "runtime/mail/mailroom.hpp"
#include "runtime/world/value_text.hpp"

namespace formic::runtime {
namespace {

std::string describe(FaultKind kind, const ProgramData& program) {
    switch (kind) {
    case FaultKind::Unsettled:
        return fmt::format("it has not settled after {} immediate transitions and raised events",
                           most_settling_steps);
    case FaultKind::TooManyRaised:
        return fmt::format("more than {} raised events are waiting", most_raised_events);
    case FaultKind::TooManyEffects:
        return "runaway mail: it sends, spawns, emits or logs too much in one tick";
    case FaultKind::StackOverflow:
        return fmt::format("stack overflow: this pushes past the stack_limit of {}", program.stack_limit);
    case FaultKind::NothingPushed:
    case FaultKind::Told: break;
    }
    return "'pop' with nothing pushed";
}

const Flicks* exact_due_of(const Block& block, Word place) {
    if (block.exact_dues.empty()) return nullptr;
    const ExactDue* const found =
        std::partition_point(block.exact_dues.begin(), block.exact_dues.end(),
                             [&](const ExactDue& due) { return due.place < place; });
    return found != block.exact_dues.end() && found->place == place ? &found->due : nullptr;
}

template <class Visit>
void for_each_value(const Effect& effect, const Word* words, const Visit& visit) {
    for (const Field& field : effect.event.fields) {
        visit(field, value_from(words, field.initial.type()));
        words += words_in(field.initial.type());
    }
}

}  // namespace

template <class ListOf>
void Committer::start_together(const ListOf& list_of) {
    ++world_.context.epoch;
    for (const auto& runner : world_.runners) {
        runner->initialize(list_of(*runner).span());
        runner->table().freeze_for_others(list_of(*runner).span(), true);
    }
    for (const auto& runner : world_.runners) runner->start(list_of(*runner).span());
    for (const auto& runner : world_.runners) {
        runner->table().freeze_for_others(list_of(*runner).span(), false);
        list_of(*runner).clear();
    }
}

void Committer::start_waiting() {
    start_together([](PopulationRunner& runner) -> Buffer<Agent>& { return runner.table().waiting; });
}

void Committer::despawn_leaving() {
    world_.squads.forget_buried();
    ++world_.context.epoch;
    for (const auto& runner : world_.runners) {
        Buffer<Agent>& agents = runner->leaving;
        std::sort(agents.begin(), agents.end(), [](Agent a, Agent b) { return a.row < b.row; });
        agents.resize(static_cast<std::size_t>(std::unique(agents.begin(), agents.end()) - agents.begin()));
        if (!world_.context.ticking) runner->table().freeze_for_others(agents.span(), true);
    }
    for (const auto& runner : world_.runners) runner->stop(runner->leaving.span());
    for (const auto& runner : world_.runners) {
        runner->table().freeze_for_others(runner->leaving.span(), false);
        for (const Agent agent : runner->leaving) {
            world_.squads.bury(agent);
            free_row(runner->table(), agent);
        }
        runner->leaving.clear();
    }
    world_.post_office.relieve();
}

void Committer::remove_leaving() {
    for (const auto& runner : world_.runners) runner->stop(runner->leaving.span(), false);
    for (const auto& runner : world_.runners) {
        for (const Agent agent : runner->leaving) world_.squads.disband(agent);
    }
    for (const auto& runner : world_.runners) {
        for (const Agent agent : runner->leaving) {
            world_.squads.leave(agent);
            free_row(runner->table(), agent);
        }
        runner->leaving.clear();
    }
    world_.post_office.relieve();
}

void Committer::free_row(AgentTable& table, Agent agent) {
    if ((table.holds(agent.row) & hold::faulted) != 0) world_.post_office.end_fault(agent);
    table.release(agent);
    world_.post_office.note_deaths();
    world_.context.has_fresh_deaths = true;
}

void Committer::run() {
    for (round_ = 0;; ++round_) {
        agents_came_or_went_ = false;
        if (!promised.list.empty()) carry_out(promised);
        for (const auto& runner : world_.runners) {
            for (std::size_t i = 0; i < runner->table().blocks().size();
                 ++i) {  // NOLINT(modernize-loop-convert): spawns add blocks.
                Block& block = *runner->table().blocks()[i];
                if (!block.has_output()) continue;
                report(*runner, block);
                empty_outbox(*runner, block);
                carry_out(block.requests);
            }
        }
        if (!agents_came_or_went_) break;
        for (const auto& runner : world_.runners) {
            runner->halt_tasks(runner->faulted.span());
            runner->faulted.clear();
        }
        despawn_leaving();
        start_together([](PopulationRunner& runner) -> Buffer<Agent>& { return runner.spawned; });
    }
    round_ = 0;
    later_spawns_left_ = most_later_spawns;
    world_.post_office.end_commit();
}

void Committer::report(PopulationRunner& runner, Block& block) {
    std::sort(block.trace.begin(), block.trace.end(), [](const TraceRecord& a, const TraceRecord& b) {
        return a.row != b.row ? a.row < b.row : a.order < b.order;
    });
    for (const TraceRecord& record : block.trace) {
        world_.reports.trace.push_back({runner.table().storage().agent_at(block.first_row + record.row),
                                        runner.handles().id_of(record.from),
                                        runner.handles().id_of(record.to), to_seconds(world_.context.now),
                                        record.transition->cause});
    }
    for (auto told = block.told_faults.begin(); const FaultRecord& record : block.faults) {
        report_fault(runner, record.agent, record.state,
                     record.kind == FaultKind::Told
                         ? std::move(*told++)
                         : record.where->diagnose(describe(record.kind, runner.program())));
    }
    block.told_faults.clear();
    block.trace.clear();
    block.faults.clear();
}

[[gnu::always_inline]] inline void Committer::anticipate(const AgentTable& table, const Word* entry) const {
    if (entry[0] == Block::undelivered || table.program().effects[entry[0]].kind != Effect::Kind::Send)
        return;
    const Word* const receiver = entry + 2 + world_.event_types[table.event_type_of(entry[0])].words();
    world_.agents.prefetch({receiver[0], receiver[1]});
}

void Committer::empty_outbox(PopulationRunner& runner, Block& block) {
    block.sort_outbox();
    for (std::size_t ahead = PostOffice::look_ahead; const std::uint64_t order : block.outbox_order) {
        if (ahead < block.outbox_order.size())
            anticipate(runner.table(), &block.outbox[static_cast<Word>(block.outbox_order[ahead++])]);
        const Word* const entry = &block.outbox[static_cast<Word>(order)];
        const Word effect = entry[0];
        const Agent agent{static_cast<std::uint32_t>(order >> 32U), entry[1]};
        if (effect == Block::undelivered) {
            const bool has_stopped = static_cast<Undelivered>(entry[5]) == Undelivered::Stopped;
            world_.post_office.note_dropped(
                entry[2], {entry[3], entry[4]}, agent,
                has_stopped ? receiver_has_stopped : "too many events wait for a state to be left");
        } else {
            carry_out({runner, agent, runner.program().effects[effect], runner.connection(effect),
                       runner.table().event_type_of(effect), entry + 2,
                       exact_due_of(block, static_cast<Word>(order))});
        }
    }
    block.outbox.clear();
    block.outbox_order.clear();
    block.effects_by_row.clear();
    block.exact_dues.clear();
}

void Committer::carry_out(HostRequests& requests) {
    for (const HostRequest& request : requests.list) {
        if (request.kind == HostRequest::Kind::Spawn) {
            spawn(request, requests);
        } else {
            carry_out(request, requests.payloads.data() + request.first);
        }
    }
    requests.clear();
}

void Committer::carry_out(const HostRequest& request, const Word* payload) {
    using enum HostRequest::Kind;
    PostOffice& office = world_.post_office;
    switch (request.kind) {
    case Send: office.send(request.message, payload); return office.relieve();
    case Broadcast:
        office.broadcast(request.message, payload, *world_.agents.tables()[request.population]);
        return office.relieve();
    case Cancel: return office.cancel(true, cancellation_key(request.message));
    case Despawn: return despawn(request.agent);
    case Join: return world_.squads.join(request.agent, request.leader);
    case Leave: return world_.squads.leave(request.agent);
    case SetUserValue:
        if (AgentTable* const table = world_.agents.table_of_living(request.agent))
            *table->set_user_value(request.agent.row, request.user_value);
        return;
    case Spawn: return;
    }
}

void Committer::carry_out_scripted(const Request& request) {
    if (request.effect.kind == Effect::Kind::Spawn) return spawn_scripted(request);
    const Word* const rest = request.values + 1;
    if (request.effect.kind == Effect::Kind::Send) {
        const EventTypeId event_type = request.values[0];
        const Connection connection{
            .cancellable = request.runner.table().cancels(world_.event_types[event_type].symbol)};
        return send(
            {request.runner, request.agent, request.effect, connection, event_type, rest, request.exact_due});
    }
    Reports& reports = world_.reports;
    char* const text = reports.text.extend(request.values[0]);
    std::copy_n(reinterpret_cast<const char*>(rest), request.values[0], text);
    reports.logged.push_back({request.agent, to_seconds(world_.context.now), {text, request.values[0]}});
}

void Committer::carry_out(const Request& request) {
    if (request.effect.scripted) [[unlikely]]
        return carry_out_scripted(request);
    switch (request.effect.kind) {
    case Effect::Kind::Send:
    case Effect::Kind::Broadcast:
    case Effect::Kind::SendToMembers: return send(request);
    case Effect::Kind::Cancel:
        return world_.post_office.cancel(false, {request.agent, request.effect.label_with(request.values)});
    case Effect::Kind::Emit: return emit(request);
    case Effect::Kind::Log: return log(request);
    case Effect::Kind::Spawn: return spawn(request);
    case Effect::Kind::Despawn: return despawn({request.values[0], request.values[1]});
    case Effect::Kind::Join: return join(request);
    case Effect::Kind::Leave: return world_.squads.leave({request.values[0], request.values[1]});
    case Effect::Kind::Show:
    case Effect::Kind::Reset:
    case Effect::Kind::Raise: return;  // These never leave their block.
    }
}

void Committer::despawn(Agent agent) {
    if (world_.agents.table_of_living(agent) == nullptr) return;
    if (put_off_despawns != nullptr) return put_off_despawns->push_back(agent);
    world_.runners[population_of(agent)]->leaving.push_back(agent);
    agents_came_or_went_ = true;
}

void Committer::join(const Request& request) {
    const Agent member{request.values[0], request.values[1]};
    const Agent leader{request.values[2], request.values[3]};
    if (world_.agents.table_of_living(member) == nullptr || world_.agents.table_of_living(leader) == nullptr)
        return;
    const auto objection = world_.squads.objection(member, leader);
    if (objection) return fault(request, *objection);
    world_.squads.join(member, leader);
}

bool Committer::admit_beyond_own_room(const Request& request, Message& message) {
    PostOffice& office = world_.post_office;
    const AgentTable& table = request.runner.table();
    const std::uint16_t& outgoing = table.outgoing(request.agent.row);
    const auto fits = [&] {
        return outgoing < own_message_room || (outgoing < most_messages_from_one_agent && office.has_room());
    };
    if (fits()) return true;
    office.release_dead_mail();
    if (fits()) return true;
    if (table.block_of(request.agent.row).waited > 0) {
        message.counted = false;
        return true;
    }
    fault(request, outgoing < most_messages_from_one_agent
                       ? "runaway mail: the world has no room for more messages"
                       : fmt::format("runaway mail: {} of its messages are on their way",
                                     most_messages_from_one_agent));
    return false;
}

// Against the sender, they count as one.
void Committer::send_to_members(const Request& request, Message& message) {
    for (const Agent member : world_.squads.last_members_of(request.agent)) {
        if (member == Agent{}) continue;
        message.receiver = member;
        world_.post_office.send(message, request.values);
        message.counted = false;
    }
}

void Committer::send(const Request& request) {
    const Effect& effect = request.effect;
    PostOffice& office = world_.post_office;
    const Word* rest = request.values + world_.event_types[request.event_type].words();
    Message message{.due = world_.context.now,
                    .sender = request.agent,
                    .event_type = request.event_type,
                    .label = effect.scripted ? world_.event_types[request.event_type].symbol : effect.label,
                    .counted = true,
                    .cancellable = request.connection.cancellable};
    if (effect.kind == Effect::Kind::Send) message.receiver = {rest[0], rest[1]};
    if (effect.delayed) {
        const Word* const delay = rest + (effect.kind == Effect::Kind::Send ? 2 : 0);
        message.due += to_flicks(std::bit_cast<float>(*delay));
        if (effect.keyed) message.label = effect.label_with(delay + 1);
    }
    if (request.exact_due != nullptr) message.due = *request.exact_due;

    if (request.runner.table().outgoing(request.agent.row) >= own_message_room &&
        !admit_beyond_own_room(request, message))
        return;
    if (effect.kind == Effect::Kind::Send) return office.send(message, request.values);
    if (effect.kind == Effect::Kind::SendToMembers) return send_to_members(request, message);
    if (request.connection.receivers.empty()) return;
    if (!office.has_room_to_broadcast())
        return fault(request, "runaway mail: the world has no room for more broadcasts in this tick");
    for (const AgentTable* const receivers : request.connection.receivers)
        office.broadcast(message, request.values, *receivers);
}

void Committer::emit(const Request& request) {
    Reports& reports = world_.reports;
    const std::size_t first = reports.fields.size();
    for_each_value(request.effect, request.values, [&](const Field& field, const Value& value) {
        reports.fields.push_back({field.name, value});
    });
    reports.emitted.push_back(
        {request.agent, request.effect.event.name, reports.fields.span().subspan(first)});
}

void Committer::log(const Request& request) {
    Reports& reports = world_.reports;
    const std::size_t first = reports.text.size();
    for_each_value(request.effect, request.values, [&](const Field& field, const Value& value) {
        if (&field != request.effect.event.fields.data()) reports.text.push_back(' ');
        write_value(reports.text, value, world_.symbols, world_.agents);
    });
    reports.logged.push_back({request.agent,
                              to_seconds(world_.context.now),
                              {reports.text.begin() + first, reports.text.size() - first}});
}

void Committer::fault(const Request& request, std::string_view problem) {
    PopulationRunner& runner = request.runner;
    const std::uint32_t row = request.agent.row;
    if (runner.table().storage().roster().holds(request.agent)) {
        if ((runner.table().holds(row) & hold::faulted) != 0) return;
        runner.table().set_hold(row, hold::faulted, true);
        runner.faulted.push_back(request.agent);
        agents_came_or_went_ = true;  // What the halts of its tasks ask for takes another round too.
    }
    report_fault(runner, request.agent, request.effect.state,
                 request.effect.event.where.diagnose(std::string(problem)));
}

void Committer::report_fault(const PopulationRunner& runner, Agent agent, StateIndex state,
                             Diagnostic problem) {
    const ProgramData& program = runner.program();
    const std::string place = state == root_state ? "" : fmt::format(" in '{}'", program.path(state));
    problem.text = fmt::format("{}#{} has faulted{}: {}", program.name, agent.row, place, problem.text);
    world_.reports.faults.push_back({agent, runner.handles().id_of(state), std::move(problem)});
}

}  // namespace formic::runtime
