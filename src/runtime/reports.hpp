#pragma once

#include <string_view>
#include <vector>

#include <formic/reports.hpp>

#include "runtime/buffer.hpp"

namespace formic::runtime {

inline constexpr std::string_view receiver_has_stopped = "the receiver has finished or faulted";

/// The lists that a world shows its host.
struct Reports {
    explicit Reports(Allocator& allocator)
        : trace(allocator),
          emitted(allocator),
          fields(allocator),
          logged(allocator),
          text(allocator),
          dropped(allocator) {}

    [[nodiscard]] bool empty() const {
        return trace.empty() && emitted.empty() && logged.empty() && dropped.empty() && faults.empty();
    }
    void clear();
    /// Puts the lists in their order, and points their views at `fields` and `text`, which have stopped
    /// moving.
    void finish();
    /// Of the faults, of which there must be some.
    [[nodiscard]] Error error() const;

    Buffer<TraceEntry> trace;
    Buffer<Emission> emitted;
    Buffer<NamedValue> fields;
    Buffer<LogLine> logged;
    Buffer<char> text;
    Buffer<DroppedMessage> dropped;
    std::vector<Fault> faults;
};

}  // namespace formic::runtime
