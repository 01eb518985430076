#include "tools/analysis/symbolic.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

namespace formic::analysis {

using Source = Quantity::Source;

/// The nodes of one step, which all see the same memory.
class Symbolic::Evaluation {
public:
    Evaluation(Symbolic& owner, Occasion occasion, const Memory& memory)
        : owner_(owner), occasion_(occasion), memory_(memory) {}

    Term operator()(runtime::NodeId whole) {
        for (std::vector waiting{whole}; !waiting.empty();) {
            const runtime::NodeId id = waiting.back();
            const Node& node = owner_.program_.nodes[id];
            std::array<Term, 3> operands{};
            for (std::uint32_t i = 0; i < operand_count(node.op); ++i) {
                const auto found = known_.find(node.operands[i]);
                if (found == known_.end()) waiting.push_back(node.operands[i]);
                if (found != known_.end()) operands[i] = found->second;
            }
            if (waiting.back() != id) continue;
            waiting.pop_back();
            if (!known_.contains(id)) known_[id] = term_of(node, operands);
        }
        return known_[whole];
    }

private:
    Term term_of(const Node& node, const std::array<Term, 3>& operands) {
        Terms& terms = owner_.terms_;
        if (operand_count(node.op) == 0) return owner_.read(node, occasion_, memory_);
        if (reads_other_agent(node.op)) return owner_.read_other(node, operands[0], operands[1]);
        if (node.op == Op::Seconds || node.op == Op::MovedMoment) return owner_.read_time(node, operands);
        if (node.op == Op::Random)
            return terms.word_of(terms.declare({}, {.name = "random()", .min = 0, .max = 1 - 0x1p-24}));
        return terms.make(node.op, operands[0], operands[1], operands[2]);
    }

