#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/builtins.hpp"
#include "compiler/calculator.hpp"
#include "compiler/locals.hpp"
#include "compiler/unit.hpp"
#include "expr/syntax.hpp"

namespace formic::compiler {

using expr::Expression;

/// Checks and emits the expressions of one piece of a state's code.
class ExpressionCompiler {
public:
    /// Whether a value may be on its way into an int. Only then does a quotient of ints get its `Fraction`.
    enum class Use : std::uint8_t { Plain, Truncated };

    ExpressionCompiler(Unit& unit, Site site, StepEmitter& emitter, const Locals& locals)
        : unit_(unit),
          site_(site),
          scope_(site.state),
          emit_(emitter),
          locals_(locals),
          calculator_(emitter, unit.program) {}

    /// The text that the expressions which follow were parsed from.
    void read_from(const Text& text) { text_ = &text; }

    Checked evaluate(const Expression& expression, Use use = Use::Plain);
    /// The value as a `type`. `subject` names what wants it, for the message.
    Checked evaluate_as(const Expression& expression, const StaticType& type, std::string_view subject);
    /// The same for a whole text.
    Checked evaluate_text(const Text& text, const StaticType& type, std::string_view subject);
    /// A call that stands as a statement.
    void invoke(const Expression& call);
    /// For a text that is a function of a script. As a statement it has no `result`.
    Checked call_hook(const Text& text, const std::optional<StaticType>& result);
    /// The call of a tree's `task` node.
    void start_task(const Text& text);
    /// The fuzzy system or network that this calls, or null.
    [[nodiscard]] const DeclaredCalculation* calculation_in(const Expression& expression) const;
    /// Gives all its results, or none after an error.
    std::vector<Operand> calculate(const Expression& call, const DeclaredCalculation& function);
    /// Whether this is the word `members`, and nothing hides it.
    [[nodiscard]] bool is_members(const Expression& expression) const;
    /// Null, and reported, if the behaviour has none or they cannot be found.
    const model::Behavior* members(std::uint32_t offset);
    /// Null, and reported, if it cannot be found.
    const model::Behavior* behavior(const std::string& name, std::uint32_t offset);
    /// Whether this is the word `self`, whose fields are the agent's own data.
    [[nodiscard]] static bool is_self(const Expression& expression);

    [[nodiscard]] static bool is_event(const Expression& expression);
    /// Whether the name stands for a value that was given under `with`.
    [[nodiscard]] bool is_argument(std::string_view name) const {
        return find_argument(name).value != nullptr;
    }

    [[nodiscard]] Calculator& calculator() { return calculator_; }
    [[nodiscard]] StateIndex state() const { return site_.state; }
    [[nodiscard]] Location locate(std::uint32_t offset) const { return text_->at(offset); }

    std::nullopt_t fail(std::uint32_t offset, std::string message);
    std::nullopt_t mismatch(const Expression& expression, std::string_view subject, std::string_view wanted,
                            const StaticType& found, std::string_view advice = {});

private:
    // expressions.cpp
    Checked evaluate_by_kind(const Expression& expression, Use use);
    Checked narrate(const Expression& expression, Use use);
    Checked require(const Expression& expression, const Checked& value, const StaticType& type,
                    std::string_view subject);
    Operand number(const Expression& literal, Operand value);
    Checked name(const Expression& name);
    Checked builtin_name(const std::string& name);
    Checked unknown_name(const Expression& name);
    [[nodiscard]] bool may_be_bare_symbol(const Expression& name) const;
    Operand variable(std::uint32_t index);
    Checked field(const Expression& field);
    Checked agent_field(const Operand& agent, const Expression& field);
    Checked event_field(const Expression& field);

    struct Argument {
        const Text* value = nullptr;
        const model::Variable* parameter = nullptr;
        StateIndex user = runtime::no_state;
        const SubtreeUse* subtree = nullptr;  ///< The one that its value is written in.
    };
    [[nodiscard]] Argument find_argument(std::string_view name) const;
    Checked argument(const Argument& given);

    // calculations.cpp
    std::optional<std::vector<Word>> calculation_inputs(const Expression& call,
                                                        const DeclaredCalculation& function);
    Checked only_result(const Expression& call, const DeclaredCalculation& function);
    /// Empty if the field is of anything else.
    std::optional<Checked> named_result(const Expression& field);

    // squads.cpp
    [[nodiscard]] static bool reduces(std::string_view function);
    [[nodiscard]] bool asks_members(const Expression& call) const;
    Checked ask_members(const Expression& call);
    std::nullopt_t refuse_among_members(const Expression& word);
    Checked squad_name(const std::string& name);
    [[nodiscard]] static bool senses(const Expression& call);
    Checked sense(const Expression& call);

    // operators.cpp
    Checked truth_or_degree(const Expression& operand, expr::Operator op);
    Checked unary(const Expression& operation, Use use);
    Checked binary(const Expression& operation, Use use);
    Checked arithmetic(const Expression& operation, const Operand& a, const Operand& b, Use use);
    Checked with_literal(const Expression& operation, Operand result, std::int64_t exact);
    Checked logic(const Expression& operation);
    Checked choice(const Expression& call, Use use);
    [[nodiscard]] bool has_effects(const Expression& expression) const;

    // calls.cpp
    Checked call(const Expression& call, Use use);
    Checked call_host(const Expression& call, std::uint32_t function);
    Checked call_builtin(const Expression& call, std::span<const Builtin> forms, Use use);
    Checked in_state(const Expression& call);
    Checked unknown_function(const Expression& call);
    Checked wrong_count(const Expression& call, std::string_view wanted);
    /// Reports, and still looks for errors in the arguments.
    Checked refuse_call(const Expression& call, std::string message);

    Unit& unit_;
    Site site_;
    StateIndex scope_;  // From which names of states and arguments are looked for.
    StepEmitter& emit_;
    const Locals& locals_;
    Calculator calculator_;
    const Text* text_ = nullptr;
    const model::Variable* given_for_ = nullptr;  // The param whose value under `with` this is.
    bool in_loop_ = false;
    std::size_t shown_parts_ = 0;
    const Expression* outer_ = nullptr;  // What the one that is being narrated is a part of.
    Checked member_;                     // Whose data names mean, while the members are being asked.
};

std::string behavior_not_found(std::string_view name);

/// The offset of the expression's first token.
std::uint32_t start_of(const Expression& expression);
/// The index of `x`, `y` or `z`, if the type has that part.
std::optional<std::uint32_t> part_index(const StaticType& type, std::string_view name);

/// Checks and emits `raise`, `send`, `cancel`, `emit`, `spawn`, `despawn` or `log`.
void compile_post(const expr::Post& post, std::uint32_t offset, ExpressionCompiler& expressions,
                  StepEmitter& emitter, Unit& unit);

}  // namespace formic::compiler
