#include "compiler/operand.hpp"

#include <fmt/core.h>

namespace formic::compiler {

StaticType StaticType::of(const model::TypeName& name) {
    return {name.type, name.behavior ? name.behavior->value : std::string_view()};
}

bool StaticType::accepts(const StaticType& other) const {
    if (base == Type::Float) return other.is_number();
    return base == other.base && (behavior.empty() || other.behavior.empty() || behavior == other.behavior);
}

std::string StaticType::describe() const {
    if (!behavior.empty()) return fmt::format("an agent<{}>", behavior);
    return fmt::format("{} {}", base == Type::Int || base == Type::Agent ? "an" : "a", name_of(base));
}

std::optional<StaticType> common_type(const StaticType& a, const StaticType& b) {
    if (a.accepts(b)) return b.behavior.empty() ? a : b;
    if (b.accepts(a)) return b;
    return a.base == b.base ? std::optional(StaticType{a.base}) : std::nullopt;
}

}  // namespace formic::compiler
