#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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

    ExpressionCompiler(Unit& unit, Site site, StepEmitter& emitter, Locals& locals)
        : unit_(unit),
          site_(site),
          scope_(site.state),
          emit_(emitter),
          locals_(locals),
          calculator_(emitter, unit.program) {}

    /// The text that the expressions which follow were parsed from.
    void read_from(const Text& text) {
        text_ = &text;
        locator_ = TextLocator(text);
    }

    Checked evaluate(const Expression& expression, Use use = Use::Plain);
    /// The value as a `type`. `subject` names what wants it, for the message.
    Checked evaluate_as(const Expression& expression, const StaticType& type, std::string_view subject);
    /// The same for a whole text.
    Checked evaluate_text(const Text& text, const StaticType& type, std::string_view subject);
    /// One of the behaviour's own.
    Operand variable(std::uint32_t index);
    /// Has `evaluate` give this value for this very expression.
    void assume(const Expression& expression, const Operand& value) { assumed_ = {&expression, value}; }
    /// A call that stands as a statement.
    void invoke(const Expression& call);
    /// For a text that is a function of a script. As a statement it has no `result`.
    Checked call_hook(const Text& text, const std::optional<StaticType>& result);
    /// The call of a tree's `task` node. Gives its value, if it `is_assigned`.
    Checked start_task(const Expression& call, bool is_assigned);
    /// A resource, with the agent that has it.
    struct Resource {
        Operand owner;
        const model::Variable* declared;
        std::uint32_t offset;
    };
    /// For the `of` of a claim.
    std::optional<Resource> find_resource(const Text& text);
    /// The index in `ProgramData::remotes`.
    std::uint32_t read_resource(const Resource& resource, runtime::Remote::OfResource part);
    /// What an id names. Empty after an error, and in a function that nothing calls.
    std::optional<LastingTable::Found> find_id(std::string_view name, std::uint32_t offset);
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

    /// One item of a list or a map, which may not be there.
    struct Item {
        Operand collection;
        Operand index;
        std::uint32_t offset;
    };
    /// For an expression of the kind `Index`.
    std::optional<Item> find_item(const Expression& indexed);
    Operand read_item(const Item& item);
    void write_item(const Item& item, const Operand& value);
    /// Reports a list or a map that cannot be changed. `written` is the code that gave it.
    bool may_change(const Operand& collection, const Expression& written);
    /// Puts the contents of one list or map in another of its type.
    void copy_contents(const Operand& to, const Operand& from, std::uint32_t offset);
    /// A list or a map that lasts until the emitter's `local_collections` is lowered. It is yet to be filled.
    Operand local_collection(const StaticType& type, const CollectionShape& shape, std::string name);

    /// A loop or a question whose body is being compiled.
    struct Walk {
        OpenLoop loop;
        Operand element;
    };
    struct CheckedSet {
        SetOperand operand;
        StaticType element;
    };
    /// `user` names what wants a set, for the message.
    std::optional<CheckedSet> evaluate_set(const Expression& set, std::string_view user);
    /// Begins the loop, and reports one that can have too many rounds.
    Walk begin_walk(const CheckedSet& set, std::uint32_t offset);
    /// Makes `each.name` a local. `element` is empty after an error.
    void name_element(const Expression& each, const Checked& element);

    /// Puts the function's code here, with these values for its params. One with `do` gives nothing.
    Checked inline_function(const model::Function& function, const std::vector<Checked>& arguments);

    /// Whether this is the word `self`, whose fields are the agent's own data.
    [[nodiscard]] static bool is_self(const Expression& expression);

    [[nodiscard]] static bool is_event(const Expression& expression);
    /// Whether the name stands for a value that was given under `with`.
    [[nodiscard]] bool is_argument(std::string_view name) const {
        return find_argument(name).value != nullptr;
    }

    /// The var that code changes by assigning to this argument of a subtree, or else why it cannot.
    struct Output {
        std::optional<std::uint32_t> variable;
        std::string problem{};
    };
    [[nodiscard]] Output output_of(std::string_view argument) const;

    [[nodiscard]] Calculator& calculator() { return calculator_; }
    [[nodiscard]] StateIndex state() const { return site_.state; }
    [[nodiscard]] Location locate(std::uint32_t offset) { return locator_.at(offset); }

    std::nullopt_t fail(std::uint32_t offset, std::string message);
    std::nullopt_t mismatch(const Expression& expression, std::string_view subject, std::string_view wanted,
                            const StaticType& found, std::string_view advice = {});

