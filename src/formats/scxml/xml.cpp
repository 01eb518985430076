#include "formats/scxml/xml.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "expr/lexer.hpp"

namespace formic::formats::scxml {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t deepest_element = 128;
constexpr std::size_t most_elements_and_attributes = 1'000'000;
constexpr auto known_entities =
    std::to_array<std::string_view>({"&lt;", "&gt;", "&amp;", "&apos;", "&quot;"});

// The `&name;` or `&#10;` that the text starts with, if any.
std::string_view reference_at(std::string_view text) {
    if (!text.starts_with('&')) return {};
    const std::size_t end = text.substr(1).starts_with('#')
                                ? text.find_first_not_of("0123456789abcdefABCDEFx", 2)
                                : 1 + expr::name_length(text.substr(1));
    return end > 1 && end < text.size() && text[end] == ';' ? text.substr(0, end + 1) : std::string_view();
}

// pugixml cuts the text off at `&#0;`, and keeps a reference that it does not know as it is.
bool is_readable(std::string_view reference) {
    if (reference[1] == '#') return reference.find_first_not_of("&#x0;") != std::string_view::npos;
    return std::find(known_entities.begin(), known_entities.end(), reference) != known_entities.end();
}

// Walks written text and what it stands for in step.
class Cursor {
public:
    explicit Cursor(const Text& text) : text_(text) {}

    Location advance_to(std::size_t index) {
        const Location& where = text_.where;
        const auto written = std::string_view(where.file->text()).substr(where.offset, where.length);
        while (read_ < index && written_ < written.size()) {
            const std::string_view rest = written.substr(written_);
            const std::size_t reference = reference_at(rest).size();
            written_ += std::max<std::size_t>(reference, rest.starts_with("\r\n") ? 2 : 1);
            ++read_;
            while (reference > 0 && read_ < index && !starts_character(text_.value[read_])) ++read_;
        }
        return {where.file, where.offset + static_cast<std::uint32_t>(written_)};
    }

private:
    const Text& text_;
    std::size_t read_ = 0;
    std::size_t written_ = 0;
};

// pugixml parses a copy in place, so each string that it gives starts where it was written. It checks little
// beyond the tags, and the rest is checked here.
class ElementBuilder {
public:
    ElementBuilder(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics)
        : file_(file), diagnostics_(diagnostics), buffer_(file->text() + '\n') {}

    std::optional<XmlElement> build() {
        pugi::xml_document document;
        const auto result = document.load_buffer_inplace(
            buffer_.data(), buffer_.size(), pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment,
            pugi::encoding_utf8);
        if (!result) {
            diagnostics_.error({file_, static_cast<std::uint32_t>(result.offset)},
                               fmt::format("this is not well-formed XML: {}", result.description()));
            return std::nullopt;
        }
        std::optional<XmlElement> root;
        for (const pugi::xml_node node : document.children()) {
            if (node.type() == pugi::node_doctype) {
                if (std::string_view(node.value()).find('[') == std::string_view::npos) continue;
                diagnostics_.error(at(node.value()), "declarations in a DOCTYPE are not supported");
            } else if (node.type() != pugi::node_element) {
                diagnostics_.error(first_word(node), "this text is outside the <scxml> element");
            } else if (root) {
                diagnostics_.error(at(node.name()), "an XML file has only one outermost element");
            } else {
                root = element(node, 1);
            }
        }
        if (!root && !diagnostics_.failed()) diagnostics_.error({file_}, "the file has no <scxml> element");
        if (diagnostics_.failed()) return std::nullopt;
        return root;
    }

private:
    [[nodiscard]] Location at(const char* parsed) const {
        return {file_, static_cast<std::uint32_t>(parsed - buffer_.data())};
    }

    [[nodiscard]] Location first_word(pugi::xml_node text) const {
        Location where = at(text.value());
        where.offset = static_cast<std::uint32_t>(file_->text().find_first_not_of(white_space, where.offset));
        return where;
    }

    bool count(const Location& where) {
        if (++counted_ <= most_elements_and_attributes) return true;
        diagnostics_.error(where, fmt::format("the file has more than {} elements and attributes",
                                              most_elements_and_attributes));
        return false;
    }

    Text escaped_text(const char* parsed, char terminator) {
        Location where = at(parsed);
        std::string_view written = std::string_view(file_->text()).substr(where.offset);
        written = written.substr(0, written.find(terminator));
        where.length = static_cast<std::uint32_t>(written.size());
        for (std::size_t i = 0; i < written.size(); ++i) {
            const std::string_view reference = reference_at(written.substr(i));
            if (reference.empty() || is_readable(reference)) continue;
            diagnostics_.error(at(parsed + i),
                               fmt::format("XML has no '{}'; write the character", reference));
        }
        return {parsed, where};
    }

