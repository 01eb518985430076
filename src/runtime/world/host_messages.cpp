// The part of `Population` through which the host sends messages.
#include <fmt/core.h>

#include <formic/population.hpp>

#include "base/diagnostics.hpp"
#include "base/platform/float_mode.hpp"
#include "runtime/world/internals.hpp"

namespace formic {
namespace {

using runtime::AgentTable;
using runtime::EventType;
using runtime::HostRequest;
using runtime::Message;
using runtime::Payload;
using runtime::Simulation;

Status check_event(const AgentTable& table, EventId event) {
    const bool known = event.id >= runtime::first_event_key && event.id < table.event_types().size();
    if (known && table.key_of(event.id) != runtime::undeclared_key) return {};
    return Error(fmt::format("the event is not one of '{}'", table.program().name));
}

Status check_receiver(const AgentTable& table, Agent receiver) {
    if (runtime::population_of(receiver) == table.index()) return {};
    return Error(fmt::format("the handle is not that of a '{}'", table.program().name));
}

Status set_field(const EventType& event_type, const NamedValue& named, Payload& payload) {
    runtime::Word* to = payload.data();
    for (const runtime::Field& field : event_type.fields) {
        const Type type = field.initial.type();
        if (field.name == named.name) {
            const auto value = convert(named.value, type);
            if (!value)
                return Error(fmt::format("'{}' has the type {}, not {}", field.name, name_of(type),
                                         name_of(named.value.type())));
            std::copy_n(value->bits().begin(), words_in(type), to);
            return {};
        }
        to += words_in(type);
    }
    NearestName nearest(named.name);
    for (const runtime::Field& field : event_type.fields) nearest.consider(field.name);
    return Error(fmt::format("'{}' has no field '{}'{}", event_type.name, named.name, nearest.hint()));
}

Status check_enums(const runtime::Event& event, const NamedValue& named) {
    for (const runtime::Variable& field : event.declared_fields) {
        if (!field.enumeration || field.name != named.name) continue;
        if (const auto accepted = runtime::accept_value(field, named.value); !accepted)
            return accepted.error();
    }
    return {};
}

/// Checks all of a message but its receiver, and submits it.
Status submit(HostRequest::Kind kind, const Population& population, Agent receiver, EventId event,
              std::span<const NamedValue> fields, const SendOptions& options) {
    const platform::StandardFloats floats;
    const AgentTable& table = runtime::table_of(population);
    event.id = runtime::Internals::runner_of(population).handles().renewed(event.id);
    if (Status fine = check_event(table, event); !fine) return fine;
    if (!(options.delay >= 0)) return Error(fmt::format("a delay cannot be {}", options.delay));
    Simulation& simulation = runtime::Internals::simulation_of(population);
    const EventType& event_type = simulation.event_types()[event.id];
    Payload payload;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::copy(event_type.defaults.begin(), event_type.defaults.end(), payload.begin());
    const runtime::Event& declared =
        table.program().events[table.key_of(event.id) - runtime::first_event_key];
    for (const NamedValue& named : fields) {
        if (Status fine = set_field(event_type, named, payload); !fine) return fine;
        if (Status fine = check_enums(declared, named); !fine) return fine;
    }
    if (!simulation.post_office().has_room()) return Error("the world has no room for more messages");
    if (kind == HostRequest::Kind::Broadcast && !simulation.post_office().has_room_to_broadcast())
        return Error("the world has no room for more broadcasts before the next tick");
    const bool delayed = options.delay > 0;
    const Flicks due = simulation.context().now + (delayed ? to_flicks(options.delay) : 0);
    return simulation.submit({.kind = kind,
                              .population = table.index(),
                              .message = {.due = due,
                                          .sender = options.sender,
                                          .receiver = receiver,
                                          .event_type = event.id,
                                          .label = event_type.symbol,
                                          .from_host = true,
                                          .cancellable = delayed}},
                             {payload.data(), event_type.words()});
}

}  // namespace

Result<EventId> Population::event(std::string_view name) {
    Simulation& simulation = *simulation_;
    if (simulation.busy()) {
        const auto call = simulation.host_call();
        if (!call) return call.error();
        if (call->thread_safe) return Error("a thread-safe host function cannot look up an event");
    }
    const auto index = runner_->program().find_event(name);
    if (!index) return index.error();
    if (const Status fine = simulation.symbols().check(name); !fine) return fine.error();
    simulation.symbols().add(name);
    const runtime::EventTypeId event_type =
        simulation.add_event_type(name, runner_->program().events[*index].fields);
    runner_->handles().lend(event_type);
    return EventId{event_type};
}

Status Population::send(Agent to, EventId event, std::span<const NamedValue> fields,
                        const SendOptions& options) {
    if (Status fine = check_receiver(runner_->table(), to); !fine) return fine;
    return submit(HostRequest::Kind::Send, *this, to, event, fields, options);
}

Status Population::broadcast(EventId event, std::span<const NamedValue> fields, const SendOptions& options) {
    return submit(HostRequest::Kind::Broadcast, *this, {}, event, fields, options);
}

Status Population::cancel(Agent to, EventId event) {
    if (Status fine = check_receiver(runner_->table(), to); !fine) return fine;
    event.id = runner_->handles().renewed(event.id);
    if (Status fine = check_event(runner_->table(), event); !fine) return fine;
    const Message message{
        .receiver = to, .label = simulation_->event_types()[event.id].symbol, .from_host = true};
    return simulation_->submit({.kind = HostRequest::Kind::Cancel, .message = message});
}

}  // namespace formic
