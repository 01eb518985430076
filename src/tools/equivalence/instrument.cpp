#include "tools/equivalence/instrument.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "compiler/compile.hpp"
#include "expr/parser.hpp"
#include "loader/library.hpp"
#include "tools/equivalence/code.hpp"
#include "tools/equivalence/names.hpp"

namespace formic::equivalence {
namespace {

using expr::Expression;
using runtime::ProgramData;

struct Line {
    const Text* text;
    expr::Statement statement;
};

// Statements that share a local are one action. Gives how many lines the first one has.
std::size_t lines_of_action(std::span<Line> lines) {
    std::set<std::string> locals;
    const auto is_local = [&](const Expression& part) {
        return part.kind == Expression::Kind::Name && locals.contains(part.name);
    };
    std::size_t count = 1;
    for (std::size_t i = 0; i < count; ++i) {
        const auto* const let = std::get_if<expr::Let>(&lines[i].statement.action);
        if (let == nullptr) continue;
        locals.insert(let->name);
        for (std::size_t later = count; later < lines.size(); ++later) {
            if (find_part(lines[later].statement, is_local) != nullptr) count = later + 1;
        }
    }
    return count;
}

/// Rewrites a behaviour's states in place.
class Instrumenter {
public:
    Instrumenter(const model::Behavior& behavior, Diagnostics& diagnostics)
        : names_(behavior, diagnostics), events_(behavior.events), diagnostics_(diagnostics) {}

    void rewrite(model::State& state) {
        states_.push_back(&state);
        if (state.tree) refuse(diagnostics_, state.tree->where, "it has a 'tree'");
        if (!state.defer.empty())
            refuse(diagnostics_, state.defer[0].where, "'defer' keeps any number of events");
        for (model::Statements* hook : {&state.enter, &state.suspend, &state.resume, &state.initial_actions})
            rewrite(*hook);
        rewrite(state.exit);
        acts_on_exit = acts_on_exit || !state.exit.empty();
        rewrite(state.update);
        for (Text& text : state.update)
            text.value = fmt::format("if {} {{ {} }}", skeleton::ticking, text.value);
        for (model::Transition& transition : state.transitions) rewrite(transition);
        for (model::State& child : state.children) rewrite(child);
        states_.pop_back();
        state.arguments.clear();
    }

    // As transitions of the catalogue.
    std::vector<model::Transition> conditions;
    std::vector<model::Transition> actions;
    bool acts_on_exit = false;

private:
    void rewrite(model::Transition& transition) {
        for (const auto& [key, time] : {std::pair{"after", &transition.after},
                                        {"every", &transition.every},
                                        {"cooldown", &transition.cooldown}}) {
            if (*time) refuse(diagnostics_, (*time)->where, fmt::format("'{}' depends on time", key));
        }
        if (!transition.random.empty())
            refuse(diagnostics_, transition.random[0].target.where, "a 'random' target depends on chance");
        if (!transition.best.empty())
            refuse(diagnostics_, transition.best[0].target.where, "a 'best' target depends on scores");
        if (transition.when) {
            Text& text = *transition.when;
            Expression guard = expr::parse_expression(text, diagnostics_).value_or(Expression());
            names_.expand(guard, text, states_);
            if (const auto obstacle = obstacle_in(guard))
                refuse(diagnostics_, text.at(obstacle->offset), "a condition reads " + obstacle->what);
            text.value = condition_code(guard, text);
            if (transition.on.empty() && !transition.immediate)
                text.value = fmt::format("{} and ({})", skeleton::ticking, text.value);
        }
        on_ = transition.on;
        rewrite(transition.actions);
        on_.clear();
    }

    void rewrite(model::Statements& hook) {
        if (hook.empty()) return;
        std::vector<Line> lines;
        std::set<std::string> locals;
        for (const Text& text : hook) {
            for (expr::Statement& statement : expr::parse_statements(text, diagnostics_)) {
                for_each_statement(statement, [&](const expr::Statement& inner) {
                    if (const auto* let = std::get_if<expr::Let>(&inner.action)) locals.insert(let->name);
                    if (const auto* loop = std::get_if<expr::For>(&inner.action))
                        locals.insert(loop->each.name);
                });
                for_each_expression(statement,
                                    [&](Expression& whole) { names_.expand(whole, text, states_, locals); });
                lines.push_back({&text, std::move(statement)});
            }
        }
        hook = {{block_code(lines), hook[0].where}};
    }

    // The skeleton keeps `in`, and the `and`, `or` and `not` around it.
    [[nodiscard]] bool combines_states(const Expression& condition) const {
        const bool logical =
            (condition.kind == Expression::Kind::Unary || condition.kind == Expression::Kind::Binary) &&
            condition.op >= expr::Operator::And && condition.op <= expr::Operator::Not;
        return logical && find_part(condition, [&](const Expression& part) {
                              return names_.asks_state(part);
                          }) != nullptr;
    }

