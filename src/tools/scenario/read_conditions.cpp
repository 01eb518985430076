// `always` and `until`.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/compile.hpp"
#include "expr/parser.hpp"
#include "formats/reading.hpp"
#include "loader/library.hpp"
#include "tools/scenario/condition.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using expr::Expression;
using formats::Node;

constexpr auto constant_words = std::to_array<std::string_view>({"now", "never", "none", "pi"});
constexpr auto words_of_an_agent =
    std::to_array<std::string_view>({"self", "dt", "time_in_state", "event", "members", "leader", "slot"});
constexpr auto senses = std::to_array<std::string_view>({"near", "nearest", "count_near"});
constexpr auto functions_of_an_agent = std::to_array<std::string_view>({"random", "wander", "ready"});

bool is_one_of(std::span<const std::string_view> words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

/// Gives the names in one condition their meanings in the scenario, and has the compiler do the rest.
class ConditionReader {
public:
    ConditionReader(Reader& reader, const Text& text) : reader_(reader), text_(text) {}

    SharedCondition read() {
        const std::size_t earlier_errors = reader_.diagnostics.count();
        std::optional<Expression> expression = expr::parse_expression(text_, reader_.diagnostics);
        if (!expression || !reader_.names.complete()) return nullptr;
        resolve(*expression);
        return reader_.diagnostics.count() == earlier_errors ? compile(*expression) : nullptr;
    }

private:
    SharedCondition compile(const Expression& expression) {
        compiler::Onlooker onlooker{text_, expression, {}};
        for (const Condition::Input& input : inputs_) onlooker.names.push_back(input.name.value);
        declare({.type = {Type::Bool}, .initial = Value(false)});
        const model::Behavior behavior{.name = {"the condition", text_.where}, .variables = variables_};
        Diagnostics errors;
        auto program = compiler::compile(
            behavior, [&](std::string_view name) { return library().model_called(name); }, errors, nullptr,
            &onlooker);
        if (!program) {
            reader_.diagnostics.add(errors.to_error());
            return nullptr;
        }
        auto condition = std::make_shared<const Condition>(
            Condition{text_, runtime::ProgramData::wrap(std::move(*program)), inputs_, kinds_,
                      onlooker.state_remotes, onlooker.rounds});
        const auto sources = find_sources(*condition, reader_.names.programs());
        if (sources) return condition;
        reader_.diagnostics.add(sources.error());
        return nullptr;
    }

    loader::Library& library() {
        if (!reader_.library) reader_.library = std::make_shared<loader::Library>(reader_.cast);
        return *reader_.library;
    }

    void resolve(Expression& expression) {
        if (expression.kind == Expression::Kind::Name) return resolve_name(expression);
        if (expression.kind == Expression::Kind::Call) return resolve_call(expression);
        if (expression.kind == Expression::Kind::Index && is_group(expression.operands[0]))
            return resolve_member(expression);
        for (Expression& operand : expression.operands) resolve(operand);
    }

    void resolve_call(Expression& call) {
        if (is_one_of(senses, call.name))
            return refuse_word(call, "; ask agents(KIND), with a condition on their distance(...)");
        if (is_one_of(functions_of_an_agent, call.name)) return refuse_word(call, "");
        std::span<Expression> values = call.operands;
        if (!values.empty() && (call.name == "agents" || call.name == "is" || call.name == "in")) {
            if (call.name != "in") check_kind(values.back());
            values = values.first(values.size() - 1);
        }
        const std::size_t outer = elements_.size();
        for (Expression& value : values) {
            resolve(value);
            if (value.kind == Expression::Kind::Each) elements_.push_back(value.name);
        }
        elements_.resize(outer);
    }

    void check_kind(const Expression& word) {
        if (word.kind != Expression::Kind::Name && word.kind != Expression::Kind::Symbol) return;
        NearestName nearest(word.name);
        for (const Program& behavior : reader_.names.programs()) {
            const runtime::ProgramData& program = runtime::ProgramData::of(behavior);
            if (program.is_a(word.name)) return kinds_.push_back(written(word));
            nearest.consider(program.name);
            for (const std::string& kind : program.kinds) nearest.consider(kind);
        }
        fail(word, fmt::format("no behaviour here is a '{}'{}", word.name, nearest.hint()));
    }

    void resolve_name(Expression& word) {
        if (is_element(word) || is_declared(word.name)) return;
        if (const std::optional<AgentRef> who = entry_called(word)) {
            const AgentEntry& entry = reader_.scenario.agents[who->entry];
            if (!entry.is_population) return declare_agents(word, *who);
            word.operands = {Expression(word)};
            word.kind = Expression::Kind::Call;
            word.name = "agents";
            return check_kind(word.operands[0]);
        }
        if (reader_.names.is_global(word.name)) return declare_global(word);
        if (word.name == "time") {
            inputs_.push_back({written(word), std::nullopt, true});
            return declare({.initial = Value(0.0F)});
        }
        if (is_one_of(words_of_an_agent, word.name)) return refuse_word(word, "");
        if (!is_one_of(constant_words, word.name))
            fail(word, fmt::format("unknown name '{}'{}", word.name, hint_for(word.name)));
    }

    void resolve_member(Expression& indexed) {
        const Expression group = indexed.operands[0];
        const Expression index = indexed.operands[1];
        if (index.kind != Expression::Kind::Int)
            return fail(index, fmt::format("a member of a group is named by a plain number, as in {}[0]",
                                           group.name));
        const auto who =
            reader_.names.select({fmt::format("{}.{}", group.name, index.number), text_.at(group.offset)});
        indexed = group;
        indexed.name = fmt::format("{}[{}]", group.name, index.number);
        if (who && !is_declared(indexed.name)) declare_agents(indexed, *who);
    }

    void declare_agents(const Expression& word, const AgentRef& who) {
        const model::TypeName one{Type::Agent,
                                  Text{std::string(reader_.names.behavior_of(who)), text_.where}};
        const std::size_t count = reader_.scenario.agents[who.entry].count;
        inputs_.push_back({written(word), who});
        if (who.member) return declare({.type = one, .initial = Agent{}});
        if (count > max_capacity)
            fail(word, fmt::format("a condition takes a group of at most {} agents; write agents({})",
                                   max_capacity, reader_.names.behavior_of(who)));
        const auto capacity = static_cast<std::uint32_t>(std::clamp<std::size_t>(count, 1, max_capacity));
        declare({.type = {.type = Type::List, .parts = {one}, .capacity = capacity},
                 .initial = Value(Type::List, {})});
    }

    void declare_global(const Expression& word) {
        const model::Behavior* const owner =
            library().model_called(reader_.names.program_with_global(word.name).name());
        for (const model::Variable& global :
             owner != nullptr ? std::span(owner->variables) : std::span<const model::Variable>()) {
            if (global.name.value != word.name) continue;
            inputs_.push_back({written(word), std::nullopt});
            declare({.type = global.type, .initial = global.initial, .symbol = global.symbol});
        }
    }

    void declare(model::Variable variable) {
        variable.name = {fmt::format("input_{}", variables_.size()), text_.where};
        variables_.push_back(std::move(variable));
    }

    [[nodiscard]] std::string hint_for(const std::string& name) const {
        if (reader_.diagnostics.full()) return {};
        NearestName nearest(name);
        for (const Program& program : reader_.names.programs()) {
            for (const ReflectedVariable& variable : program.reflection().variables) {
                if (variable.kind == ReflectedVariable::Kind::Global) nearest.consider(variable.name);
                if (variable.name == name) return fmt::format("; say whose it is, as in g.{}", name);
            }
            for (const ReflectedEnum& declared : program.reflection().enums) {
                if (is_one_of(declared.values, name))
                    return fmt::format("; a value of an enum is written in quotes: '{}'", name);
            }
            if (runtime::ProgramData::of(program).find_state(name))
                return fmt::format("; to test for the state, write in(g, {})", name);
        }
        for (const AgentEntry& entry : reader_.scenario.agents) nearest.consider(entry.name);
        for (const std::string& element : elements_) nearest.consider(element);
        for (const std::string_view word : constant_words) nearest.consider(word);
        nearest.consider("time");
        return nearest.hint();
    }

    /// A global goes before the name of a behaviour, as it does in the other steps.
    std::optional<AgentRef> entry_called(const Expression& word) {
        if (word.kind != Expression::Kind::Name || is_element(word) || !reader_.names.is_entry(word.name))
            return std::nullopt;
        return reader_.names.select(written(word));
    }
    bool is_group(const Expression& word) {
        const std::optional<AgentRef> who = entry_called(word);
        return who && !who->member;
    }
    [[nodiscard]] bool is_element(const Expression& word) const {
        return std::ranges::count(elements_, word.name) > 0;
    }
    [[nodiscard]] bool is_declared(const std::string& name) const {
        return std::ranges::any_of(inputs_,
                                   [&](const Condition::Input& input) { return input.name.value == name; });
    }
    [[nodiscard]] Text written(const Expression& word) const { return {word.name, text_.at(word.offset)}; }

    void refuse_word(const Expression& word, std::string_view advice) {
        fail(word,
             fmt::format("a condition belongs to no agent, so it cannot use '{}'{}", word.name, advice));
    }
    void fail(const Expression& part, std::string message) {
        expr::report(text_, part.offset, std::move(message), reader_.diagnostics);
    }

    Reader& reader_;
    const Text& text_;
    std::vector<std::string> elements_;  // Of the questions around the present part.
    std::vector<Condition::Input> inputs_;
    std::vector<model::Variable> variables_;  // In step with `inputs_`.
    std::vector<Text> kinds_;
};

}  // namespace

