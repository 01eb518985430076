#include "runtime/world/value_text.hpp"

#include <bit>
#include <iterator>

#include <fmt/format.h>

#include "runtime/world/simulation.hpp"

namespace formic::runtime {

void write_value(Buffer<char>& text, const Value& value, Simulation& simulation) {
    const auto append = [&](std::string_view format, const auto&... arguments) {
        fmt::vformat_to(std::back_inserter(text), format, fmt::make_format_args(arguments...));
    };
    const Value::Bits& bits = value.bits();
    const auto part = [&](std::size_t index) { return std::bit_cast<float>(bits[index]); };
    switch (value.type()) {
    case Type::Float: return append("{}", part(0));
    case Type::Int: return append("{}", static_cast<std::int32_t>(bits[0]));
    case Type::Bool: return append("{}", bits[0] != 0);
    case Type::Vec2: return append("({}, {})", part(0), part(1));
    case Type::Vec3: return append("({}, {}, {})", part(0), part(1), part(2));
    case Type::Symbol: return append("{}", simulation.symbols().text(value.as<Symbol>().value_or(Symbol())));
    case Type::Agent: break;
    }
    const Crowd* const crowd = simulation.crowd_of({bits[0], bits[1]});
    crowd != nullptr ? append("{}#{}", crowd->program().name, bits[0]) : append("none");
}

}  // namespace formic::runtime
