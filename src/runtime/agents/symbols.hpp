#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic::runtime {

/// The texts of the symbols that a world has met.
class Symbols {
public:
    /// Fails if another text has the same number.
    [[nodiscard]] Status check(std::string_view text) const {
        const auto known = texts_.find(Symbol(text).id);
        if (known == texts_.end() || known->second == text) return {};
        return Error(
            fmt::format("the symbols '{}' and '{}' have the same number; rename one", known->second, text));
    }

    void add(std::string_view text) { texts_.try_emplace(Symbol(text).id, text); }

    [[nodiscard]] std::string_view text(Symbol symbol) const {
        const auto known = texts_.find(symbol.id);
        return known == texts_.end() ? std::string_view() : known->second;
    }

    [[nodiscard]] std::vector<std::string> texts() const {
        std::vector<std::string> all;
        all.reserve(texts_.size());
        for (const auto& [id, text] : texts_) all.push_back(text);
        std::sort(all.begin(), all.end());
        return all;
    }

private:
    std::unordered_map<std::uint32_t, std::string> texts_{{0, ""}};
};

}  // namespace formic::runtime
