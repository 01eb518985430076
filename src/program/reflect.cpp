#include "program/reflect.hpp"

#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace formic::runtime {
namespace {

// These public enums have the numbers of the compiled ones.
static_assert(static_cast<int>(ReflectedVariable::Kind::Global) == static_cast<int>(Role::Global));
static_assert(static_cast<int>(ReflectedTransition::Kind::Immediate) ==
              static_cast<int>(Transition::Trigger::Immediate));

/// Reflection counts states from the root.
std::optional<std::uint32_t> reflect_index(StateIndex state) {
    if (state == no_state) return std::nullopt;
    return state - root_state;
}

std::vector<std::uint32_t> reflect_indexes(const std::vector<StateIndex>& states) {
    std::vector<std::uint32_t> indexes;
    indexes.reserve(states.size());
    for (const StateIndex state : states) indexes.push_back(state - root_state);
    return indexes;
}

std::optional<HistoryDepth> reflect_history(History history) {
    if (history == History::None) return std::nullopt;
    return history == History::Deep ? HistoryDepth::Deep : HistoryDepth::Shallow;
}

ReflectedType reflect_type(Type type, std::string_view behavior, const SharedEnumeration& enumeration) {
    if (enumeration) return {enumeration->name, type, {}, enumeration->name};
    std::string name(name_of(type));
    if (!behavior.empty()) name.append("<").append(behavior).append(">");
    return {std::move(name), type, behavior};
}

ReflectedType reflect_collection(const CollectionShape& shape, std::vector<ReflectedType> parts) {
    std::string name = std::string(name_of(shape.type())) + "<";
    for (const ReflectedType& part : parts) name.append(part.name).append(", ");
    name.append(std::to_string(shape.capacity)).append(">");
    return {
        .name = std::move(name), .base = shape.type(), .parts = std::move(parts), .capacity = shape.capacity};
}

ReflectedType reflect_type(const Variable& variable) {
    if (!variable.collection) return reflect_type(variable.type(), variable.behavior, variable.enumeration);
    const Variable::Stored& stored = *variable.collection;
    std::vector<ReflectedType> parts;
    if (stored.shape.key)
        parts.push_back(reflect_type(*stored.shape.key, stored.key_behavior, stored.key_enumeration));
    parts.push_back(reflect_type(stored.shape.item, variable.behavior, variable.enumeration));
    return reflect_collection(stored.shape, std::move(parts));
}

ReflectedType reflect_result(const HostDeclaration& function, Type result) {
    const std::optional<CollectionShape>& shape = function.result_shape;
    ReflectedType one =
        reflect_type(shape ? shape->item : result, function.result_behavior, function.result_enumeration);
    return shape ? reflect_collection(*shape, {std::move(one)}) : one;
}

std::vector<ReflectedRoute> reflect_routes(const std::vector<Route>& routes) {
    std::vector<ReflectedRoute> reflected;
    for (const Route& route : routes) {
        ReflectedRoute::Kind kind = ReflectedRoute::Kind::To;
        switch (route.kind) {
        case Route::Kind::Stay: continue;
        case Route::Kind::To: break;
        case Route::Kind::Push: kind = ReflectedRoute::Kind::Push; break;
        case Route::Kind::Pop: kind = ReflectedRoute::Kind::Pop; break;
        case Route::Kind::Back: kind = ReflectedRoute::Kind::Back; break;
        }
        reflected.push_back(
            {kind, reflect_indexes(route.targets), reflect_index(route.domain).value_or(0), route.label});
        if (route.kind == Route::Kind::Pop) break;  // Beside a script, a `pop` has a route for every stack.
    }
    return reflected;
}

class Reflector {
public:
    explicit Reflector(const ProgramData& program) : program_(program) {
        for (const std::string& text : program.symbols) symbols_.emplace(Symbol(text), text);
    }

    Reflection run() && {
        result_.name = program_.name;
        result_.members = program_.members;
        result_.place = place_of(program_.where);
        for (const Origin::File& file : program_.origin.files) result_.files.emplace_back(file.path);
        if (!result_.files.empty()) result_.file = result_.files[program_.origin.own];
        result_.kinds = {program_.kinds.begin(), program_.kinds.end()};
        for (const SharedEnumeration& enumeration : program_.enumerations)
            result_.enums.push_back(
                {enumeration->name, {enumeration->values.begin(), enumeration->values.end()}});
        add_variables();
        add_events();
        for (const HostDeclaration& function : program_.host) add(function);
        for (StateIndex state = root_state; state < program_.states_end(); ++state)
            add(program_.states[state]);
        result_.states.front().place = result_.place;
        for (const Transition& transition : program_.transitions) {
            if (!transition.requested && !transition.listening) add(transition);
        }
        for (const TreeNode& node : program_.tree_nodes) add(node);
        return std::move(result_);
    }

private:
    // Each is counted from the nearest one before it, so that a file of one line takes no quadratic time.
    SourcePlace place_of(const Location& where) {
        if (!where.file) return {};
        auto& known = positions_[where.file.get()];
        const auto later = known.upper_bound(where.offset);
        SourceFile::Position position{};
        if (later != known.begin()) position = std::prev(later)->second;
        position = where.file->position(where.offset, position);
        known.emplace(where.offset, position);
        return {where.file->name(), position.line, position.column};
    }

    ReflectedValue describe(const Value& value) {
        const std::optional<Symbol> symbol = value.as<Symbol>();
        return {value, symbol ? symbols_[*symbol] : std::string_view()};
    }

