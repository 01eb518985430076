// libyaml's emitter, with text quoted wherever `parse_document` would read it as something else.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <yaml.h>

namespace formic::formats {

/// Writes one document. In a map, keys and values take turns.
class YamlEmitter {
public:
    enum class Layout : std::uint8_t { Lines, OneLine };

    YamlEmitter();
    YamlEmitter(const YamlEmitter&) = delete;
    YamlEmitter& operator=(const YamlEmitter&) = delete;
    ~YamlEmitter();

    /// The value is written next, as in `key("states").begin_map()`.
    YamlEmitter& key(std::string_view name) {
        text(name);
        return *this;
    }
    void text(std::string_view value);
    void quoted(std::string_view value);
    void nothing();

    void begin_map(Layout layout = Layout::Lines);
    void end_map();
    void begin_list(Layout layout = Layout::Lines);
    void end_list();

    std::string finish();

private:
    void scalar(std::string_view value, yaml_scalar_style_t style);
    /// Takes what the function that filled in `event_` returned.
    void emit(int initialized);

    yaml_emitter_t emitter_{};
    yaml_event_t event_{};
    std::string output_;
};

}  // namespace formic::formats