    // Gives the prefixes that the element declares.
    std::vector<std::string_view> read_attributes(pugi::xml_node node, XmlElement& result) {
        std::vector<std::string_view> declared;
        std::vector<std::string_view> prefixed;
        std::set<std::string_view> seen;
        for (const pugi::xml_attribute attribute : node.attributes()) {
            const std::string_view name = attribute.name();
            const Location where = at(attribute.name());
            if (!count(where)) break;
            if (!seen.insert(name).second)
                diagnostics_.error(where, fmt::format("'{}' is given twice", name));
            if (name == "xmlns" || name.starts_with("xmlns:")) {
                declared.push_back(name == "xmlns" ? "" : name.substr(name.find(':') + 1));
                spaces_[declared.back()].emplace_back(attribute.value());
                result.spaces.emplace_back(attribute.value());
            } else if (name.find(':') == std::string_view::npos) {
                const char quote = file_->text()[at(attribute.value()).offset - 1];
                result.attributes.push_back(
                    {{attribute.name(), where}, escaped_text(attribute.value(), quote)});
            } else {
                prefixed.push_back(name);
            }
        }
        for (const std::string_view name : prefixed) {
            const std::size_t colon = name.find(':');
            const std::vector<std::string_view>& spaces = spaces_[name.substr(0, colon)];
            result.prefixed.push_back({{std::string(name.substr(colon + 1)), at(name.data())},
                                       std::string(spaces.empty() ? "" : spaces.back())});
        }
        return declared;
    }

    std::string_view space_of(std::string_view name, const Location& where) {
        const std::size_t colon = name.find(':');
        const std::string_view prefix = colon == std::string_view::npos ? "" : name.substr(0, colon);
        const std::vector<std::string_view>& spaces = spaces_[prefix];
        if (spaces.empty() && !prefix.empty()) {
            diagnostics_.error(where, fmt::format("no 'xmlns:{}' declares this prefix", prefix));
        }
        return spaces.empty() || spaces.back().empty() ? scxml_namespace : spaces.back();
    }

    XmlElement element(pugi::xml_node node, std::size_t depth) {
        XmlElement result{.where = at(node.name() - 1)};
        if (depth > deepest_element) {
            diagnostics_.error(result.where, fmt::format("elements nest more than {} deep", deepest_element));
            return result;
        }
        if (!count(result.where)) return result;
        const std::vector<std::string_view> declared = read_attributes(node, result);
        const std::string_view name = node.name();
        result.name = name.substr(name.find(':') + 1);
        result.space = space_of(name, result.where);
        for (const pugi::xml_node child : node.children()) {
            if (counted_ > most_elements_and_attributes) break;
            if (child.type() == pugi::node_element) {
                result.children.push_back(element(child, depth + 1));
                continue;
            }
            const Text text = child.type() == pugi::node_cdata ? Text{child.value(), at(child.value())}
                                                               : escaped_text(child.value(), '<');
            if (result.content.value.empty()) result.content.where = text.where;
            result.content.value += text.value;
        }
        for (const std::string_view prefix : declared) spaces_[prefix].pop_back();
        return result;
    }

    const std::shared_ptr<const SourceFile>& file_;
    Diagnostics& diagnostics_;
    std::string buffer_;
    std::map<std::string_view, std::vector<std::string_view>> spaces_;  ///< By prefix, the innermost last.
    std::size_t counted_ = 0;
};

}  // namespace

const Text* XmlElement::find(std::string_view attribute) const {
    for (const auto& [key, value] : attributes) {
        if (key.value == attribute && !trim(value.value).empty()) return &value;
    }
    return nullptr;
}

const XmlElement* XmlElement::child(std::string_view child_name) const {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [&](const XmlElement& e) { return e.name == child_name; });
    return found == children.end() ? nullptr : &*found;
}

std::optional<XmlElement> parse_xml(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    return ElementBuilder(file, diagnostics).build();
}

Location locate(const Text& text, std::size_t index) {
    return Cursor(text).advance_to(index);
}

std::vector<Text> words(const Text& list) {
    std::vector<Text> result;
    Cursor cursor(list);
    for (std::size_t start = list.value.find_first_not_of(white_space); start != std::string::npos;) {
        const std::size_t end = list.value.find_first_of(white_space, start);
        result.push_back({list.value.substr(start, end - start), cursor.advance_to(start)});
        start = list.value.find_first_not_of(white_space, end);
    }
    return result;
}

}  // namespace formic::formats::scxml
