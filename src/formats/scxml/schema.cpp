#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {
namespace {

constexpr std::string_view qt_namespace = "http://www.qt.io/2015/02/scxml-ext";
constexpr std::string_view actions = "raise send cancel if assign log";

// Lists have spaces between their entries.
struct ElementRule {
    std::string_view element;
    std::string_view attributes{};
    std::string_view children{};
    std::string_view required{};  ///< Attributes; `a|b` asks for either.
    std::string_view rivals{};    ///< Attributes, as `a|b`, that exclude each other.
    std::string_view single{};    ///< A child that comes at most once.
};

// The standard has no <initial>, <transition> or <onentry> in <scxml>, but processors accept them.
constexpr auto rules = std::to_array<ElementRule>({
    {"scxml", "initial name version datamodel binding profile",
     "state parallel final datamodel initial transition onentry", "", "", "initial"},
    {"state", "id initial", "state parallel final history datamodel initial transition onentry onexit", "",
     "", "initial"},
    {"parallel", "id initial", "state parallel history datamodel transition onentry onexit"},
    {"final", "id", "onentry onexit donedata", "", "", "donedata"},
    {"history", "id type", "transition", "", "", "transition"},
    {"initial", "id", "transition", "", "", "transition"},
    {"transition", "event cond target type", actions},
    {"onentry", "", actions},
    {"onexit", "", actions},
    {"datamodel", "", "data"},
    {"data", "id expr src", "", "id"},
    {"donedata", "", "param content", "", "", "content"},
    {"param", "name expr location", "", "name expr|location", "expr|location"},
    {"content", "expr"},
    {"raise", "event", "", "event"},
    {"send", "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist",
     "param content", "event|eventexpr",
     "event|eventexpr target|targetexpr type|typeexpr id|idlocation delay|delayexpr", "content"},
    {"cancel", "sendid sendidexpr", "", "sendid|sendidexpr", "sendid|sendidexpr"},
    {"if", "cond", "raise send cancel if assign log elseif else", "cond", "", "else"},
    {"elseif", "cond", "", "cond"},
    {"else"},
    {"assign", "location expr", "", "location"},
    {"log", "label expr"},
});

std::vector<std::string_view> split(std::string_view list, char separator = ' ') {
    std::vector<std::string_view> entries;
    while (!list.empty()) {
        entries.push_back(list.substr(0, list.find(separator)));
        list.remove_prefix(std::min(entries.back().size() + 1, list.size()));
    }
    return entries;
}

const ElementRule* find_rule(std::string_view element) {
    const auto* const found = std::ranges::find(rules, element, &ElementRule::element);
    return found == rules.end() ? nullptr : found;
}

bool holds_notes(const XmlElement& element) {
    return is_state(element) || is_among(element.name, " scxml initial datamodel ");
}

bool is_include(const XmlElement& element) {
    return element.name == "include" && element.space.ends_with("/XInclude");
}

// SCXML's own, a slip for it, or one for a tool that rewrites charts.
bool is_like_scxml(std::string space) {
    std::ranges::transform(space, space.begin(), small_letter);
    return contains(space, "w3.org") && contains(space, "scxml");
}

bool holds_part_of_chart(const XmlElement& element) {
    return std::ranges::any_of(element.children, [](const XmlElement& child) {
        return is_include(child) || (is_like_scxml(child.space) && find_rule(child.name) != nullptr) ||
               holds_part_of_chart(child);
    });
}

// Whether the chart means the same without this child of another namespace.
bool is_note(const XmlElement& child, const XmlElement& parent) {
    if (child.space == qt_namespace) return true;
    if (!holds_notes(parent) || is_include(child) || is_like_scxml(child.space)) return false;
    return !holds_part_of_chart(child);
}

// Editors add attributes for layout, and some of those are called `id`, `name` or `type`.
void check_prefixed(const XmlElement& element, const ElementRule& rule, Diagnostics& diagnostics) {
    const std::vector<std::string_view> known = split(rule.attributes);
    for (const auto& [name, space] : element.prefixed) {
        const bool stands_in = std::ranges::count(known, name.value) > 0 &&
                               element.find(name.value) == nullptr &&
                               !is_among(name.value, " id name type version label ");
        if (!stands_in && !is_like_scxml(space)) continue;
        diagnostics.error(
            name.where, fmt::format("'{}' has a prefix, and the attributes of SCXML have none", name.value));
    }
}

void check_attributes(const XmlElement& element, const ElementRule& rule, Diagnostics& diagnostics) {
    const std::vector<std::string_view> known = split(rule.attributes);
    for (const auto& [name, value] : element.attributes) {
        if (std::ranges::count(known, name.value) > 0) continue;
        diagnostics.error(name.where, fmt::format("<{}> has no attribute '{}'{}", element.name, name.value,
                                                  did_you_mean(name.value, known)));
    }
    const auto given = [&](std::string_view name) { return element.find(name) != nullptr; };
    for (const std::string_view entry : split(rule.required)) {
        const auto names = split(entry, '|');
        if (std::any_of(names.begin(), names.end(), given)) continue;
        diagnostics.error(element.where,
                          fmt::format("<{}> needs '{}'{}", element.name, names[0],
                                      names.size() > 1 ? fmt::format(" or '{}'", names[1]) : ""));
    }
    for (const std::string_view entry : split(rule.rivals)) {
        const auto names = split(entry, '|');
        if (!std::all_of(names.begin(), names.end(), given)) continue;
        diagnostics.error(element.where, fmt::format("<{}> cannot have both '{}' and '{}'", element.name,
                                                     names[0], names[1]));
    }
}

std::string objection_to_child(const XmlElement& parent, const XmlElement& child, const ElementRule& rule) {
    if (is_include(child)) return "XInclude is not supported; expand it first, as with xmllint --xinclude";
    if (child.space != scxml_namespace) {
        if (is_like_scxml(child.space)) {
            return fmt::format("the namespace of SCXML is {}, not {}", scxml_namespace, child.space);
        }
        return fmt::format("the custom {} <{}> of {} is not supported",
                           rule.children.starts_with(actions) ? "action" : "element", child.name,
                           child.space);
    }
    if (child.name == "invoke") return "<invoke> is not supported; make the other chart an agent of its own";
    if (child.name == "script" || child.name == "foreach") {
        return fmt::format("<{}> is not supported: it needs ECMAScript", child.name);
    }
    const std::vector<std::string_view> known = split(rule.children);
    if (std::ranges::count(known, child.name) > 0) return {};
    return fmt::format("<{}> cannot hold <{}>{}", parent.name, child.name, did_you_mean(child.name, known));
}

void check(XmlElement& element, Diagnostics& diagnostics) {
    const ElementRule& rule = *find_rule(element.name);
    check_attributes(element, rule, diagnostics);
    check_prefixed(element, rule, diagnostics);
    const bool runs = rule.children.starts_with(actions);
    const bool holds_value = element.name == "data" || element.name == "content" || element.name == "assign";
    std::erase_if(element.children, [&](const XmlElement& child) {
        return child.space != scxml_namespace && is_note(child, element);
    });
    if (holds_value && !element.children.empty()) {
        return diagnostics.error(element.children[0].where, "XML as a value is not supported");
    }
    const std::string& text = element.content.value;
    if (runs && std::any_of(text.begin(), text.end(), [](char c) { return c >= 'A' && c <= 'z'; })) {
        diagnostics.error(words(element.content)[0].where,
                          fmt::format("<{}> holds elements such as <assign>, not text", element.name));
    } else if (!runs && !holds_value && !holds_notes(element) && !trim(text).empty()) {
        diagnostics.error(words(element.content)[0].where,
                          fmt::format("<{}> cannot hold text", element.name));
    }
    std::size_t singles = 0;
    for (XmlElement& child : element.children) {
        if (std::string objection = objection_to_child(element, child, rule); !objection.empty()) {
            diagnostics.error(child.where, std::move(objection));
            continue;
        }
        if (child.name == rule.single && ++singles > 1) {
            diagnostics.error(child.where,
                              fmt::format("<{}> can hold only one <{}>", element.name, child.name));
        }
        check(child, diagnostics);
    }
}

}  // namespace

void check_schema(XmlElement& root, Diagnostics& diagnostics) {
    if (root.name != "scxml") {
        diagnostics.error(root.where, fmt::format("expected <scxml>, found <{}>", root.name));
    } else if (root.space != scxml_namespace) {
        diagnostics.error(root.where,
                          fmt::format("the namespace of SCXML is {}, not {}", scxml_namespace, root.space));
    } else {
        check(root, diagnostics);
    }
}

bool is_from_qt(const XmlElement& root) {
    const Text* const model = root.find("datamodel");
    return std::ranges::count(root.spaces, qt_namespace) > 0 ||
           (model != nullptr && model->value.starts_with("cplusplus"));
}

bool is_state(const XmlElement& element) {
    const std::string& name = element.name;
    return name == "state" || name == "parallel" || name == "final" || name == "history";
}

}  // namespace formic::formats::scxml