SharedCondition read_condition(Reader& reader, const Node& node) {
    const auto text = formats::read_text(node, "a condition, such as g.hp > 0", reader.diagnostics);
    return text ? ConditionReader(reader, *text).read() : nullptr;
}

void read_always(Reader& reader, const Node& node) {
    const std::span<const Node> items = formats::one_or_many(node);
    if (items.empty()) formats::report_expected(node, "a condition, or a list of them", reader.diagnostics);
    for (const Node& item : items) {
        if (SharedCondition condition = read_condition(reader, item))
            reader.scenario.steps.emplace_back(Always{std::move(condition)});
    }
}

std::vector<SharedCondition> invariants_after_reload(Reader& reader, const Location& step) {
    std::vector<SharedCondition> invariants;
    for (const Step& earlier : reader.scenario.steps) {
        if (const auto* always = std::get_if<Always>(&earlier)) invariants.push_back(always->condition);
        if (const auto* reload = std::get_if<Reload>(&earlier)) invariants = reload->invariants;
    }
    for (SharedCondition& condition : invariants) {
        if (reader.diagnostics.failed()) break;
        if (find_sources(*condition, reader.names.programs())) continue;
        // A type may have changed.
        if (SharedCondition anew = ConditionReader(reader, condition->text).read()) {
            condition = std::move(anew);
        } else {
            reader.diagnostics.error(step, "an 'always' cannot be checked after this reload");
        }
    }
    return invariants;
}

}  // namespace formic::scenario
