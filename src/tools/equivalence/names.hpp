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

    /// Puts the values given under `with` in place of their names. It refuses a call of a function whose code
    /// depends on where the call stands.
    /// `states` go from the root to the one that has the code.
    void expand(expr::Expression& expression, const Text& text, std::span<const model::State* const> states,
                const std::set<std::string>& locals = {}) const;

    /// The first thing that it reads besides inputs, params and globals.
    [[nodiscard]] std::optional<Obstacle> beyond_inputs(const expr::Expression& expression) const;
    /// Whether it is a call of the built-in `in`.
    [[nodiscard]] bool asks_state(const expr::Expression& expression) const;
    /// Whether it is a call of the built-in `ready`.
    [[nodiscard]] bool asks_cooldown(const expr::Expression& expression) const;

private:
    /// One of the behaviour's own.
    struct Function {
        const model::Function* declared;
        expr::Block body;               ///< A value stands in it as an `Invoke`.
        std::set<std::string> names{};  ///< All that it reads, also by way of other functions.
        std::string tie{};              ///< What makes it depend on its call, such as "has a 'raise'".
        std::string objection{};        ///< What it reads beyond inputs.
        bool has_agents = false;
        bool is_studied = false;
    };

    void study(Function& function);
    [[nodiscard]] const Function* function(const expr::Expression& call) const;
    void check_call(const expr::Expression& call, const Text& text,
                    std::span<const model::State* const> states) const;
    [[nodiscard]] bool is_agent(const expr::Expression& part, const model::Function* inside) const;
    [[nodiscard]] std::optional<Obstacle> beyond_inputs(const expr::Expression& expression,
                                                        const model::Function* inside) const;
    [[nodiscard]] const model::Variable* variable(const expr::Expression& name) const;
    [[nodiscard]] std::string objection_to(const expr::Expression& part, const model::Function* inside) const;
    [[nodiscard]] expr::Expression value_of(const model::Argument& given,
                                            std::span<const model::State* const> states) const;

    std::map<std::string, const model::Variable*> variables_;
    std::map<std::string, std::string_view> functions_;  ///< With what each is.
    std::map<std::string, Function> own_functions_;
    Diagnostics& diagnostics_;
};

/// "this behaviour cannot be flattened: " and the reason.
void refuse(Diagnostics& diagnostics, const Location& where, std::string_view reason);

}  // namespace formic::equivalence
