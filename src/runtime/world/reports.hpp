#pragma once

#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/reports.hpp>

#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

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
        return trace.empty() && emitted.empty() && logged.empty() && dropped.empty() && faults.empty() &&
               programs.empty();
    }
    void clear();
    void copy(SnapshotStream& stream) { stream(trace, emitted, fields, logged, text, dropped); }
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

    std::vector<Program> programs;  ///< Those that a reload has replaced, into which views may still point.
    /// What a save had not reported. A snapshot may have views of it, so `clear` leaves it.
    std::shared_ptr<const void> loaded;
};

}  // namespace formic::runtime
