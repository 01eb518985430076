// libyaml's events, with positions in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <yaml.h>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "formats/document.hpp"

namespace formic::formats {

struct YamlEvent {
    yaml_event_type_t type = YAML_NO_EVENT;
    Node::Style style = Node::Style::Plain;
    Text text;           ///< `where` includes any anchor, tag and block header.
    std::string anchor;  ///< The one that a node defines, or that an alias refers to.
    bool tagged = false;
};

class EventStream {
public:
    EventStream(std::shared_ptr<const SourceFile> file, Diagnostics& diagnostics);
    EventStream(const EventStream&) = delete;
    EventStream& operator=(const EventStream&) = delete;
    ~EventStream();

    /// Gives nothing after it has reported a syntax error.
    std::optional<YamlEvent> next();

private:
    YamlEvent convert(const yaml_event_t& raw);
    void report_syntax_error();
    std::uint32_t offset_of(const yaml_mark_t& mark);

    std::shared_ptr<const SourceFile> file_;
    Diagnostics& diagnostics_;
    std::string respelt_;  ///< What libyaml reads, if that is not the file's own text.
    yaml_parser_t parser_{};
    // libyaml's marks count characters. This is the latest one, and its byte.
    std::size_t character_ = 0;
    std::uint32_t byte_ = 0;
};

}  // namespace formic::formats
