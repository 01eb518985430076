#include "formats/text_forms.hpp"

#include <cstdlib>
#include <memory>

#include <utf8proc.h>

namespace formic::formats {
namespace {

std::string normalized(const std::string& text, utf8proc_uint8_t* (*form)(const utf8proc_uint8_t*)) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        form(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), &std::free);
    return result ? reinterpret_cast<const char*>(result.get()) : text;
}

}  // namespace

std::string compose_accents(const std::string& text) {
    return normalized(text, utf8proc_NFC);
}

std::string fold_case(const std::string& text) {
    return normalized(text, utf8proc_NFKC_Casefold);
}

std::string likeness_of(const std::string& name) {
    std::string likeness;
    for (const char c : fold_case(name)) {
        const bool is_gap = c == ' ' || c == '_' || c == '\t';
        if (!is_gap || !likeness.ends_with(' ')) likeness += is_gap ? ' ' : c;
    }
    if (likeness.ends_with('.')) likeness.pop_back();
    return likeness;
}

}  // namespace formic::formats
