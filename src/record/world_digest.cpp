#include "record/world_digest.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "base/types.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

std::vector<Items> WorldDigest::Trait::contents() const {
    std::vector<Items> rows;
    for (std::string_view rest = values; rest.size() >= sizeof(Word);) {
        Word size = 0;
        std::memcpy(&size, rest.data(), sizeof size);
        rest.remove_prefix(sizeof size);
        if (std::uint64_t{size} * (bytes_in(type) + (key ? bytes_in(*key) : 0)) > rest.size()) break;
        const auto take = [&](std::vector<Value>& into, Type part) {
            for (; into.size() < size; rest.remove_prefix(bytes_in(part)))
                into.push_back(value_at(rest.data(), part));
        };
        Items& items = rows.emplace_back();
        if (key) take(items.keys, *key);
        take(items.values, type);
    }
    return rows;
}

void WorldDigest::against(const WorldDigest& earlier) {
    for (std::size_t p = 0; p < std::min(populations.size(), earlier.populations.size()); ++p) {
        std::vector<Trait>& traits = populations[p].traits;
        const std::vector<Trait>& before = earlier.populations[p].traits;
        for (std::size_t t = 0; t < std::min(traits.size(), before.size()); ++t) {
            char* const values = traits[t].values.data();
            const std::size_t size = std::min(traits[t].values.size(), before[t].values.size());
            std::transform(values, values + size, before[t].values.data(), values, std::bit_xor<char>());
        }
    }
}

}  // namespace formic::runtime
