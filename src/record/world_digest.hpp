#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <formic/collections.hpp>
#include <formic/value.hpp>

namespace formic::runtime {

/// What a replay is compared by: digests of the whole world, and the values in its first rows.
struct WorldDigest {
    /// One thing that each agent has. It is all zeros in a free row.
    struct Trait {
        enum class Kind : std::uint8_t { Generation, Variable, States, Memory, Collection };
        Kind kind = Kind::Variable;
        std::string name;
        Type type = Type::Int;     ///< For a list or a map, of its items.
        std::uint64_t digest = 0;  ///< Of all rows. It is 0 for `Memory`, which only the world's hash covers.
        std::string values;  ///< For a list or a map, row by row its size as a word, its keys and its items.
        std::optional<Type> key{};
        void fields(auto& io) {
            io(kind, name, type, digest, values);
            if (kind == Kind::Collection) io(key);
        }

        /// What the rows of a list or a map hold, as far as `values` make sense.
        [[nodiscard]] std::vector<Items> contents() const;
    };
    struct Population {
        std::vector<Trait> traits;
        void fields(auto& io) { io(traits); }
    };

    std::uint64_t hash = 0;  ///< The world's, if all rows are detailed. Otherwise it is 0.
    std::uint32_t detailed_rows = 0;
    std::vector<Population> populations;
    void fields(auto& io) { io(hash, detailed_rows, populations); }

    /// Turns the values into their differences from earlier ones, which compress well; or turns them back.
    void against(const WorldDigest& earlier);
};

}  // namespace formic::runtime