    Symbolic& owner_;
    Occasion occasion_;
    const Memory& memory_;
    std::unordered_map<runtime::NodeId, Term> known_;
};

std::vector<Bits> choices_of(const SharedEnumeration& enumeration) {
    std::vector<Bits> choices;
    if (!enumeration) return choices;
    for (const std::string& value : enumeration->values) choices.push_back(Symbol(value).id);
    return choices;
}

Symbolic::Symbolic(const ProgramData& program, Terms& terms, Assumptions assumptions)
    : program_(program), terms_(terms), assumptions_(std::move(assumptions)) {
    const std::set<std::uint32_t> assigned = footprint(program, runtime::root_state).assigned;
    for (const runtime::Variable& variable : program.variables) {
        Quantity quantity{variable.name, variable.initial, Source::Data, variable.role};
        quantity.assigned = assigned.contains(quantities_.size());
        quantity.given = variable.role == Role::Param && assumptions_.given.contains(variable.name);
        quantity.choices = choices_of(variable.enumeration);
        const bool computed = quantity.assigned || quantity.given || variable.given;
        if (!computed || assumptions_.steady) {  // Nothing holds code to a range.
            quantity.min = variable.min;
            quantity.max = variable.max;
        }
        quantities_.push_back(declare("data " + variable.name, std::move(quantity)));
    }
}

std::uint32_t Symbolic::declare(const std::string& key, Quantity quantity) {
    quantity.finite = quantity.finite || assumptions_.finite;
    if (key.empty()) return terms_.declare(key, std::move(quantity));
    const std::string whole = fmt::format("{} {} {}", assumptions_.steady, name_of(quantity.type()), key);
    return terms_.declare(whole, std::move(quantity));
}

Term Symbolic::anything(Type type) {
    return terms_.word_of(declare({}, {.initial = {type, {}}, .source = Source::Entangled}));
}

void Symbolic::forget(const Footprint& code, Memory& memory) {
    for (const std::uint32_t variable : code.assigned) {
        if (const auto& stored = program_.variables[variable].collection) {
            keep_contents(Op::Variable, variable, unknown_contents({}, {}, stored->shape), memory);
            continue;
        }
        const Type type = program_.variables[variable].type();
        const Term first = anything(type);
        for (std::uint32_t word = 0; word < words_in(type); ++word)
            memory.stored[{Op::Variable, variable, word}] = terms_.word_of(terms_[first].index, word);
    }
    memory.effects.insert(code.effects.begin(), code.effects.end());
}

// Reading.

Term Symbolic::value(const runtime::Computed& computed, Occasion occasion, Memory memory) {
    run(computed.prelude, occasion, memory);
    return Evaluation(*this, occasion, memory)(computed.value);
}

std::vector<Term> Symbolic::evaluate(const std::vector<runtime::NodeId>& nodes, Occasion occasion,
                                     const Memory& memory) {
    std::vector<Term> terms(nodes.size());
    Evaluation evaluation(*this, occasion, memory);
    std::ranges::transform(nodes, terms.begin(), std::ref(evaluation));
    return terms;
}

Term Symbolic::load(const Memory::Place& place, const Memory& memory) {
    if (const auto found = memory.stored.find(place); found != memory.stored.end()) return found->second;
    const auto [op, index, word] = place;
    if (op == Op::Variable) return read_variable(index, word);
    if (op == Op::Local) return Terms::no;  // No code reads a local that it has not set.
    return seconds_on(index);
}

Term Symbolic::seconds_on(std::uint32_t clock) {
    return terms_.word_of(
        declare(fmt::format("clock {}", clock), {.name = "time_in_state", .source = Source::Time, .min = 0}));
}

Term Symbolic::read_variable(std::uint32_t index, std::uint32_t word) {
    const runtime::Variable& variable = program_.variables[index];
    if (variable.role == Role::Hidden) return anything(variable.type());  // Conditions change these too.
    if (variable.collection) {
        const Contents contents =
            unknown_contents("data " + variable.name, variable.name, variable.collection->shape);
        return word == Memory::size_word ? contents.size : contents.identity;
    }
    if (variable.role == Role::Param && assumptions_.default_params)
        return terms_.constant(variable.initial.bits()[word]);
    return terms_.word_of(quantities_[index], word);
}

Term Symbolic::read(const Node& node, Occasion occasion, const Memory& memory) {
    const auto named = [&](const char* name, const Value& initial, Source source, std::uint32_t word) {
        Quantity quantity{name, initial, source};
        if (initial.type() != Type::Agent) quantity.min = 0;
        return terms_.word_of(declare(name, std::move(quantity)), word);
    };
    switch (node.op) {
    case Op::Constant: return terms_.constant(node.index);
    case Op::Variable:
    case Op::Local:
    case Op::SecondsSince: return load({node.op, node.index, node.word}, memory);
    case Op::SinceReady: {
        // Even in a steady game, a cooldown runs out or starts again.
        const std::string key =
            assumptions_.steady ? "" : fmt::format("ready {} {}", program_.name, node.index);
        return terms_.word_of(declare(key, {.source = Source::Entangled, .finite = true}));
    }
    case Op::Dt: return assumptions_.steady ? terms_.number(short_tick) : named("dt", 0.0F, Source::Time, 0);
    case Op::SelfRow: return named("self", Agent{0, 1}, Source::Entangled, 0);
    case Op::SelfGeneration: return named("self", Agent{0, 1}, Source::Entangled, 1);
    case Op::Leader: return named("leader", Agent{}, Source::Outside, node.word);
    case Op::SlotFromOne: return named("slot + 1", 0, Source::Entangled, 0);
    case Op::MemberCount: return named("count(members)", 0, Source::Entangled, 0);
    case Op::Now:
        return terms_.word_of(declare("now", {{}, {Type::Moment, {1}}, Source::Entangled}), node.word);
    case Op::InState: return is_active(node.index, occasion.active);
    default: return reads_event(node.op) ? read_event(node, occasion) : anything(Type::Int);
    }
}

Term Symbolic::read_event(const Node& node, Occasion occasion) {
    runtime::Field field{"sender", Agent{}};
    if (node.op == Op::EventName) field = {"name", Symbol()};
    if (node.op == Op::EventField) field = program_.event_fields[node.index];
    bool absent = assumptions_.steady;
    if (occasion.event) {
        const runtime::Event& event = program_.events[*occasion.event];
        if (node.op == Op::EventName && !program_.event_indexes.contains("*"))
            return terms_.constant(Symbol(event.name).id);
        absent = node.op == Op::EventField &&
                 std::ranges::find(event.fields, field.name, &runtime::Field::name) == event.fields.end();
    }
    if (absent) return terms_.constant(field.initial.bits()[node.word]);
    const std::string name = "event." + field.name;
    const Source source = node.op == Op::EventField ? Source::Data : Source::Outside;
    return terms_.word_of(declare(name, {name, field.initial, source}), node.word);
}

std::string Symbolic::name_of_agent(Term generation) const {
    const bool named = terms_.is_leaf(generation) && !terms_.quantity(generation).name.empty();
    return named ? terms_.quantity(generation).name : "(an agent)";
}

Term Symbolic::is_alive(Term row, Term generation) {
    const Term lives = terms_.word_of(declare(fmt::format("alive {} {}", row, generation),
                                              {fmt::format("alive({})", name_of_agent(generation)), true}));
    return terms_.both(terms_.make(Op::IntNotEqual, generation, Terms::no), lives);
}

Term Symbolic::read_other(const Node& node, Term row, Term generation) {
    const std::string agent = name_of_agent(generation);
    const Term alive = is_alive(row, generation);
    if (node.op == Op::Alive) return alive;
    if (node.op == Op::IsOfKind) {
        const std::string& kind = program_.kinds_asked[node.index].behavior;
        const std::uint32_t is = declare(fmt::format("is {} {} {}", row, generation, kind),
                                         {fmt::format("is({}, {})", agent, kind), true, Source::Entangled});
        return terms_.both(alive, terms_.word_of(is));
    }
    const runtime::Remote& remote = program_.remotes[node.index];
    Quantity field{agent + "." + remote.variable, remote.initial};
    field.choices = choices_of(remote.enumeration);
    const bool counts_holders = remote.of_resource == runtime::Remote::OfResource::Holders;
    if (counts_holders)
        field = {.name = fmt::format("(holders of {})", field.name),
                 .initial = 0,
                 .source = Source::Entangled,
                 .min = 0};
    const std::uint32_t quantity = declare(fmt::format("remote {} {} {} {} {}", row, generation,
                                                       remote.behavior, remote.variable, counts_holders),
                                           std::move(field));
    return terms_.make(Op::Select, alive, terms_.word_of(quantity, node.word),
                       terms_.constant(remote.initial.bits()[node.word]));
}

// Arithmetic on moments is left open: the same moments give the same, and any others anything.
Term Symbolic::read_time(const Node& node, const std::array<Term, 3>& operands) {
    const std::string key = fmt::format("time {}", fmt::join(operands, " "));
    if (node.op == Op::MovedMoment)
        return terms_.word_of(declare(key, {{}, {Type::Moment, {}}, Source::Entangled}), node.word);
    return terms_.word_of(declare(key, {.source = Source::Entangled, .finite = true}));
}

// Each state whose children take turns has a quantity that says which of them is active.
Term Symbolic::is_active(StateIndex state, StateIndex known) {
    if (known == runtime::no_state) return anything(Type::Bool);
    Term active = Terms::yes;
    for (; !program_.contains(state, known); state = program_.states[state].parent) {
        const StateIndex above = program_.states[state].parent;
        const runtime::State& parent = program_.states[above];
        if (parent.parallel && !parent.tree) continue;
        if (!parent.parallel && above != known && program_.contains(above, known)) return Terms::no;
        const std::string key =
            parent.tree ? fmt::format("machine {}", state) : fmt::format("child {}", above);
        const Term child = terms_.word_of(declare(key, {.initial = 0, .source = Source::Entangled}));
        active = terms_.both(active, terms_.make(Op::IntEqual, child, terms_.constant(state)));
    }
    return active;
}

// Steps.

void Symbolic::run(const runtime::Code& code, Occasion occasion, Memory& memory) {
    for (const runtime::Step& step : code)
        std::visit([&](const auto& action) { this->take(action, occasion, memory); }, step.action);
}

void Symbolic::take(const runtime::Assign& step, Occasion occasion, Memory& memory) {
    Evaluation evaluation(*this, occasion, memory);
    for (const runtime::Store& store : step.stores) evaluation(store.value);
    for (const runtime::Store& store : step.stores) {
        const Node& place = program_.nodes[store.place];
        if (place.op == Op::Cell) continue;  // A cell reads as anything.
        // A steady game has one `now`, but what is kept of it is another in each tick.
        const bool moves_on = assumptions_.steady && place.op == Op::Variable &&
                              program_.variables[place.index].type() == Type::Moment;
        memory.stored[{place.op, place.index, place.word}] =
            moves_on ? anything(Type::Moment) : evaluation(store.value);
    }
}

void Symbolic::take(const runtime::Branch& step, Occasion occasion, Memory& memory) {
    const Term condition = Evaluation(*this, occasion, memory)(step.condition);
    if (terms_.bits(condition))
        return run(condition == Terms::no ? step.otherwise : step.then, occasion, memory);
    Memory otherwise = memory;
    run(step.then, occasion, memory);
    run(step.otherwise, occasion, otherwise);
    for (const auto& entry : otherwise.stored) memory.stored.emplace(entry.first, load(entry.first, memory));
    for (auto& [place, term] : memory.stored)
        term = terms_.make(Op::Select, condition, term, load(place, otherwise));
    memory.effects.merge(otherwise.effects);
}

void Symbolic::take(const runtime::Post& step, Occasion /*occasion*/, Memory& memory) {
    memory.effects.insert(step.effect);
}

void Symbolic::keep_result(std::uint32_t local, const std::string& key, Quantity result, Memory& memory) {
    const std::uint32_t words = words_in(result.type());
    const std::uint32_t quantity = declare(key, std::move(result));
    for (std::uint32_t word = 0; word < words; ++word)
        memory.stored[{Op::Local, local + word, 0}] = terms_.word_of(quantity, word);
}

void Symbolic::take(const runtime::CallHost& step, Occasion occasion, Memory& memory) {
    using Callee = runtime::CallHost::Callee;
    const std::vector<Term> arguments = evaluate(step.arguments, occasion, memory);
    const std::string key = fmt::format("call {} {} {} {}", program_.name, static_cast<int>(step.callee),
                                        step.function, fmt::join(arguments, " "));
    switch (step.callee) {
    case Callee::Host:
        if (const runtime::HostDeclaration& host = program_.host[step.function]; host.result) {
            Quantity result{host.name + (arguments.empty() ? "()" : "(...)"), {*host.result, {}}};
            const std::string same = assumptions_.steady ? key : "";
            if (host.result_shape) {
                return keep_contents(Op::Local, step.result,
                                     unknown_contents(same, result.name, *host.result_shape), memory);
            }
            result.choices = choices_of(host.result_enumeration);
            keep_result(step.result, same, std::move(result), memory);
        }
        break;
    case Callee::Hook: {
        Footprint hook;
        hook.add_hook(program_);
        forget(hook, memory);
        if (const auto type = program_.script->hooks[step.function].result)
            keep_result(step.result, {}, {.initial = {*type, {}}, .source = Source::Entangled}, memory);
        break;
    }
    case Callee::Nearest:
        keep_result(step.result, key, {"nearest(...)", Agent{}, Source::Entangled}, memory);
        break;
    case Callee::CountNear:
        keep_result(step.result, key,
                    {.name = "count_near(...)", .initial = 0, .source = Source::Entangled, .min = 0}, memory);
        break;
    case Callee::Calculation:
        const Calculation* const calculation = program_.calculations[step.function].get();
        for (std::uint32_t output = 0; output < calculation->outputs(); ++output) {
            keep_result(step.result + output, fmt::format("{} {} {}", fmt::ptr(calculation), output, key),
                        {.source = Source::Calculated,
                         .calculation = calculation,
                         .output = output,
                         .arguments = arguments},
                        memory);
        }
    }
}

}  // namespace formic::analysis