    [[nodiscard]] std::optional<Obstacle> obstacle_in(const Expression& condition) const {
        if (names_.asks_state(condition)) return std::nullopt;
        if (!combines_states(condition)) return names_.beyond_inputs(condition);
        for (const Expression& operand : condition.operands) {
            if (auto obstacle = obstacle_in(operand)) return obstacle;
        }
        return std::nullopt;
    }

    void replace_conditions(Expression& condition, const Text& text) {
        if (names_.asks_state(condition)) return;
        if (combines_states(condition)) {
            for (Expression& operand : condition.operands) replace_conditions(operand, text);
            return;
        }
        const auto [known, is_new] = condition_indexes_.try_emplace(code_of(condition), conditions.size());
        if (is_new) conditions.push_back({.when = Text{known->first, text.at(condition.offset)}});
        condition = {.kind = Expression::Kind::Name, .name = skeleton::condition(known->second)};
    }

    std::string condition_code(Expression condition, const Text& text) {
        replace_conditions(condition, text);
        return code_of(std::move(condition));
    }

    std::string block_code(std::span<Line> lines) {
        std::string code;
        while (!lines.empty()) {
            const std::size_t count = lines_of_action(lines);
            const auto* const choice = std::get_if<expr::If>(&lines[0].statement.action);
            const bool follows = choice != nullptr && !obstacle_in(choice->condition);
            code += follows ? branch_code(*choice, *lines[0].text) : action_code(lines.first(count));
            lines = lines.subspan(count);
        }
        return code;
    }

    std::string branch_code(const expr::If& choice, const Text& text) {
        const auto arm = [&](const expr::Block& block) {
            std::vector<Line> lines;
            for (const expr::Statement& statement : block) lines.push_back({&text, statement});
            return block_code(lines);
        };
        std::string code = "if " + condition_code(choice.condition, text);
        code += " { " + arm(choice.then) + "} else ";
        const std::string rest = arm(choice.otherwise);
        const bool chains = choice.otherwise.size() == 1 && rest.starts_with("if ");
        return code + (chains ? rest : "{ " + rest + "}; ");
    }

    // A `raise` only queues its event, so it can be taken out from between the others.
    std::string action_code(std::span<Line> lines) {
        std::string raises;
        expr::Block block;
        bool reads_event = false;
        for (auto& [text, statement] : lines) {
            if (const expr::Post* raise = post_of(statement, EffectKind::Raise)) {
                if (!raise->fields.empty())
                    refuse(diagnostics_, text->at(statement.offset), "'raise' gives values to fields");
                raises += fmt::format("raise {}({} = {}); ", label_code(raise->subject.name),
                                      skeleton::origin, skeleton::raised);
                continue;
            }
            check_action(statement, *text);
            reads_event = reads_event || find_part(statement, [](const Expression& part) {
                                             return is_word(part, "event");
                                         }) != nullptr;
            block.push_back(statement);
        }
        if (block.empty()) return raises;
        const Text code{code_of(block), lines[0].text->at(lines[0].statement.offset)};
        // What `event` has for fields depends on the events that can come here.
        const std::vector<Text> on = reads_event ? on_ : std::vector<Text>();
        std::string key = code.value;
        for (const Text& pattern : on) key += "\n" + pattern.value;
        const auto [known, is_new] = action_indexes_.try_emplace(key, actions.size());
        if (is_new) actions.push_back({.on = on, .immediate = on.empty(), .actions = {code}});
        if (!reads_event) return fmt::format("{}({}); {}", skeleton::act, known->second, raises);
        // The end of a state has no fields.
        const bool only_endings = !on.empty() && std::ranges::all_of(on, [&](const Text& pattern) {
            return (pattern.value == "done" || pattern.value == "failed") && !declares(pattern.value);
        });
        return fmt::format("{}({}, event.name, {}); {}", skeleton::act_on, known->second,
                           only_endings ? "0" : fmt::format("event.{}", skeleton::origin), raises);
    }

    [[nodiscard]] bool declares(const std::string& pattern) const {
        return std::ranges::any_of(events_, [&](const model::Event& event) {
            return event.name.value == pattern || event.name.value.starts_with(pattern + ".");
        });
    }

