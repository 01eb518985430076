#pragma once

#include <string_view>

#include "compiler/expressions.hpp"

namespace formic::compiler {

/// Compiles one value that stands alone, from one or more expressions.
class ValueCompiler {
public:
    ValueCompiler(Site site, Unit& unit) : unit_(unit), expressions_(unit, site, emitter_, locals_) {}

    /// `subject` names what wants the value, for the message.
    Checked evaluate(const Text& text, Type type, std::string_view subject) {
        return expressions_.evaluate_text(text, {type}, subject);
    }
    runtime::Code task(const Text& call) {
        expressions_.start_task(call);
        return emitter_.finish(unit_.nodes, unit_.program);
    }
    Calculator& calculator() { return expressions_.calculator(); }
    runtime::Computed finish(const Operand& value) {
        return emitter_.finish(value.words[0], unit_.nodes, unit_.program);
    }

private:
    Unit& unit_;
    StepEmitter emitter_;
    Locals locals_;
    ExpressionCompiler expressions_;
};

inline runtime::Computed compile_value(const Text& text, Type type, std::string_view subject, Site site,
                                       Unit& unit) {
    ValueCompiler compiler(site, unit);
    const Checked value = compiler.evaluate(text, type, subject);
    return value ? compiler.finish(*value) : runtime::Computed();
}

}  // namespace formic::compiler
