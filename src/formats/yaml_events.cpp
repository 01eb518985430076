#include "formats/yaml_events.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "base/text.hpp"
#include "formats/yaml_traps.hpp"

namespace formic::formats {
namespace {

// The ten bits of the `\uXXXX` at the start of `text`, if it is a surrogate of the half that begins at
// `base`.
std::optional<std::uint32_t> surrogate(std::string_view text, std::uint32_t base) {
    if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
    const std::uint32_t code = number_from<std::uint32_t>(text.substr(2, 4), 16).value_or(0);
    if (code < base || code >= base + 0x400) return std::nullopt;
    return code - base;
}

// libyaml refuses two things that JSON allows: tabs around the document, and an emoji written as two escapes.
// Such a pair becomes YAML's one escape and a `\0`, which keeps all positions the same.
// Gives an empty string unless the text looks like JSON.
std::string respell_json(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blank);
    if (first == std::string_view::npos || text[first] != '{') return {};
    std::string respelt(text);
    std::replace(respelt.data(), &respelt[first], '\t', ' ');
    std::replace(&respelt[text.find_last_not_of(blank)], &respelt[text.size()], '\t', ' ');
    for (std::size_t i = text.find('\\'); i != std::string_view::npos; i = text.find('\\', i + 2)) {
        const auto high = surrogate(text.substr(i), 0xD800);
        const auto low = high ? surrogate(text.substr(i + 6), 0xDC00) : std::nullopt;
        if (high && low) respelt.replace(i, 12, fmt::format("\\U{:08X}\\0", 0x10000 + (*high << 10U) + *low));
    }
    return respelt;
}

// Takes out the NUL that `respell_json` put after each character of four bytes.
void remove_padding(std::string& value) {
    std::size_t kept = 0;
    for (const char c : value) {
        if (c != '\0' || kept < 4 || static_cast<unsigned char>(value[kept - 4]) < 0xF0) value[kept++] = c;
    }
    value.resize(kept);
}

std::string text_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Node::Style style_of(yaml_scalar_style_t style) {
    if (style == YAML_PLAIN_SCALAR_STYLE) return Node::Style::Plain;
    const bool block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    return block ? Node::Style::Block : Node::Style::Quoted;
}

Node::Style collection_style(bool flow) {
    return flow ? Node::Style::Flow : Node::Style::Block;
}

}  // namespace

EventStream::EventStream(std::shared_ptr<const SourceFile> file, Diagnostics& diagnostics)
    : file_(std::move(file)), diagnostics_(diagnostics), respelt_(respell_json(file_->text())) {
    if (yaml_parser_initialize(&parser_) == 0) return;
    const std::string& input = respelt_.empty() ? file_->text() : respelt_;
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(input.data()),
                                 input.size());
}

EventStream::~EventStream() {
    yaml_parser_delete(&parser_);
}

std::optional<YamlEvent> EventStream::next() {
    yaml_event_t raw;
    if (parser_.error != YAML_NO_ERROR || yaml_parser_parse(&parser_, &raw) == 0) {
        report_syntax_error();
        return std::nullopt;
    }
    YamlEvent event = convert(raw);
    yaml_event_delete(&raw);
    return event;
}

YamlEvent EventStream::convert(const yaml_event_t& raw) {
    const std::uint32_t start = offset_of(raw.start_mark);
    YamlEvent event{.type = raw.type, .text = {{}, {file_, start, offset_of(raw.end_mark) - start}}};
    const auto take_properties = [&](const auto& data) {
        event.anchor = text_of(data.anchor);
        event.tagged = data.tag != nullptr;
    };
    if (raw.type == YAML_ALIAS_EVENT) {
        event.anchor = text_of(raw.data.alias.anchor);
    } else if (raw.type == YAML_SCALAR_EVENT) {
        take_properties(raw.data.scalar);
        event.style = style_of(raw.data.scalar.style);
        event.text.value.assign(reinterpret_cast<const char*>(raw.data.scalar.value), raw.data.scalar.length);
        if (!respelt_.empty()) remove_padding(event.text.value);
    } else if (raw.type == YAML_SEQUENCE_START_EVENT) {
        take_properties(raw.data.sequence_start);
        event.style = collection_style(raw.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    } else if (raw.type == YAML_MAPPING_START_EVENT) {
        take_properties(raw.data.mapping_start);
        event.style = collection_style(raw.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    }
    return event;
}

void EventStream::report_syntax_error() {
    if (parser_.problem == nullptr) {
        diagnostics_.error({file_}, "there is not enough memory to read the file");
    } else if (parser_.error == YAML_READER_ERROR) {
        diagnostics_.error({file_, static_cast<std::uint32_t>(parser_.problem_offset)}, parser_.problem);
    } else {
        const bool has_context = parser_.context != nullptr;
        explain(
            {.problem = parser_.problem,
             .context = has_context ? parser_.context : "",
             .where = {file_, offset_of(parser_.problem_mark)},
             .context_start = {file_, offset_of(has_context ? parser_.context_mark : parser_.problem_mark)}},
            diagnostics_);
    }
}

std::uint32_t EventStream::offset_of(const yaml_mark_t& mark) {
    const std::string& text = file_->text();
    const auto inside_character = [&] { return !starts_character(text[byte_]); };
    for (; character_ < mark.index && byte_ < text.size(); ++character_) {
        ++byte_;
        while (inside_character()) ++byte_;
    }
    for (; character_ > mark.index; --character_) {
        --byte_;
        while (inside_character()) --byte_;
    }
    return byte_;
}

}  // namespace formic::formats
