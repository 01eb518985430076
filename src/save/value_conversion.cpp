#include "save/value_conversion.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/wording.hpp"

namespace formic::runtime {
namespace {

constexpr std::size_t most_named_symbols = 3;

double number_in(const Value& value) {
    const auto whole = value.as<std::int32_t>();
    return whole ? *whole : double{value.as<float>().value_or(0)};
}

std::vector<Symbol> sorted_symbols_of(const SharedEnumeration& enumeration) {
    std::vector<Symbol> symbols;
    if (!enumeration) return symbols;
    for (const std::string& value : enumeration->values) symbols.emplace_back(value);
    std::ranges::sort(symbols);
    return symbols;
}

std::string spell_symbol(Symbol symbol, std::span<const std::string> texts) {
    if (symbol == Symbol()) return "''";
    const auto text =
        std::ranges::find_if(texts, [&](const std::string& one) { return Symbol(one) == symbol; });
    return text != texts.end() ? fmt::format("'{}'", *text) : "a symbol with no text";
}

}  // namespace

bool converts(const VariableMemory& earlier, const Variable& now) {
    if (!earlier.shape || !now.collection) return converts(earlier.type(), now.type());
    const CollectionShape& shape = now.collection->shape;
    return earlier.shape->key == shape.key && converts(earlier.shape->item, shape.item);
}

bool is_exact(const Value& earlier, const Value& now) {
    return earlier.type() == now.type() ? earlier == now : number_in(earlier) == number_in(now);
}

ValueConverter::ValueConverter(const Variable& variable, bool checks_enums)
    : type_(variable.collection ? variable.collection->shape.item : variable.type()) {
    if (!checks_enums) return;
    items_ = sorted_symbols_of(variable.enumeration);
    if (variable.collection) keys_ = sorted_symbols_of(variable.collection->key_enumeration);
}

bool ValueConverter::keeps(const VariableMemory& earlier) const {
    return (earlier.shape ? earlier.shape->item : earlier.type()) == type_ && keys_.empty() && items_.empty();
}

bool ValueConverter::allows(const Allowed& allowed, const Value& value) {
    const Symbol symbol = value.as<Symbol>().value_or(Symbol());
    if (allowed.empty() || std::ranges::binary_search(allowed, symbol)) return true;
    has_fresh_loss_ = true;
    if (lacking_.size() <= most_named_symbols && std::ranges::find(lacking_, symbol) == lacking_.end())
        lacking_.push_back(symbol);
    return false;
}

std::optional<Value> ValueConverter::convert(const Value& value) {
    if (!allows(items_, value)) return std::nullopt;
    const Value converted = convert_number(value, type_);
    if (!is_exact(value, converted)) has_fresh_loss_ = has_rounded_ = true;
    return converted;
}

void ValueConverter::convert(const PackedCollection& from, const Collection& to) {
    if (from.shape.item == type_ && keys_.empty() && items_.empty() && from.size <= to.shape().capacity)
        return from.copy_to(to);
    Collection filled = to;
    filled.clear();
    std::uint32_t offered = 0;
    for (std::uint32_t index = 0; index < from.size; ++index) {
        const Value key = from.key(index);
        const std::optional<Value> item = allows(keys_, key) ? convert(from.item(index)) : std::nullopt;
        if (!item) continue;
        ++offered;
        if (filled.would_drop_more_than(*item)) continue;
        // One that would fault keeps the first.
        static_cast<void>(from.shape.key ? filled.put(key, *item) : filled.append(*item));
    }
    if (offered == filled.size()) return;
    has_fresh_loss_ = true;
    exceeded_capacity_ = to.shape().capacity;
}

void ValueConverter::lose(std::string why) {
    has_fresh_loss_ = true;
    other_loss_ = std::move(why);
}

void ValueConverter::count(std::size_t agents) {
    if (std::exchange(has_fresh_loss_, false)) losers_ += agents;
}

std::string ValueConverter::losses(std::span<const std::string> symbols) const {
    std::vector<std::string> all;
    if (has_rounded_) all.push_back(fmt::format("rounded to {}", type_ == Type::Int ? "an int" : "a float"));
    if (!lacking_.empty()) {
        std::vector<std::string> names;
        names.reserve(lacking_.size());
        for (const Symbol symbol : lacking_)
            names.push_back(names.size() < most_named_symbols ? spell_symbol(symbol, symbols) : "and more");
        all.push_back(fmt::format("its enum lacks {}", fmt::join(names, ", ")));
    }
    if (exceeded_capacity_) all.push_back("cut to " + counted(*exceeded_capacity_, "item"));
    if (!other_loss_.empty()) all.push_back(other_loss_);
    return fmt::format("{}", fmt::join(all, "; "));
}

}  // namespace formic::runtime
