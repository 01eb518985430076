#include "runtime/world/value_text.hpp"

#include <bit>
#include <iterator>

#include <fmt/format.h>

namespace formic::runtime {

void write_value(Buffer<char>& text, const Value& value, const Symbols& symbols,
                 const AgentDirectory& agents) {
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
    case Type::Symbol: return append("{}", symbols.text(value.as<Symbol>().value_or(Symbol())));
    case Type::Moment: {
        const Moment moment{bits[0], bits[1]};
        return moment == Moment{} ? append("never") : append("{}s", to_seconds(time_of(moment)));
    }
    case Type::List:
    case Type::Map: return append("a {}", name_of(value.type()));
    case Type::Agent: break;
    }
    const AgentTable* const table = agents.table_of({bits[0], bits[1]});
    if (table == nullptr) return append("none");
    append("{}#{}", table->program().name, bits[0]);
}

std::string value_text(const Value& value, const Symbols& symbols, const AgentDirectory& agents) {
    HeapAllocator heap;
    Buffer<char> text(heap);
    write_value(text, value, symbols, agents);
    return {text.begin(), text.end()};
}

}  // namespace formic::runtime
