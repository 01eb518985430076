#include "formats/yaml/declaration_writer.hpp"

#include <algorithm>
#include <bit>

#include "base/number_text.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/neural/declaration.hpp"
#include "formats/reading.hpp"
#include "formats/yaml/curves.hpp"
#include "formats/yaml/declarations.hpp"

namespace formic::formats {
namespace {

using Layout = YamlEmitter::Layout;

std::string spell_float(std::uint32_t bits) {
    return spell_number(shortest_decimal(std::bit_cast<float>(bits)));
}

// `symbol` is its text, if it is one.
void write_value(const Value& value, const std::string& symbol, YamlEmitter& out) {
    const Value::Bits& bits = value.bits();
    switch (value.type()) {
    case Type::Float: out.text(spell_float(bits[0])); break;
    case Type::Int: out.text(std::to_string(std::bit_cast<std::int32_t>(bits[0]))); break;
    case Type::Bool: out.text(bits[0] != 0 ? "true" : "false"); break;
    case Type::Agent: out.text("none"); break;
    case Type::Symbol: out.quoted(symbol); break;
    case Type::Moment: {
        const Moment moment = value.as<Moment>().value_or(Moment{});
        out.text(moment == Moment{} ? "never" : spell_number(moment.seconds()));
        break;
    }
    case Type::Vec2:
    case Type::Vec3:
        out.begin_list(Layout::OneLine);
        for (std::uint32_t i = 0; i < words_in(value.type()); ++i) out.text(spell_float(bits[i]));
        out.end_list();
        break;
    case Type::List:
    case Type::Map: out.nothing(); break;
    }
}

void write_default(const model::Variable& variable, YamlEmitter& out) {
    const auto write = [&](const model::Literal& literal) {
        write_value(literal.value, literal.text.value, out);
    };
    if (variable.type.type == Type::List) {
        out.begin_list(Layout::OneLine);
        std::ranges::for_each(variable.default_items, write);
        out.end_list();
    } else if (variable.type.type == Type::Map) {
        out.begin_map(Layout::OneLine);
        for (std::size_t i = 0; i < variable.default_items.size(); ++i) {
            write(variable.default_keys[i]);
            write(variable.default_items[i]);
        }
        out.end_map();
    } else {
        write_value(variable.initial, variable.symbol, out);
    }
}

bool default_tells_type(const model::Variable& variable) {
    const Type type = variable.type.type;
    if (type != Type::Symbol) return holds_floats(type) || type == Type::Bool;
    const std::string& text = variable.symbol;
    return !variable.type.enum_name && text.find_first_of("+-.0123456789") != 0 &&
           !parse_bool(text).has_value() && !looks_like_type(text);
}

void write_variable(const model::Variable& variable, bool is_field, bool may_have_enums, YamlEmitter& out) {
    const Type type = variable.type.type;
    const bool is_zero = variable.initial.bits() == Value::Bits{} && variable.default_items.empty();
    const bool shows_zero =
        !is_field && !variable.initial_code && (type == Type::Float || type == Type::Bool);
    const bool has_default = !is_zero || shows_zero;
    const bool has_more = variable.min || variable.max || !variable.renamed_from.empty() ||
                          variable.initial_code || variable.when_full != WhenFull::Fault;
    // By itself, a word in quotes stands for the enum of that name, if there is one.
    const bool may_name_enum = may_have_enums && !has_more && !variable.symbol.empty();
    const bool has_type =
        !has_default || !(may_name_enum ? variable.short_form : default_tells_type(variable));
    const bool is_long = (has_type && has_default) || has_more;
    const auto key = [&](std::string_view name) {
        if (is_long) out.text(name);
    };
    out.text(variable.name.value);
    if (is_long) out.begin_map(Layout::OneLine);
    if (has_type) {
        key("type");
        out.text(spell(variable.type));
    }
    if (has_default) {
        key("default");
        write_default(variable, out);
    }
    if (variable.initial_code) out.key("initial").text(variable.initial_code->value);
    if (variable.when_full != WhenFull::Fault)
        out.key("when_full").text(when_full_names[static_cast<std::size_t>(variable.when_full)]);
    for (const auto& [name, bound] : {std::pair{"min", variable.min}, std::pair{"max", variable.max}}) {
        if (!bound) continue;
        key(name);
        out.text(spell_number(*bound));
    }
    write_texts("renamed_from", variable.renamed_from, Layout::OneLine, out);
    if (is_long) out.end_map();
}

void write_resource(const model::Variable& resource, YamlEmitter& out) {
    out.text(resource.name.value);
    if (resource.renamed_from.empty()) return write_value(resource.initial, "", out);
    out.begin_map(Layout::OneLine);
    write_value(resource.initial, "", out.key("capacity"));
    write_texts("renamed_from", resource.renamed_from, Layout::OneLine, out);
    out.end_map();
}

void write_enum(const model::Enum& declared, YamlEmitter& out) {
    out.key(declared.name.value).begin_list(Layout::OneLine);
    for (const Text& value : declared.values) {
        if (std::ranges::all_of(value.value, [](char c) { return c > ' ' && c <= '~'; })) {
            out.text(value.value);
        } else {
            out.quoted(value.value);  // It may have a wide comma.
        }
    }
    out.end_list();
}

void write_function(const model::Function& function, YamlEmitter& out) {
    if (function.curve) return write_curve(*function.curve, out.key(function.name.value));
    out.key(function.name.value).begin_map();
    if (!function.params.empty()) {
        out.key("params").begin_map(Layout::OneLine);
        for (const auto& [name, type] : function.params) out.key(name.value).text(spell(type));
        out.end_map();
    }
    if (function.result) out.key("returns").text(spell(*function.result));
    if (function.abstract) {
        out.key("abstract").text("true");
    } else if (function.value) {
        out.key("value").text(function.value->value);
    } else if (function.actions.empty()) {
        out.key("do").begin_list(Layout::OneLine);
        out.end_list();
    } else {
        write_texts("do", function.actions, Layout::Lines, out);
    }
    out.end_map();
}

void write_host_function(const model::HostFunction& function, YamlEmitter& out) {
    out.key(function.name.value).begin_map(Layout::OneLine);
    out.key(key_of(function.kind)).begin_list(Layout::OneLine);
    for (const model::TypeName& argument : function.arguments) out.text(spell(argument));
    out.end_list();
    if (function.result) out.key("returns").text(spell(*function.result));
    out.end_map();
}

void write_event(const model::Event& event, bool may_have_enums, YamlEmitter& out) {
    out.text(event.name.value);
    if (event.fields.empty() && event.renamed_from.empty()) return out.nothing();
    out.begin_map(Layout::OneLine);
    if (!event.renamed_from.empty()) {  // In this form no name can be taken for the type or value of a field.
        out.key("renamed_from").begin_list(Layout::OneLine);
        for (const Text& name : event.renamed_from) out.quoted(name.value);
        out.end_list();
    }
    for (const model::Variable& field : event.fields) write_variable(field, true, may_have_enums, out);
    out.end_map();
}

template <class Item, class Write>
void write_section(std::string_view key, const std::vector<Item>& items, Write write, YamlEmitter& out) {
    if (items.empty()) return;
    out.key(key).begin_map();
    for (const Item& item : items) write(item, out);
    out.end_map();
}

// Each item goes under its key, or nowhere if that is empty. The keys come in the order of their first items.
template <class Item, class KeyOf, class Write>
void write_sections(const std::vector<Item>& items, KeyOf key_of_item, Write write, YamlEmitter& out) {
    std::vector<std::string_view> written{""};
    for (const Item& first : items) {
        const std::string_view key = key_of_item(first);
        if (std::ranges::find(written, key) != written.end()) continue;
        written.push_back(key);
        out.key(key).begin_map();
        for (const Item& item : items) {
            if (key_of_item(item) == key) write(item, out);
        }
        out.end_map();
    }
}

}  // namespace

void write_texts(std::string_view key, const std::vector<Text>& texts, Layout layout, YamlEmitter& out) {
    if (texts.empty()) return;
    out.text(key);
    if (texts.size() > 1) out.begin_list(layout);
    for (const Text& text : texts) out.text(text.value);
    if (texts.size() > 1) out.end_list();
}

void write_variables(const std::vector<model::Variable>& variables, bool may_have_enums, YamlEmitter& out) {
    const auto section = [](const model::Variable& variable) {
        return variable.is_of_subtree ? std::string_view() : section_of(variable);
    };
    const auto write_one = [&](const model::Variable& variable, YamlEmitter& to) {
        if (variable.is_resource) return write_resource(variable, to);
        write_variable(variable, false, may_have_enums, to);
    };
    write_sections(variables, section, write_one, out);
}

void write_declarations(const model::Behavior& behavior, bool may_have_enums, YamlEmitter& out) {
    write_section("enums", behavior.enums, write_enum, out);
    write_variables(behavior.variables, may_have_enums, out);
    const auto section = [](const model::Function& function) { return section_of(function); };
    write_sections(behavior.functions, section, write_function, out);
    write_section("host", behavior.host, write_host_function, out);
    write_section("fuzzy", behavior.fuzzy, write_fuzzy_declaration, out);
    write_section("networks", behavior.networks, write_network_declaration, out);
    const auto write_one = [&](const model::Event& event, YamlEmitter& to) {
        write_event(event, may_have_enums, to);
    };
    write_section("events", behavior.events, write_one, out);
}

}  // namespace formic::formats
