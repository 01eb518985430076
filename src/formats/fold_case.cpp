#include "formats/fold_case.hpp"

#include <cstdlib>
#include <memory>

#include <utf8proc.h>

namespace formic::formats {

std::string fold_case(const std::string& text) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), &std::free);
    return folded ? reinterpret_cast<const char*>(folded.get()) : text;
}

}  // namespace formic::formats
