// What the names in a behaviour's code stand for.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/diagnostics.hpp"
#include "expr/syntax.hpp"
#include "model/behavior.hpp"

namespace formic::equivalence {

/// Something in code that a finite machine cannot follow.
struct Obstacle {
    std::uint32_t offset = 0;
    std::string what;  ///< Such as "the var 'hp'".
};

class CodeNames {
public:
    CodeNames(const model::Behavior& behavior, Diagnostics& diagnostics);

    /// Puts the values given under `with` in place of their names.
    /// `states` go from the root to the one that has the code.
    void expand(expr::Expression& expression, const Text& text, std::span<const model::State* const> states,
                const std::set<std::string>& locals = {}) const;

    /// The first thing that it reads besides inputs, params and globals.
    [[nodiscard]] std::optional<Obstacle> beyond_inputs(const expr::Expression& expression) const;
    /// Whether it is a call of the built-in `in`.
    [[nodiscard]] bool asks_state(const expr::Expression& expression) const;

private:
    [[nodiscard]] const model::Variable* variable(const expr::Expression& name) const;
    [[nodiscard]] std::string objection_to(const expr::Expression& part) const;
    [[nodiscard]] expr::Expression value_of(const model::Argument& given,
                                            std::span<const model::State* const> states) const;

    std::map<std::string, const model::Variable*> variables_;
    std::map<std::string, std::string_view> functions_;  ///< With what each is.
    Diagnostics& diagnostics_;
};

/// "this behaviour cannot be flattened: " and the reason.
void refuse(Diagnostics& diagnostics, const Location& where, std::string_view reason);

}  // namespace formic::equivalence
