#include "property/dice.hpp"

#include <limits>

#include "base/maths.hpp"
#include "base/time.hpp"

namespace formic::property {

float Dice::number() {
    using Limits = std::numeric_limits<float>;
    if (chance(0.7)) return static_cast<float>(below(33)) / 4 - 4;
    if (chance(0.85)) return unit() * 8 - 4;
    return one_of({maths::stored_nan, Limits::infinity(), -Limits::infinity(), -0.0F, Limits::max(),
                   Limits::denorm_min(), 0x1p31F, -0x1p31F, 0.49999997F, 8388609.0F, -1e20F});
}

std::int32_t Dice::integer() {
    using Limits = std::numeric_limits<std::int32_t>;
    if (chance(0.9)) return static_cast<std::int32_t>(below(13)) - 6;
    return one_of({Limits::min(), Limits::max(), 16'777'217, -65'536, 46'341});
}

Value Dice::value(Type type) {
    switch (type) {
    case Type::Float: return number();
    case Type::Int: return integer();
    case Type::Bool: return chance(0.5);
    case Type::Vec2: return Vec2{number(), number()};
    case Type::Vec3: return Vec3{number(), number(), number()};
    case Type::Symbol: return Symbol(one_of({"", "red", "green", "blue"}));
    case Type::Moment:
        return chance(0.2) ? Moment{} : moment_at(to_flicks(static_cast<double>(below(40)) / 20));
    case Type::Agent:
    case Type::List:
    case Type::Map: break;
    }
    return Agent{};
}

}  // namespace formic::property
