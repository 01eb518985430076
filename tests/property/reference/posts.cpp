// Reading events, and the statements that reach beyond an agent's own data.
#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

const model::Variable* find_variable(const std::vector<model::Variable>& variables, const std::string& name) {
    for (const model::Variable& variable : variables) {
        if (variable.name.value == name) return &variable;
    }
    return nullptr;
}

std::string show(const Value& value, const Universe& universe) {
    switch (value.type()) {
    case Type::Float: return fmt::format("{}", number(stored_as(Type::Float, value)));
    case Type::Int: return fmt::format("{}", value.as<std::int32_t>().value());
    case Type::Bool: return fmt::format("{}", truth(value));
    case Type::Symbol: return universe.symbols.at(value.as<Symbol>()->id);
    case Type::Agent: {
        const Agent agent = value.as<Agent>().value();
        if (agent == Agent{}) return "none";
        return fmt::format("{}#{}", universe.species[place_of(agent).first].chart.model.name.value,
                           agent.row);
    }
    default: break;
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < words_in(value.type()); ++i) parts.push_back(show(part(value, i), universe));
    return fmt::format("({})", fmt::join(parts, ", "));
}

// `key` is the value that tells apart the messages of one label.
std::string keyed(const std::string& label, const Value& key) {
    return fmt::format("{}({})", label, key.bits()[0]);
}

}  // namespace

Evaluator::Typed Evaluator::read_event(const std::string& name) {
    const std::optional<Event>& event = self_.event;
    for (const model::Event& declaration : chart_.model.events) {
        const auto matches_it = [&](const Text& pattern) {
            return matches(pattern.value, declaration.name.value);
        };
        if (!patterns_.empty() && std::none_of(patterns_.begin(), patterns_.end(), matches_it)) continue;
        const model::Variable* field = find_variable(declaration.fields, name);
        if (field == nullptr) continue;
        const Value* value = event ? find_field(event->fields, name) : nullptr;
        universe_.coverage->saw(value != nullptr ? Sight("a field of an event")
                                                 : Sight("a field that the event lacks"));
        return {value != nullptr ? *value : field->initial, universe_.chart_of(field->type)};
    }
    if (name == "sender") return {event ? event->sender : Agent{}};
    if (name == "name") return {event ? Symbol(event->name) : Symbol()};
    throw std::logic_error("the reference finds no event with the field " + name);
}

void Evaluator::execute(const expr::Post& post) {
    using enum EffectKind;
    const std::string& name = post.subject.name;
    const auto agent = [&] { return post.agent ? value_of(*post.agent).as<Agent>().value() : self_.handle; };
    switch (post.kind) {
    case Raise: return universe_.raise(self_, {name, name, payload(post, chart_), self_.handle}, owner_);
    case Send: return send(post);
    case Cancel: return cancel(post.key ? keyed(name, value_of(*post.key)) : name);
    case Emit: return universe_.post(self_, Emitted{self_.handle, name, payload(post, chart_)});
    case Spawn: return spawn(post);
    case Despawn: return universe_.post(self_, Death{agent()});
    case Join:
        return universe_.post(self_, Joining{agent(),
                                             value_of(*post.leader).as<Agent>().value(),
                                             {self_.handle, chart_.states[owner_].path}});
    case Leave: return universe_.post(self_, Leaving{agent()});
    case Log: return log(post);
    case Reset: return reset(name);
    case Broadcast:
    case SendToMembers:
    case Show: return;  // No statement starts with these.
    }
}

Fields Evaluator::fields_of(const expr::Post& post, const std::vector<model::Variable>& declared) {
    Fields fields;
    for (const auto& [field, value] : post.fields) {
        const Type type = find_variable(declared, field.name)->type.type;
        fields.emplace_back(field.name, stored_as(type, value_as(type, value)));
    }
    return fields;
}

Fields Evaluator::payload(const expr::Post& post, const Chart& declarer) {
    const model::Event& declaration = *find_event(declarer.model, post.subject.name);
    return complete(declaration, fields_of(post, declaration.fields));
}

void Evaluator::send(const expr::Post& post) {
    const bool to_members = post.agent && post.agent->name == "members";
    Typed receiver = to_members   ? Typed{Agent{}, universe_.members_chart(chart_)}
                     : post.agent ? evaluate(*post.agent)
                                  : Typed{self_.handle};
    if (receiver.behavior == nullptr)
        receiver.behavior = post.population ? &universe_.kind(post.population->name) : &chart_;

    Message message{.event = post.subject.name,
                    .fields = payload(post, *receiver.behavior),
                    .sender = self_.handle,
                    .receiver = receiver.value.as<Agent>().value(),
                    .due = universe_.now,
                    .origin = place_of(self_.handle)};
    if (post.delay) {
        message.due += to_flicks(number(value_of(*post.delay)));
        message.label = post.label.value_or(post.subject).name;
        if (post.key) message.label = keyed(*message.label, value_of(*post.key));
    }
    if (to_members) return universe_.post(self_, Order{std::move(message)});
    if (post.population) return universe_.post(self_, Broadcast{std::move(message), post.population->name});
    universe_.post(self_, std::move(message));
}

void Evaluator::spawn(const expr::Post& post) {
    Birth birth{.population = universe_.population_of(post.subject.name),
                .fault = {self_.handle, chart_.states[owner_].path}};
    const Chart& chart = universe_.species[birth.population].chart;
    for (const auto& [field, value] : post.fields) {
        const model::Variable& variable = chart.variable(field.name);
        const Type type = variable.type.type;
        if (is_collection(type)) {
            copy(birth.containers[chart.variable_index.at(field.name)] = Container::of(variable), value);
        } else {
            birth.values.emplace_back(field.name, stored_as(type, value_as(type, value)));
        }
    }
    universe_.post(self_, std::move(birth));
}

void Evaluator::cancel(const std::string& label) {
    const auto is_meant = [&](const Message& message) {
        return message.origin && message.sender == self_.handle && message.label == label;
    };
    universe_.coverage->saw("a due message that is cancelled", self_.inbox.remove_if(is_meant));
    universe_.post(self_, Cancellation{self_.handle, label});
}

void Evaluator::log(const expr::Post& post) {
    std::vector<std::string> words;
    words.reserve(post.shown.size());
    for (const expr::Expression& shown : post.shown) words.push_back(show(value_of(shown), universe_));
    universe_.post(self_,
                   Logged{self_.handle, fmt::format("{}", fmt::join(words, " ")), to_seconds(universe_.now)});
}

}  // namespace formic::reference