    void check_action(expr::Statement& action, const Text& text) {
        for_each_statement(action, [&](const expr::Statement& inner) {
            if (despawns_itself(inner))
                refuse(diagnostics_, text.at(inner.offset), "it ends by 'despawn', not in a final state");
            if (post_of(inner, EffectKind::Reset) != nullptr)
                refuse(diagnostics_, text.at(inner.offset), "an action has a 'reset'");
            if (post_of(inner, EffectKind::Raise) == nullptr) return;
            if (std::holds_alternative<expr::For>(action.action))
                return refuse(diagnostics_, text.at(inner.offset), "this 'raise' is in a 'for'");
            const auto* const choice = std::get_if<expr::If>(&action.action);
            const auto obstacle = choice != nullptr ? obstacle_in(choice->condition) : std::nullopt;
            refuse(diagnostics_, text.at(inner.offset),
                   obstacle ? "this 'raise' depends on " + obstacle->what
                            : "this 'raise' is in an 'if' among statements that share a local");
        });
        const Expression* const found = find_part(action, [&](const Expression& part) {
            return is_word(part, "time_in_state") || names_.asks_state(part) || names_.asks_cooldown(part);
        });
        if (found != nullptr)
            refuse(diagnostics_, text.at(found->offset), fmt::format("an action reads '{}'", found->name));
    }

    CodeNames names_;
    const std::vector<model::Event>& events_;
    Diagnostics& diagnostics_;
    std::vector<const model::State*> states_;
    std::vector<Text> on_;  ///< Of the transition whose `do` is being rewritten.
    std::map<std::string, std::size_t> condition_indexes_;
    std::map<std::string, std::size_t> action_indexes_;
};

model::Behavior skeleton_of(const model::Behavior& declared, model::State root, std::size_t conditions) {
    const auto data = [](std::string_view name, Value initial) {
        return model::Variable{{std::string(name)}, Role::Input, {initial.type()}, initial};
    };
    model::Behavior behavior{
        .name = declared.name, .stack_limit = declared.stack_limit, .root = std::move(root)};
    behavior.variables.push_back(data(skeleton::ticking, false));
    for (std::size_t i = 0; i < conditions; ++i)
        behavior.variables.push_back(data(skeleton::condition(i), false));
    behavior.host = {
        {.name = {std::string(skeleton::act)}, .arguments = {{Type::Int}}},
        {.name = {std::string(skeleton::act_on)}, .arguments = {{Type::Int}, {Type::Symbol}, {Type::Int}}}};
    for (const model::Event& event : declared.events)
        behavior.events.push_back({event.name, {data(skeleton::origin, 0)}});
    // Code can read `event` where no event is declared, but the field must belong to one.
    if (behavior.events.empty()) behavior.events.push_back({{"unused"}, {data(skeleton::origin, 0)}});
    return behavior;
}

Result<Program> compile_catalogue(const std::string& path, model::Behavior behavior,
                                  const Instrumenter& parts) {
    // These files have been read already.
    behavior.tuned.reset();
    for (model::Fuzzy& system : behavior.fuzzy) system.file.reset();
    for (model::Network& network : behavior.networks) network.file.reset();
    behavior.root.transitions = parts.conditions;
    behavior.root.transitions.insert(behavior.root.transitions.end(), parts.actions.begin(),
                                     parts.actions.end());
    return loader::Library({formats::Draft{.file = path, .model = std::move(behavior)}}).compile(0);
}

}  // namespace

Result<Instrumented> instrument(formats::Draft draft) {
    const std::string path = draft.file;
    loader::Library library({std::move(draft)});
    const Result<Program> original = library.compile(0);
    if (!original) return original.error();
    if (const ProgramData& program = ProgramData::of(*original); program.script) {
        Diagnostics scripted;
        for (const runtime::Hook& hook : program.script->hooks)
            refuse(scripted, hook.where, "it has a function in Lua");
        if (!scripted.failed()) refuse(scripted, program.where, "it has a function in Lua");
        return scripted.to_error();
    }
    model::Behavior behavior = library.model_of(0).value_or(model::Behavior());
    model::State root = std::exchange(behavior.root, {});
    behavior.trees.clear();
    behavior.extensions.clear();
    // A squad's events need no declaration.
    for (const runtime::Event& event :
         std::span(ProgramData::of(*original).events).subspan(behavior.events.size()))
        behavior.events.push_back({{event.name, event.where}});

    Diagnostics diagnostics;
    Instrumenter parts(behavior, diagnostics);
    parts.rewrite(root);
    if (diagnostics.failed()) return diagnostics.to_error();
    std::optional<ProgramData> skeleton = compiler::compile(
        skeleton_of(behavior, std::move(root), parts.conditions.size()),
        [](std::string_view) { return nullptr; }, diagnostics);
    if (!skeleton) return diagnostics.to_error();
    const Result<Program> catalogue = compile_catalogue(path, behavior, parts);
    if (!catalogue) return catalogue.error();

    Instrumented result{.path = path,
                        .declarations = std::move(behavior),
                        .original = *original,
                        .skeleton = ProgramData::wrap(std::move(*skeleton)),
                        .catalogue = ProgramData::of(*catalogue),
                        .acts_on_exit = parts.acts_on_exit};
    for (const model::Transition& holder : parts.conditions)
        result.conditions.push_back(holder.when.value_or(Text()));
    for (const model::Transition& holder : parts.actions) result.actions.push_back(holder.actions[0]);
    return result;
}

}  // namespace formic::equivalence
