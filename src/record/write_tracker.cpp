#include "record/write_tracker.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/world/items.hpp"

namespace formic::runtime {
namespace {

struct TrackedColumn {
    const Variable& variable;
    const char* live;
    char* copy;
    std::size_t width;

    [[nodiscard]] bool differs(std::size_t row, std::size_t rows) const {
        return std::memcmp(live + row * width, copy + row * width, rows * width) != 0;
    }
    // With a constant width, it takes no call.
    [[nodiscard]] bool differs(std::size_t row) const {
        if (width == 4) return std::memcmp(live + row * 4, copy + row * 4, 4) != 0;
        if (width == 8) return std::memcmp(live + row * 8, copy + row * 8, 8) != 0;
        return differs(row, 1);
    }
    void catch_up(std::size_t row, std::size_t rows) const {
        std::copy_n(live + row * width, rows * width, copy + row * width);
    }
};

/// Gathers the rows that differ, which must come in ascending order.
class WriteFinder {
public:
    WriteFinder(const AgentTable& table, const TrackedColumn& column, const TickContext& context)
        : column_(column), context_(context), write_{table.index()}, items_{table.index()} {}

    void look_at(std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t row = first; row < end; ++row) {
            const std::uint32_t start = row;
            while (row < end && column_.differs(row)) ++row;
            if (row > start) add(start, row);
        }
    }
    void add_to(std::vector<Act>& acts) {
        if (!write_.runs.empty()) {
            write_.variable = column_.variable.name;
            write_.type = column_.variable.type();
            acts.emplace_back(std::move(write_));
        }
        if (!items_.rows.empty()) {
            items_.variable = column_.variable.name;
            acts.emplace_back(std::move(items_));
        }
    }

private:
    void add(std::uint32_t first, std::uint32_t end) {
        if (const auto& stored = column_.variable.collection) {
            for (std::uint32_t row = first; row < end; ++row) add_items(stored->shape, row);
        } else {
            add_values(first, end);
        }
        column_.catch_up(first, end - first);
    }
    void add_values(std::uint32_t first, std::uint32_t end) {
        if (write_.runs.empty() || first != end_) write_.runs.push_back({first - end_});
        write_.runs.back().rows += end - first;
        end_ = end;
        write_.values.append(column_.live + first * column_.width, (end - first) * column_.width);
    }
    // A look at a map can take dead keys out of it, and that is no write.
    void add_items(const CollectionShape& shape, std::uint32_t row) {
        const Collection live =
            context_.current(Collection::reading(shape, column_.live + row * column_.width));
        const Collection copy(shape, column_.copy + row * column_.width);
        context_.forget_dead_keys(copy);
        if (!live.has_contents_of(copy)) items_.rows.push_back({row, {items_of(live)}});
    }

    const TrackedColumn& column_;
    const TickContext& context_;
    act::Write write_;
    act::WriteItems items_;
    std::uint32_t end_ = 0;
};

}  // namespace

template <class Visit>
void WriteTracker::for_each_column(const AgentTable& table, const Visit& visit) {
    const Storage& storage = table.storage();
    const std::vector<Variable>& variables = table.program().variables;
    columns_.resize(variables.size());
    for (Slot slot = 0; slot < variables.size(); ++slot) {
        if (!variables[slot].is_column()) continue;
        columns_[slot].resize(std::size_t{storage.rows()} * storage.width(slot));
        visit(TrackedColumn{variables[slot], storage.values<char>(slot), columns_[slot].data(),
                            storage.width(slot)});
    }
}

void WriteTracker::catch_up(const AgentTable& table, RowRange rows) {
    list_occupied_pieces(table.storage(), rows, pieces_);
    for_each_column(table, [&](const TrackedColumn& column) {
        for (const RowRange piece : pieces_) column.catch_up(piece.first, piece.size());
    });
}

void WriteTracker::catch_up(const AgentTable& table, std::span<const Agent> agents) {
    for_each_column(table, [&](const TrackedColumn& column) {
        for (const Agent agent : agents) column.catch_up(agent.row, 1);
    });
}

void WriteTracker::find_writes(const AgentTable& table, RowRange rows, std::vector<Act>& acts) {
    list_occupied_pieces(table.storage(), rows, pieces_);
    for_each_column(table, [&](const TrackedColumn& column) {
        WriteFinder finder(table, column, context_);
        for (const RowRange piece : pieces_) {
            if (!column.differs(piece.first, piece.size())) continue;
            for (std::uint32_t first = piece.first; first < piece.end; first += mask_bits) {
                const std::uint32_t end = std::min(piece.end, first + mask_bits);
                if (column.differs(first, end - first)) finder.look_at(first, end);
            }
        }
        finder.add_to(acts);
    });
}

void WriteTracker::find_writes(const AgentTable& table, std::span<const Agent> agents,
                               std::vector<Act>& acts) {
    std::vector<std::uint32_t> rows;
    rows.reserve(agents.size());
    for (const Agent agent : agents) rows.push_back(agent.row);
    std::sort(rows.begin(), rows.end());
    for_each_column(table, [&](const TrackedColumn& column) {
        WriteFinder finder(table, column, context_);
        for (const std::uint32_t row : rows) finder.look_at(row, row + 1);
        finder.add_to(acts);
    });
}

}  // namespace formic::runtime
