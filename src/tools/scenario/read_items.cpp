// Lists and maps, as they are given and expected.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/reading.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

Node scalar_of(const Text& text) {
    return {.kind = Node::Kind::Scalar, .text = text};
}

class ItemReader {
public:
    ItemReader(Reader& reader, const ReflectedType& type, const Program& owner)
        : item(stored_type(type.parts.back(), owner)),
          reader_(reader),
          type_(type),
          key_(stored_type(type.parts.front(), owner)),
          earlier_errors_(reader.diagnostics.count()) {}

    /// What is written for each item. It adds a map's keys.
    std::vector<const Node*> read_whole(const Node& node, std::vector<Given>& keys) {
        const bool is_map = type_.base == Type::Map;
        if (node.kind != (is_map ? Node::Kind::Map : Node::Kind::List)) {
            formats::report_expected(node, fmt::format("a {}, in {}", type_.name, is_map ? "{...}" : "[...]"),
                                     reader_.diagnostics);
            return {};
        }
        std::vector<const Node*> items;
        for (const Node& written : node.items) items.push_back(&written);
        for (const formats::Entry& entry : node.entries) {
            keys.push_back(read_key(entry.key));
            items.push_back(&entry.value);
        }
        if (items.size() > type_.capacity) {
            reader_.diagnostics.error(
                node.text.where, fmt::format("these are {} items, and a {} holds at most {}", items.size(),
                                             type_.name, type_.capacity));
        }
        return items;
    }

    /// An index of a list, or a key of a map.
    Given read_key(const Text& text) {
        if (type_.base == Type::List) {
            const auto index =
                formats::read_whole_number(scalar_of(text), 0, type_.capacity - 1, reader_.diagnostics);
            return Value(static_cast<std::int32_t>(index.value_or(0)));
        }
        const std::optional<Given> key = read_constant(reader_, scalar_of(text), key_);
        const auto* const value = key ? std::get_if<Value>(&*key) : nullptr;
        if (value != nullptr && value->type() == Type::Agent) {
            reader_.diagnostics.error(text.where, "'none' cannot be a key");
        } else if (value != nullptr && !keys_.insert(value->bits()).second) {
            reader_.diagnostics.error(text.where, "an earlier key is the same");
        }
        return key.value_or(Given());
    }

    Given read_item(const Node& node) { return read_given(reader_, node, item).value_or(Given()); }

    [[nodiscard]] bool failed() const { return reader_.diagnostics.count() > earlier_errors_; }

    ValueType item;

private:
    Reader& reader_;
    const ReflectedType& type_;
    ValueType key_;
    std::size_t earlier_errors_;
    std::set<Value::Bits> keys_;
};

// Agents and scattered values are not known before the run.
std::optional<Items> plain_items(const GivenItems& given) {
    Items items;
    for (const auto& [from, to] : {std::pair{&given.keys, &items.keys}, {&given.values, &items.values}}) {
        for (const Given& part : *from) {
            if (!std::holds_alternative<Value>(part)) return std::nullopt;
            to->push_back(std::get<Value>(part));
        }
    }
    return items;
}

}  // namespace

std::optional<Setting> read_item_setting(Reader& reader, const Target& target,
                                         const ReflectedVariable& variable) {
    ItemReader items(reader, variable.type, owner_of(reader, target));
    if (target.part && target.part->value == "size") {
        reader.diagnostics.error(target.part->where,
                                 fmt::format("a size cannot be set; give '{}' all its items", variable.name));
        return std::nullopt;
    }
    if (target.part) {
        const GivenItem one{items.read_key(*target.part), items.read_item(target.value),
                            variable.type.base == Type::Map};
        return items.failed() ? std::nullopt : std::optional(Setting{target.name, one});
    }
    GivenItems whole;
    for (const Node* node : items.read_whole(target.value, whole.keys))
        whole.values.push_back(items.read_item(*node));
    if (items.failed()) return std::nullopt;
    if (const auto plain = plain_items(whole);
        plain && target.who && variable.kind == ReflectedVariable::Kind::Param)
        reader.names.check_param(*target.who, target.name, *plain);
    return Setting{target.name, std::move(whole)};
}

std::optional<GivenResult> read_list_result(Reader& reader, const Node& node, const ReflectedType& type,
                                            const Program& owner) {
    ItemReader items(reader, type, owner);
    GivenResult result{items.item.base, true};
    std::vector<Given> no_keys;
    for (const Node* written : items.read_whole(node, no_keys))
        result.values.push_back(read_constant(reader, *written, items.item).value_or(Given()));
    return items.failed() ? std::nullopt : std::optional(std::move(result));
}

bool read_wanted_items(Reader& reader, const Target& target, const ReflectedType& type,
                       Expectation& expectation) {
    ItemReader items(reader, type, owner_of(reader, target));
    WantedItems& wanted = expectation.items.emplace();
    if (!target.part) {
        for (const Node* node : items.read_whole(target.value, wanted.keys)) {
            wanted.values.push_back(node->kind == Node::Kind::Null ? std::nullopt
                                                                   : read_wanted(reader, *node, items.item));
        }
    } else if (target.part->value == "size") {
        wanted.part = WantedItems::Part::Size;
        expectation.wanted = read_range(reader, target.value, Type::Int);
    } else {
        const ReflectedEnum* enumeration = items.item.enumeration;
        wanted.part = WantedItems::Part::One;
        wanted.keys = {items.read_key(*target.part)};
        wanted.zero =
            enumeration != nullptr ? Symbol(enumeration->values.front()) : Value(items.item.base, {});
        expectation.wanted = read_wanted(reader, target.value, items.item).value_or(Wanted());
    }
    return !items.failed();
}

}  // namespace formic::scenario