    ReflectedVariable describe(const Variable& variable, ReflectedVariable::Kind kind) {
        ReflectedVariable reflected{
            .name = variable.name,
            .kind = kind,
            .type = reflect_type(variable),
            .default_value = variable.initial,
            .default_symbol = describe(variable.initial).symbol,
            .min = variable.min,
            .max = variable.max,
            .renamed_from = {variable.renamed_from.begin(), variable.renamed_from.end()},
            .place = place_of(variable.where),
            .resource = variable.holders.has_value()};
        if (!variable.collection) return reflected;
        const CollectionShape& shape = variable.collection->shape;
        const Collection contents = Collection::reading(shape, variable.collection->initial.data());
        for (std::uint32_t index = 0; index < contents.size(); ++index) {
            if (shape.key) reflected.default_keys.push_back(describe(contents.key(index)));
            reflected.default_items.push_back(describe(contents.item(index)));
        }
        reflected.when_full = shape.when_full;
        return reflected;
    }

    void add_variables() {
        std::vector<std::string_view> initials(program_.variables.size());
        for (const Initializer& initializer : program_.initializers)
            initials[initializer.variable] = initializer.text;
        for (std::size_t index = 0; index < program_.variables.size(); ++index) {
            const Variable& variable = program_.variables[index];
            if (variable.role == Role::Hidden) continue;
            result_.variables.push_back(
                describe(variable, static_cast<ReflectedVariable::Kind>(variable.role)));
            result_.variables.back().initial = initials[index];
        }
    }

    void add_events() {
        const std::size_t declared =
            program_.script ? program_.script->declared_events : program_.events.size();
        for (std::size_t index = 0; index < declared; ++index) {
            const Event& event = program_.events[index];
            result_.events.push_back({.name = event.name, .place = place_of(event.where)});
            for (const Variable& field : event.declared_fields)
                result_.events.back().fields.push_back(describe(field, ReflectedVariable::Kind::Field));
        }
        for (const Effect& effect : program_.effects) {
            if (effect.kind != EffectKind::Emit) continue;
            if (const auto event = program_.match_event(effect.event.name))
                result_.events[*event].emitted = true;
        }
    }

    void add(const HostDeclaration& function) {
        ReflectedFunction reflected{
            .name = function.name, .called = function.called, .place = place_of(function.where)};
        for (std::size_t i = 0; i < function.arguments.size(); ++i)
            reflected.arguments.push_back(reflect_type(function.arguments[i], function.argument_behaviors[i],
                                                       function.argument_enumerations[i]));
        if (function.result) {
            reflected.kind = ReflectedFunction::Kind::Query;
            reflected.result = reflect_result(function, *function.result);
        }
        if (function.task) reflected.kind = ReflectedFunction::Kind::Task;
        result_.host_functions.push_back(std::move(reflected));
    }

    void add(const State& state) {
        const std::optional<std::uint32_t> parent = reflect_index(state.parent);
        if (parent)
            result_.states[*parent].children.push_back(static_cast<std::uint32_t>(result_.states.size()));
        result_.states.push_back({.name = parent ? state.name : std::string_view(),
                                  .parent = parent,
                                  .initial = reflect_indexes(state.initial),
                                  .tree = state.tree,
                                  .parallel = state.parallel && !state.tree,
                                  .interruptible = state.interruptible,
                                  .final = state.ending != Ending::None,
                                  .failure = state.ending == Ending::Failure,
                                  .history = reflect_history(state.history),
                                  .restores = reflect_history(state.restores),
                                  .renamed_from = {state.renamed_from.begin(), state.renamed_from.end()},
                                  .place = place_of(state.where)});
        for (const Transition& deferral : state.deferrals)
            result_.states.back().defer.push_back(deferral.subject());
        if (!parent)
            result_.states.back().renamed_from = {program_.renamed_from.begin(), program_.renamed_from.end()};
    }

    void add(const Transition& transition) {
        const std::uint32_t source = transition.source - root_state;
        result_.states[source].transitions.push_back(static_cast<std::uint32_t>(result_.transitions.size()));
        result_.transitions.push_back({.source = source,
                                       .kind = static_cast<ReflectedTransition::Kind>(transition.trigger),
                                       .cause = transition.cause,
                                       .events = transition.events,
                                       .routes = reflect_routes(transition.routes),
                                       .force = transition.force,
                                       .place = place_of(transition.where),
                                       .continues = transition.passes_on});
    }

    void add(const TreeNode& node) {
        result_.nodes.push_back({.kind = info_of(node.kind).name,
                                 .code = node.label,
                                 .setting = info_of(node.kind).setting,
                                 .children = node.children,
                                 .machine = reflect_index(node.machine),
                                 .place = place_of(node.where),
                                 .id = node.written.id,
                                 .finally = node.written.finally,
                                 .when = node.written.when,
                                 .actions = node.written.actions,
                                 .priority = node.written.priority,
                                 .patience = node.written.patience,
                                 .fall_through = node.falls_through,
                                 .memory = node.bookmark.has_value(),
                                 .first_decides = node.kind == TreeKind::Parallel && node.needs == 0});
        if (node.needs > 0) result_.nodes.back().needs = node.needs;
    }

    const ProgramData& program_;
    std::unordered_map<Symbol, std::string_view> symbols_;
    std::map<const SourceFile*, std::map<std::uint32_t, SourceFile::Position>> positions_;
    Reflection result_;
};

}  // namespace

Reflection reflect(const ProgramData& program) {
    return Reflector(program).run();
}

}  // namespace formic::runtime
