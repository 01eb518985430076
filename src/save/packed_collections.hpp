// Lists and maps as saves store them and as they are hashed: the size in two bytes, then just so many keys,
// then just so many items.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/collection.hpp"
#include "runtime/agents/tick_context.hpp"

namespace formic::runtime {

/// Adds it to the end of `packed`, without the keys that are dead agents.
void pack(const Collection& collection, const TickContext& context, std::string& packed);

/// One list or map in bytes that it does not own.
struct PackedCollection {
    CollectionShape shape;
    std::uint32_t size = 0;
    std::string_view keys{};
    std::string_view items{};

    /// Takes it from the start of the bytes. Empty if they are too few, or if it exceeds its capacity.
    static std::optional<PackedCollection> take(std::string_view& bytes, const CollectionShape& shape);

    /// A list has none, and gives a zero.
    [[nodiscard]] Value key(std::uint32_t index) const;
    [[nodiscard]] Value item(std::uint32_t index) const;
    /// Into one of the same types that has the room.
    void copy_to(Collection to) const;
    friend bool operator==(const PackedCollection&, const PackedCollection&) = default;
};

}  // namespace formic::runtime
