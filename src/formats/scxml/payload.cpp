#include "formats/scxml/payload.hpp"

#include <fmt/format.h>

#include "formats/scxml/actions.hpp"
#include "formats/scxml/expressions.hpp"

namespace formic::formats::scxml {

Payload::Payload(const XmlElement& holder, const Scope& scope) : scope_(scope) {
    if (const Text* const list = holder.find("namelist")) {
        for (const Text& name : words(*list)) add_location(name, name);
    }
    for (const XmlElement& child : holder.children) {
        if (child.name != "param") continue;
        if (const Text* const source = child.find("expr")) {
            fields_.emplace_back(*child.find("name"), JsExpression(*source, scope).value());
        } else {
            add_location(*child.find("name"), *child.find("location"));
        }
    }
    if (const XmlElement* const content = holder.child("content")) add_content(*content);
}

std::string Payload::attach_to(const std::string& event) const {
    Facts& facts = scope_.chart.facts;
    std::vector<std::string> list;
    for (const auto& [key, written] : fields_) {
        Slot& field = facts.sent_field(event, key);
        const Code value = facts.convert(written, field.range.sort);
        const std::string name = facts.field_name(key.value);
        if (!facts.flow(value, field)) {
            scope_.chart.diagnostics.error(
                key.where, fmt::format("'{}' of '{}' is {}, and cannot also be {}", name, event,
                                       describe(field.range.sort), describe(value.sort())));
        }
        if (value.sort() != Sort::Undefined) list.push_back(name + " = " + value.text);
    }
    return field_list(list);
}

std::optional<std::string> Payload::fit_to(const std::string& event, bool all) const {
    Facts& facts = scope_.chart.facts;
    std::vector<std::string> list;
    bool fits = true;
    for (const auto& [key, value] : fields_) {
        if (value.sort() == Sort::Undefined) continue;
        Slot* const field = facts.find_field(event, key.value);
        fits = fits && (field != nullptr ? field->range.sort == value.sort() : !all);
        if (field == nullptr) continue;
        Facts::suggest({.slot = field}, value.sort(), Evidence::Operand);
        list.push_back(facts.field_name(key.value) + " = " + value.text);
    }
    if (!fits) return std::nullopt;
    return field_list(list);
}

void Payload::add_location(const Text& key, const Text& location) {
    if (location.value.starts_with('_') || find_location(location, scope_) != nullptr) {
        fields_.emplace_back(key, JsExpression(location, scope_).value());
    } else {
        fails_ = true;
    }
}

void Payload::add_content(const XmlElement& content) {
    if (!fields_.empty()) {
        scope_.chart.diagnostics.error(content.where, "<content> cannot go with <param> or 'namelist'");
    }
    JsExpression expression(content, scope_);
    const JsTerm& term = expression.term();
    if (term.kind != JsTerm::Kind::Object) {
        fields_.emplace_back(Text{std::string(whole_data), content.where}, expression.value());
        return;
    }
    for (std::size_t i = 0; i + 1 < term.operands.size(); i += 2) {
        const JsTerm& key = term.operands[i];
        fields_.emplace_back(Text{key.text, expression.where(key)}, expression.value(term.operands[i + 1]));
    }
}

}  // namespace formic::formats::scxml
