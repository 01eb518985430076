// Lists and maps between the host's `Items` and the rows that hold them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <formic/collections.hpp>

#include "program/program_data.hpp"
#include "runtime/agents/tick_context.hpp"

namespace formic::runtime {

/// A list or a map in a row of its own.
class LooseCollection {
public:
    /// It is empty. The shape must outlive it.
    explicit LooseCollection(const CollectionShape& shape)
        : shape_(&shape), row_(shape.width() / sizeof(std::uint32_t)) {}

    [[nodiscard]] Collection collection() const { return Collection::reading(*shape_, row_.data()); }
    [[nodiscard]] std::span<const std::uint32_t> words() const { return row_; }

private:
    const CollectionShape* shape_;
    std::vector<std::uint32_t> row_;
};

Items items_of(const Collection& collection);

/// What a list or a map holds once the host has given it these items, or why the host may not.
Result<LooseCollection> accept_items(const Variable& variable, const Items& items,
                                     const TickContext& context);

/// For a call that is meant for a list or a map and names a plain value, or the other way round.
Error wrong_call(const Variable& variable, std::string_view right_call);

}  // namespace formic::runtime