private:
    // expressions.cpp
    Checked evaluate_by_kind(const Expression& expression, Use use);
    Checked narrate(const Expression& expression, Use use);
    void show(std::string name, const Operand& value);
    Checked require(const Expression& expression, const Checked& value, const StaticType& type,
                    std::string_view subject);
    /// Makes a symbol that can only be some literals a value of the enum, if that has them all.
    Checked as_enum(const Operand& symbol, const StaticType& type);
    Operand number(const Expression& literal, Operand value);
    Checked name(const Expression& name);
    Checked builtin_name(const std::string& name);
    Checked unknown_name(const Expression& name);
    [[nodiscard]] bool may_be_bare_symbol(const Expression& name) const;
    Checked field(const Expression& field);
    Checked agent_field(const Operand& agent, const Expression& field);
    Checked event_field(const Expression& field);

    // arguments.cpp
    struct Argument {
        const Text* value = nullptr;
        const model::Variable* parameter = nullptr;
        StateIndex user = runtime::no_state;
        const SubtreeUse* subtree = nullptr;  ///< The one that its value is written in.
        bool is_of_subtree = false;
    };
    [[nodiscard]] Argument find_argument(std::string_view name) const {
        return find_argument(name, site_.subtree, *text_);
    }
    [[nodiscard]] Argument find_argument(std::string_view name, const SubtreeUse* subtree,
                                         const Text& reader) const;
    Checked argument(const Argument& given);
    Checked default_of(const model::Variable& parameter);
    /// Counts code that is put in at each use. False, and reported once, if there is too much.
    bool admit_argument(std::size_t bytes, const Location& where);

    // collections.cpp
    [[nodiscard]] static bool works_on_collection(std::string_view function);
    /// `size`, `contains`, `append`, `remove` or `clear`. The last three give nothing.
    Checked collection_call(const Expression& call, bool is_statement);
    Checked evaluate_collection(const Expression& expression, std::string_view user);
    Words access(runtime::Access::Operation operation, const Operand& collection,
                 std::span<const Word> arguments, std::uint32_t offset);

    // functions.cpp
    Checked call_function(const Expression& call, const model::Function& function, bool is_statement);
    [[nodiscard]] bool has_effects(const model::Function& function) const;

    // initializers.cpp
    /// Reports what a variable's `initial` cannot read or call.
    bool may_stand_in_initial(const Expression& expression);
    std::nullopt_t refuse_in_initial(const Expression& expression, std::string_view what);

    // onlooker.cpp
    Checked other_in_state(const Expression& call, const std::optional<std::string>& state);
    /// It does nothing, except in the form of an onlooker's condition that shows its parts.
    void show_round(const Expression& question, const Checked& value, bool opens);
    void show_to_onlooker(const Expression& part, const Operand& value);

    // questions.cpp
    [[nodiscard]] static bool is_question(std::string_view function);
    [[nodiscard]] bool asks_set(const Expression& call) const;
    Checked ask_set(const Expression& call);
    /// What one element gives to a question.
    struct Contribution {
        Checked value;
        Checked counts;
    };
    Contribution contribution(const Expression& call, const Operand& element);
    Contribution contribution_of_member(const Expression& call, const Operand& member);
    Checked reduce(const Expression& call, Walk& walk, const Contribution& given, bool stops_early);

    // sets.cpp
    [[nodiscard]] bool makes_set(const Expression& expression) const;
    [[nodiscard]] static bool senses(const Expression& call);
    Checked sense(const Expression& call);
    std::optional<CheckedSet> near_set(const Expression& call);
    std::optional<CheckedSet> agents_set(const Expression& call);
    std::optional<CheckedSet> range_set(const Expression& call);
    const model::Behavior* kind_named(const Expression& word);
    Operand size_of(const CheckedSet& set);
    Checked is_of_kind(const Expression& call);

    // calculations.cpp
    std::optional<std::vector<Word>> calculation_inputs(const Expression& call,
                                                        const DeclaredCalculation& function);
    Checked only_result(const Expression& call, const DeclaredCalculation& function);
    /// Empty if the field is of anything else.
    std::optional<Checked> named_result(const Expression& field);

    // resources.cpp
    /// `user` names what wants it, for the message.
    std::optional<Resource> find_resource(const Expression& named, std::string_view user);
    Checked free_places(const Expression& call);

    // squads.cpp
    std::nullopt_t refuse_among_members(const Expression& word);
    Checked squad_name(const std::string& name);

    // operators.cpp
    Checked truth_or_degree(const Expression& operand, expr::Operator op);
    Checked unary(const Expression& operation, Use use);
    Checked binary(const Expression& operation, Use use);
    Checked arithmetic(const Expression& operation, const Operand& a, const Operand& b, Use use);
    Checked moment_arithmetic(const Expression& operation, const Operand& a, const Operand& b);
    /// Where one of two values is an enum and the other a literal, makes that an enum too.
    void agree_on_enum(Checked& a, Checked& b);
    Checked with_literal(const Expression& operation, Operand result, std::int64_t exact);
    Checked logic(const Expression& operation);
    Checked choice(const Expression& call, Use use);
    [[nodiscard]] bool has_effects(const Expression& expression) const;

    // calls.cpp
    Checked call(const Expression& call, Use use);
    Checked call_host(const Expression& call, std::uint32_t function);
    Checked call_builtin(const Expression& call, std::span<const Builtin> forms, Use use);
    Checked in_state(const Expression& call);
    Checked is_ready(const Expression& call);
    Checked since(const Expression& call);
    Checked unknown_function(const Expression& call);
    Checked wrong_count(const Expression& call, std::string_view wanted);
    /// Reports, and still looks for errors in the arguments.
    Checked refuse_call(const Expression& call, std::string message);

    Unit& unit_;
    Site site_;
    StateIndex scope_;  // From which names of states and arguments are looked for.
    StepEmitter& emit_;
    Locals& locals_;
    Calculator calculator_;
    const Text* text_ = nullptr;
    TextLocator locator_{unit_.behavior.name};
    const model::Variable* given_for_ = nullptr;  // The param whose value under `with` this is.
    std::pair<const Expression*, Checked> assumed_;
    std::size_t shown_parts_ = 0;
    const Expression* outer_ = nullptr;  // What the one that is being narrated is a part of.
    Checked member_;                     // Whose data names mean, while the members are being asked.
};

std::string behavior_not_found(std::string_view name);
std::string count_of_arguments(std::size_t count);
/// The input or var that the behaviour is sensed by, or null.
const model::Variable* position_of(const model::Behavior& behavior);

/// The offset of the expression's first token.
std::uint32_t start_of(const Expression& expression);
/// The index of `x`, `y` or `z`, if the type has that part.
std::optional<std::uint32_t> part_index(const StaticType& type, std::string_view name);

/// Checks and emits statements, with the locals that are there. `expressions` works on the same.
void add_statements(const model::Statements& statements, ExpressionCompiler& expressions,
                    StepEmitter& emitter, Locals& locals, Unit& unit);

/// Checks and emits `raise`, `send`, `cancel`, `emit`, `spawn`, `despawn`, `reset` or `log`.
void compile_post(const expr::Post& post, std::uint32_t offset, ExpressionCompiler& expressions,
                  StepEmitter& emitter, Unit& unit);

}  // namespace formic::compiler
