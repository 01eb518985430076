#pragma once

#include <exception>
#include <string>

namespace formic {

/// Such as "an exception: out of range". Call it while one is being handled.
inline std::string exception_text() {
    try {
        throw;
    } catch (const std::exception& exception) {
        return std::string("an exception: ") + exception.what();
    } catch (...) {
        return "an exception";
    }
}

}  // namespace formic
