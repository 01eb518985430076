#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"

namespace formic::compiler {
namespace {

using Form = EffectKindInfo::Form;
using runtime::Effect;

constexpr std::size_t most_values = 64;

class PostCompiler {
public:
    PostCompiler(const expr::Post& post, ExpressionCompiler& expressions, Unit& unit)
        : post_(post), expressions_(expressions), unit_(unit) {}

    void compile(std::uint32_t offset, StepEmitter& emitter) {
        effect_.state = expressions_.state();
        if (post_.fields.size() + post_.shown.size() > most_values) {
            expressions_.fail(offset, fmt::format("a statement takes at most {} values", most_values));
            return;
        }
        const EffectKindInfo& info = info_of(post_.kind);
        effect_.kind = post_.kind;
        switch (info.form) {
        case Form::None: break;
        case Form::Event: event_of(unit_.behavior); break;
        case Form::Message: send(); break;
        case Form::Label: label(); break;
        case Form::Id: reset(); break;
        case Form::Behavior: spawn(); break;
        case Form::Values: values(); break;
        case Form::Agent: add(agent(post_.agent, fmt::format("'{}'", info.name))); break;
        case Form::AgentToAgent: two_agents(fmt::format("'{}'", info.name)); break;
        }
        effect_.event.where = expressions_.locate(info.form == Form::Label ? post_.subject.offset : offset);
        emitter.post(static_cast<std::uint32_t>(unit_.program.effects.size()), words_, collections_);
        unit_.program.effects.push_back(std::move(effect_));
    }

private:
    void add(const Checked& value) {
        if (value)
            words_.insert(words_.end(), value->words.begin(), value->words.begin() + value->type.words());
    }

    Checked agent(const std::optional<Expression>& given, std::string_view subject) {
        if (!given) return expressions_.evaluate({.kind = Expression::Kind::Name, .name = "self"});
        Checked value = expressions_.evaluate(*given);
        if (!value || value->type.base == Type::Agent) return value;
        return expressions_.mismatch(*given, subject, "an agent", value->type);
    }

    const model::Behavior* behavior(const expr::Label& name) {
        effect_.behavior = name.name;
        return expressions_.behavior(name.name, name.offset);
    }

    /// The given values, by their place in `declared`.
    std::vector<Checked> given(const std::vector<model::Variable>& declared, std::string_view noun) {
        std::vector<Checked> values(declared.size());
        std::set<std::string_view> seen;
        for (const auto& [label, value] : post_.fields) {
            const std::string& name = label.name;
            const auto field = std::find_if(declared.begin(), declared.end(),
                                            [&](const auto& f) { return f.name.value == name; });
            if (!seen.insert(name).second)
                expressions_.fail(label.offset, fmt::format("'{}' is given twice", name));
            if (field != declared.end()) {
                values[static_cast<std::size_t>(field - declared.begin())] =
                    expressions_.evaluate_as(value, StaticType::of(field->type), fmt::format("'{}'", name));
                continue;
            }
            NearestName nearest(name);
            for (const model::Variable& other : declared) nearest.consider(other.name.value);
            expressions_.fail(label.offset, fmt::format("'{}' has no {} '{}'{}", post_.subject.name, noun,
                                                        name, nearest.hint()));
            expressions_.evaluate(value);
        }
        return values;
    }

    void event_of(const model::Behavior& owner) {
        const auto& [name, offset] = post_.subject;
        const model::Event* event = unit_.events.find(owner, name);
        if (event == nullptr) {
            expressions_.fail(offset, unit_.events.unknown(owner, name));
            return;
        }
        effect_.event = compile_event(*event);
        for (const model::Variable& field : event->fields)
            effect_.enumerations.push_back(field.type.enumeration);
        const std::vector<Checked> values = given(event->fields, "field");
        for (std::size_t i = 0; i < values.size(); ++i)
            add(values[i] ? values[i] : expressions_.calculator().constant(event->fields[i].initial));
    }

    // The receiver comes first, since its type says what the fields are.
    void send() {
        Checked receiver;
        const model::Behavior* owner = nullptr;
        if (post_.population) {
            effect_.kind = Effect::Kind::Broadcast;
            owner = behavior(*post_.population);
        } else if (post_.agent && expressions_.is_members(*post_.agent)) {
            effect_.kind = Effect::Kind::SendToMembers;
            effect_.behavior = unit_.program.members;
            owner = expressions_.members(post_.agent->offset);
        } else {
            receiver = agent(post_.agent, "'to'");
        }
        if (receiver && !receiver->type.behavior.empty()) {
            effect_.behavior = receiver->type.behavior;
            owner = unit_.declarations.behavior(receiver->type.behavior);
        }
        if (owner == nullptr && !receiver) return;
        // An archetype may tell others of its base of an event that only some of them know.
        const bool adds_event = owner != nullptr && unit_.behavior.is_a(owner->name.value) &&
                                unit_.events.find(*owner, post_.subject.name) == nullptr;
        event_of(owner == nullptr || adds_event ? unit_.behavior : *owner);
        add(receiver);
        effect_.delayed = post_.delay.has_value();
        if (post_.delay) add(expressions_.evaluate_as(*post_.delay, {Type::Float}, "'after'"));
        set_label(post_.label.value_or(post_.subject).name);
        if (post_.label && !post_.delay)
            expressions_.fail(post_.label->offset,
                              "only a message that is sent with 'after' can be cancelled, and needs a label");
    }

