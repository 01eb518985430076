// How the importer gives up. It is caught before it leaves this folder.
#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace formic::onnx {

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw Refusal(fmt::format(message, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    if (!holds) refuse(message, std::forward<Arguments>(arguments)...);
}

}  // namespace formic::onnx
