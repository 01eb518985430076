#include "formats/yaml_emitter.hpp"

#include "base/unicode.hpp"
#include "formats/document.hpp"
#include "formats/yaml_traps.hpp"

namespace formic::formats {
namespace {

int append(void* output, unsigned char* bytes, std::size_t count) {
    static_cast<std::string*>(output)->append(reinterpret_cast<const char*>(bytes), count);
    return 1;
}

// libyaml adds quotes where YAML's syntax needs them, but single ones, which would double those of symbols.
yaml_scalar_style_t style_for(std::string_view text) {
    const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
    const bool has_other_break = has("\r") || has("\xC2\x85") || has("\xE2\x80\xA8") || has("\xE2\x80\xA9");
    if (has("\n") && !has_other_break) return YAML_LITERAL_SCALAR_STYLE;
    Unclosed unclosed;
    unclosed.scan(text);
    const bool needs_quotes = has_other_break || is_null(text) || text == "<<" || unclosed.any() ||
                              text.starts_with('\'') || text.starts_with('!') || has(": ") || has(" #") ||
                              find_false_space(text);
    return needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

}  // namespace

YamlEmitter::YamlEmitter() {
    if (yaml_emitter_initialize(&emitter_) == 0) return;
    yaml_emitter_set_output(&emitter_, append, &output_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
}

YamlEmitter::~YamlEmitter() {
    yaml_emitter_delete(&emitter_);
}

void YamlEmitter::text(std::string_view value) {
    scalar(value, style_for(value));
}

void YamlEmitter::quoted(std::string_view value) {
    scalar(value, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

void YamlEmitter::nothing() {
    scalar("", YAML_PLAIN_SCALAR_STYLE);
}

void YamlEmitter::begin_map(Layout layout) {
    const auto style = layout == Layout::Lines ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE;
    emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, style));
}

void YamlEmitter::end_map() {
    emit(yaml_mapping_end_event_initialize(&event_));
}

void YamlEmitter::begin_list(Layout layout) {
    const auto style = layout == Layout::Lines ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE;
    emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, style));
}

void YamlEmitter::end_list() {
    emit(yaml_sequence_end_event_initialize(&event_));
}

std::string YamlEmitter::finish() {
    emit(yaml_document_end_event_initialize(&event_, 1));
    emit(yaml_stream_end_event_initialize(&event_));
    return std::move(output_);
}

void YamlEmitter::scalar(std::string_view value, yaml_scalar_style_t style) {
    std::string valid;  // A path need not be UTF-8, and libyaml takes nothing else.
    for (const char32_t character : decode_utf8(value)) append_utf8(valid, character);
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, reinterpret_cast<yaml_char_t*>(valid.data()),
                                      static_cast<int>(valid.size()), 1, 1, style));
}

void YamlEmitter::emit(int initialized) {
    if (initialized != 0 && emitter_.error == YAML_NO_ERROR) yaml_emitter_emit(&emitter_, &event_);
}

}  // namespace formic::formats
