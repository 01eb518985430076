#pragma once

#include <vector>

#include <formic/task.hpp>

#include "base/collection.hpp"
#include "base/exception_text.hpp"
#include "base/platform/float_mode.hpp"
#include "base/types.hpp"

namespace formic::runtime {

/// The part of a batch from one of its agents on. `arguments` is room for its list of arrays.
inline detail::Batch rest_of(const detail::HostFunction& function, detail::Batch batch, std::size_t first,
                             std::vector<const void*>& arguments) {
    batch.agents = batch.agents.subspan(first);
    if (batch.tasks != nullptr) batch.tasks += first;
    if (function.result && batch.tasks == nullptr) {
        const std::size_t width =
            batch.result_shape != nullptr ? batch.result_shape->width() : bytes_in(*function.result);
        batch.results = static_cast<std::byte*>(batch.results) + first * width;
    }
    if (batch.arguments == nullptr) return batch;
    arguments.clear();
    for (const void* const* array = batch.arguments; const Type type : function.arguments)
        arguments.push_back(static_cast<const std::byte*>(*array++) + first * bytes_in(type));
    batch.arguments = arguments.data();
    return batch;
}

/// The only way in which a host function is called. It runs in the game's floating-point mode. If it throws,
/// the agents of that call are added to `batch.failures`. A function that takes one agent at a time is then
/// called for the rest.
inline void call_game(const detail::HostFunction& function, const detail::Batch& batch) {
    const platform::GameFloats floats;
    std::vector<const void*> arguments;
    for (detail::Batch rest = batch;;) {
        try {
            return function.call(function.closure.get(), rest);
        } catch (...) {
            const std::size_t first = batch.agents.size() - rest.agents.size();
            const std::size_t end = rest.turns > 0 ? first + rest.turns : batch.agents.size();
            const Diagnostic why{"the host function threw " + exception_text()};
            for (std::size_t i = rest.turns > 0 ? end - 1 : first; i < end; ++i) batch.fail(i, why);
            if (end == batch.agents.size()) return;
            rest = rest_of(function, batch, end, arguments);
        }
    }
}

}  // namespace formic::runtime
