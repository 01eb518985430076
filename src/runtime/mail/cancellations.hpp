#pragma once

#include <cstdint>

#include <formic/value.hpp>

#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Which of the messages on their way have been cancelled. It has an entry for an agent and a label only
/// while such a message is on its way.
class Cancellations {
public:
    struct Key {
        Agent agent;
        Symbol label;
        friend bool operator==(const Key&, const Key&) = default;
    };

    explicit Cancellations(Allocator& allocator) : allocator_(allocator), table_(allocator) {}

    /// Of the messages that have not been cancelled.
    struct Tally {
        std::uint32_t all = 0;
        std::uint32_t counted = 0;  ///< Against their sender's limit.
    };

    void add(Key key, bool counted);
    void remove(Key key, bool counted, bool cancelled);
    /// Cancels the messages whose serial numbers are below `next_serial`, and tells how many that were.
    Tally cancel(Key key, std::uint64_t next_serial);
    /// For a message that has been added.
    [[nodiscard]] bool is_cancelled(Key key, std::uint64_t serial) const {
        return serial < table_[find(key)].cancelled_below;
    }

    void clear() {
        table_.clear();
        used_ = 0;
    }
    void copy(SnapshotStream& stream) { stream(table_, used_); }

private:
    struct Entry {
        Key key;
        std::uint32_t messages = 0;  ///< 0 in a free place.
        std::uint64_t cancelled_below = 0;
        Tally standing{};
    };

    [[nodiscard]] std::size_t home(Key key) const;
    /// The place that has the key, or else where it would go.
    [[nodiscard]] std::size_t find(Key key) const;
    [[nodiscard]] std::size_t wrap(std::size_t place) const { return place & (table_.size() - 1); }
    void grow();

    Allocator& allocator_;
    Buffer<Entry> table_;  ///< Open addressing, which allocates nothing in a steady state.
    std::size_t used_ = 0;
};

}  // namespace formic::runtime
