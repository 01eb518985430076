#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/expressions.hpp"

namespace formic::compiler {

/// How to tell that an option is the present one: a state is active, or a cell has the option's number
/// from 1.
struct Incumbent {
    StateIndex state = runtime::no_state;
    std::optional<std::uint32_t> cell{};
    bool stays = false;  ///< If it wins again, the choice is one past the last option.
};

/// Compiles one value that stands alone, from one or more expressions.
class ValueCompiler {
public:
    ValueCompiler(Site site, Unit& unit) : unit_(unit), expressions_(unit, site, emitter_, locals_) {}

    /// `subject` names what wants the value, for the message.
    Checked evaluate(const Text& text, Type type, std::string_view subject) {
        return expressions_.evaluate_text(text, {type}, subject);
    }
    /// `random` and `best`, of transitions and of trees. Each gives the index of its choice, or -1 for none.
    /// The cell `excluded` has a bit for each option that is not to be chosen.
    runtime::Computed choose_by_chance(const std::vector<Text>& weights,
                                       std::optional<std::uint32_t> excluded = {});
    runtime::Computed choose_by_score(const std::vector<Text>& texts, const std::optional<Text>& inertia,
                                      const std::vector<Incumbent>& incumbents,
                                      std::optional<std::uint32_t> excluded = {});
    runtime::Computed finish(const Operand& value) {
        return emitter_.finish(value.words[0], unit_.nodes, unit_.program);
    }

private:
    template <class Integer>
    Operand index(Integer value) {
        return calculator_.constant(static_cast<std::int32_t>(value));
    }
    Operand number(const Text& text, std::string_view subject);
    /// `test`, unless the option is excluded.
    Operand unless_excluded(const Operand& test, std::optional<std::uint32_t> excluded, std::size_t option);
    Checked is_present(const Incumbent& incumbent, std::size_t option);

    Unit& unit_;
    StepEmitter emitter_;
    Locals locals_;
    ExpressionCompiler expressions_;
    Calculator& calculator_ = expressions_.calculator();
};

inline runtime::Computed compile_value(const Text& text, Type type, std::string_view subject, Site site,
                                       Unit& unit) {
    ValueCompiler compiler(site, unit);
    const Checked value = compiler.evaluate(text, type, subject);
    return value ? compiler.finish(*value) : runtime::Computed();
}

}  // namespace formic::compiler
