#include "formats/yaml/declaration_writer.hpp"

#include <algorithm>
#include <bit>

#include "base/number_text.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/neural/declaration.hpp"
#include "formats/reading.hpp"
#include "formats/yaml/declarations.hpp"

namespace formic::formats {
namespace {

using Layout = YamlEmitter::Layout;

std::string spell_float(std::uint32_t bits) {
    return spell_number(shortest_decimal(std::bit_cast<float>(bits)));
}

void write_default(const model::Variable& variable, YamlEmitter& out) {
    const Value::Bits& bits = variable.initial.bits();
    switch (variable.type.type) {
    case Type::Float: out.text(spell_float(bits[0])); break;
    case Type::Int: out.text(std::to_string(std::bit_cast<std::int32_t>(bits[0]))); break;
    case Type::Bool: out.text(bits[0] != 0 ? "true" : "false"); break;
    case Type::Agent: out.text("none"); break;
    case Type::Symbol: out.quoted(variable.symbol); break;
    case Type::Vec2:
    case Type::Vec3:
        out.begin_list(Layout::OneLine);
        for (std::uint32_t i = 0; i < words_in(variable.type.type); ++i) out.text(spell_float(bits[i]));
        out.end_list();
        break;
    }
}

bool default_tells_type(const model::Variable& variable) {
    if (variable.type.type != Type::Symbol) return variable.type.type != Type::Int;
    const std::string& text = variable.symbol;
    return text.find_first_of("+-.0123456789") != 0 && !parse_bool(text).has_value() &&
           !looks_like_type(text);
}

void write_variable(const model::Variable& variable, bool is_field, YamlEmitter& out) {
    const Type type = variable.type.type;
    const bool is_zero = variable.initial.bits() == Value::Bits{};
    const bool has_default = !is_zero || (!is_field && (type == Type::Float || type == Type::Bool));
    const bool has_type = !has_default || !default_tells_type(variable);
    const bool is_long =
        (has_type && has_default) || variable.min || variable.max || !variable.renamed_from.empty();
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
    for (const auto& [name, bound] : {std::pair{"min", variable.min}, std::pair{"max", variable.max}}) {
        if (!bound) continue;
        key(name);
        out.text(spell_number(*bound));
    }
    write_texts("renamed_from", variable.renamed_from, Layout::OneLine, out);
    if (is_long) out.end_map();
}

void write_function(const model::HostFunction& function, YamlEmitter& out) {
    out.key(function.name.value).begin_map(Layout::OneLine);
    out.key(key_of(function.kind)).begin_list(Layout::OneLine);
    for (const model::TypeName& argument : function.arguments) out.text(spell(argument));
    out.end_list();
    if (function.result) out.key("returns").text(spell(*function.result));
    out.end_map();
}

void write_event(const model::Event& event, YamlEmitter& out) {
    out.text(event.name.value);
    if (event.fields.empty() && event.renamed_from.empty()) return out.nothing();
    out.begin_map(Layout::OneLine);
    if (!event.renamed_from.empty()) {  // In this form no name can be taken for the type or value of a field.
        out.key("renamed_from").begin_list(Layout::OneLine);
        for (const Text& name : event.renamed_from) out.quoted(name.value);
        out.end_list();
    }
    for (const model::Variable& field : event.fields) write_variable(field, true, out);
    out.end_map();
}

template <class Item>
void write_section(std::string_view key, const std::vector<Item>& items,
                   void (*write)(const Item&, YamlEmitter&), YamlEmitter& out) {
    if (items.empty()) return;
    out.key(key).begin_map();
    for (const Item& item : items) write(item, out);
    out.end_map();
}

}  // namespace

void write_texts(std::string_view key, const std::vector<Text>& texts, Layout layout, YamlEmitter& out) {
    if (texts.empty()) return;
    out.text(key);
    if (texts.size() > 1) out.begin_list(layout);
    for (const Text& text : texts) out.text(text.value);
    if (texts.size() > 1) out.end_list();
}

void write_variables(const std::vector<model::Variable>& variables, YamlEmitter& out) {
    std::vector<Role> written;
    for (const model::Variable& first : variables) {
        if (std::find(written.begin(), written.end(), first.role) != written.end()) continue;
        written.push_back(first.role);
        out.key(section_of(first.role)).begin_map();
        for (const model::Variable& variable : variables) {
            if (variable.role == first.role) write_variable(variable, false, out);
        }
        out.end_map();
    }
}

void write_declarations(const model::Behavior& behavior, YamlEmitter& out) {
    write_variables(behavior.variables, out);
    write_section("host", behavior.host, write_function, out);
    write_section("fuzzy", behavior.fuzzy, write_fuzzy_declaration, out);
    write_section("networks", behavior.networks, write_network_declaration, out);
    write_section("events", behavior.events, write_event, out);
}

}  // namespace formic::formats
