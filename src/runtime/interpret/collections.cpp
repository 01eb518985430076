// The steps of `Evaluator` that read and change lists and maps.
#include <fmt/core.h>

#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {
namespace {

/// One `Access`, for one row after another.
class Accessor {
public:
    Accessor(Evaluator& evaluator, const LinkedAccess& linked, Rows rows)
        : evaluator_(evaluator),
          access_(*linked.source),
          result_(linked.result),
          types_(linked.arguments.types),
          arrays_(evaluator.pack(linked.arguments, rows)),
          rows_(rows) {}

    void run() {
        const bool has_owner = !(access_.source ? access_.source->owner : access_.place.owner).empty();
        for (next_ = 0; next_ < rows_.size(); ++next_) {
            const Agent owner =
                has_owner ? static_cast<const Agent*>(arrays_[types_.size() - 1])[next_] : Agent{};
            perform(evaluator_.collection_at(access_.place, row(), owner), owner);
        }
    }

private:
    void perform(Collection collection, Agent owner) {
        using enum Access::Operation;
        switch (access_.operation) {
        case Size: return give(static_cast<std::int32_t>(collection.size()));
        case Contains: return give(collection.find(argument(0)).has_value());
        case Read: {
            const auto index =
                collection.shape().key ? collection.find(argument(0)) : checked_index(collection);
            return give(index ? collection.item(*index) : Value(collection.shape().item, {}));
        }
        case Write: return write(collection);
        case Append: return check_room(collection.append(argument(0)));
        case RemoveAt:
        case Remove: {
            const auto index =
                access_.operation == Remove ? collection.find(argument(0)) : checked_index(collection);
            if (index) collection.remove_at(*index);
            return;
        }
        case Clear: return collection.clear();
        case Copy:
            if (access_.source)
                check_room(collection.assign(evaluator_.collection_at(*access_.source, row(), owner)));
            return;
        }
    }

    void write(Collection collection) {
        if (!collection.shape().key) {
            if (const auto index = checked_index(collection)) collection.set_item(*index, argument(1));
            return;
        }
        const Value key = argument(0);
        const auto agent = key.as<Agent>();
        if (!agent || evaluator_.environment().context.is_alive(*agent))
            check_room(collection.put(key, argument(1)));
    }

    std::optional<std::uint32_t> checked_index(const Collection& list) {
        const std::int32_t index = static_cast<const std::int32_t*>(arrays_[0])[next_];
        if (static_cast<std::uint32_t>(index) < list.size()) return index;
        evaluator_.fault_at(access_.site, row(), [&](const FaultSite& site) {
            return fmt::format("'{}' has no index {}, as its size is {}", site.subject, index, list.size());
        });
        return std::nullopt;
    }

    void check_room(bool had_room) {
        if (had_room) return;
        evaluator_.fault_at(access_.site, row(), [&](const FaultSite& site) {
            return fmt::format("'{}' is full, with {} item{}; give it a larger capacity, or 'when_full'",
                               site.subject, access_.place.shape.capacity,
                               access_.place.shape.capacity == 1 ? "" : "s");
        });
    }

    [[nodiscard]] Value argument(std::size_t index) const {
        const Type type = types_[index];
        return value_at(static_cast<const std::byte*>(arrays_[index]) + next_ * bytes_in(type), type);
    }

    void give(const Value& value) const {
        for (std::uint32_t word = 0; word < words_in(value.type()); ++word)
            evaluator_.column<Word>(result_ + word)[row()] = value.bits()[word];
    }

    [[nodiscard]] Row row() const { return rows_[next_]; }

    Evaluator& evaluator_;
    const Access& access_;
    Slot result_;
    std::span<const Type> types_;
    void* const* arrays_;
    Rows rows_;
    std::size_t next_ = 0;
};

}  // namespace

Collection Evaluator::collection_at(const CollectionPlace& place, Row row, Agent owner) const {
    const TickContext& context = environment_.context;
    if (place.kind == CollectionPlace::Kind::Local) return {place.shape, local_collection(place.index, row)};
    if (place.kind == CollectionPlace::Kind::Variable)
        return context.current(
            environment_.table.variables().collection(place.index, frame_.block_start + row));
    const auto* const rows =
        static_cast<const std::byte*>(environment_.remotes[place.index].column_of(owner, context.ticking));
    if (rows != nullptr)
        return context.current(
            Collection::reading(place.shape, rows + std::size_t{owner.row} * place.shape.width()));
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a remote place is a list or a map.
    return Collection::reading(place.shape,
                               environment_.program.remotes[place.index].collection->initial.data());
}

void Evaluator::perform(const LinkedAccess& access, Selection& selection) {
    Accessor(*this, access, list(selection)).run();
}

}  // namespace formic::runtime