    void label() {
        effect_.event.name = post_.subject.name;
        set_label(post_.subject.name);
    }

    void reset() {
        const auto& [name, offset] = post_.subject;
        effect_.event.name = name;
        std::optional<LastingTable::Found> found = expressions_.find_id(name, offset);
        if (!found) return;
        if (found->cooldowns.empty() && found->bookmarks.empty())
            expressions_.fail(offset, fmt::format("'{}' has nothing to reset; the id must stand beside "
                                                  "'cooldown', 'once' or 'memory'",
                                                  name));
        effect_.cooldowns = std::move(found->cooldowns);
        effect_.bookmarks = std::move(found->bookmarks);
    }

    // With a key it is another label than without, whatever the key's value.
    void set_label(const std::string& name) {
        effect_.keyed = post_.key.has_value();
        effect_.label = unit_.events.label(effect_.keyed ? name + "()" : name);
        if (!post_.key) return;
        const Checked key = expressions_.evaluate(*post_.key);
        const bool fits = !key || key->type.base == Type::Int || key->type.base == Type::Symbol;
        add(fits ? key : expressions_.mismatch(*post_.key, "a key", "an int or a symbol", key->type));
    }

    void spawn() {
        const model::Behavior* spawned = behavior(post_.subject);
        if (spawned == nullptr) return;
        std::vector<model::Variable> settable;
        std::copy_if(spawned->variables.begin(), spawned->variables.end(), std::back_inserter(settable),
                     [](const auto& variable) { return variable.role != Role::Global; });
        const std::vector<Checked> values = given(settable, "param, input or var");
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Checked& value = values[i];
            if (!value) continue;
            const model::Variable& variable = settable[i];
            if (!value->stored) {
                effect_.event.fields.push_back({variable.name.value, variable.initial});
                effect_.enumerations.push_back(variable.type.enumeration);
                add(value);
                continue;
            }
            const CollectionShape shape = variable.type.shape(variable.when_full);
            const Operand copy = expressions_.local_collection(value->type, shape, variable.name.value);
            expressions_.copy_contents(copy, *value, post_.subject.offset);
            effect_.collections.push_back({variable.name.value, shape,
                                           shape.key ? variable.type.parts.front().enumeration : nullptr,
                                           variable.type.parts.back().enumeration});
            collections_.push_back(copy.stored->place.index);
        }
    }

    void two_agents(std::string_view verb) {
        const Checked member = agent(post_.agent, verb);
        const Checked leader = agent(post_.leader, verb);
        add(member);
        add(leader);
        if (post_.kind != EffectKind::Join || !member || !leader || !post_.leader ||
            leader->type.behavior.empty())
            return;
        const model::Behavior* const squad = unit_.declarations.behavior(leader->type.behavior);
        const std::string_view members =
            squad != nullptr && squad->members ? std::string_view(squad->members->value) : "";
        const std::string_view joining = member->type.behavior;
        if (squad != nullptr &&
            (members.empty() || !unit_.declarations.accepts({Type::Agent, members}, member->type))) {
            expressions_.fail(start_of(*post_.leader),
                              runtime::wrong_member(squad->name.value, members, joining));
        } else if (ExpressionCompiler::is_self(*post_.leader) &&
                   (!post_.agent || ExpressionCompiler::is_self(*post_.agent))) {
            expressions_.fail(start_of(*post_.leader), "an agent cannot join its own squad");
        }
    }

    void values() {
        for (const Expression& shown : post_.shown) {
            Checked value = expressions_.evaluate(shown);
            if (value && value->stored)
                value = expressions_.mismatch(shown, "'log'", "single values", value->type,
                                              "; log each in a 'for'");
            if (value) effect_.event.fields.push_back({"", Value(value->type.base, {})});
            add(value);
        }
    }

    const expr::Post& post_;
    ExpressionCompiler& expressions_;
    Unit& unit_;
    Effect effect_;
    std::vector<Word> words_;
    std::vector<std::uint32_t> collections_;
};

}  // namespace

void compile_post(const expr::Post& post, std::uint32_t offset, ExpressionCompiler& expressions,
                  StepEmitter& emitter, Unit& unit) {
    PostCompiler(post, expressions, unit).compile(offset, emitter);
}

void check_cancels(Unit& unit) {
    std::set<std::uint32_t> labels;
    for (const Effect& effect : unit.program.effects) {
        if (effect.delayed) labels.insert(effect.label.id);
    }
    for (const Effect& effect : unit.program.effects) {
        const std::string& name = effect.event.name;
        if (effect.kind != Effect::Kind::Cancel || labels.contains(effect.label.id) ||
            (!effect.keyed && unit.events.find(unit.behavior, name) != nullptr))
            continue;
        unit.diagnostics.error(effect.event.where,
                               fmt::format("nothing is sent with 'after' and the label '{}'{}", name,
                                           effect.keyed ? " with a key" : ""));
    }
}

}  // namespace formic::compiler
