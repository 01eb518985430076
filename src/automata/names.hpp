#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <formic/automata.hpp>

namespace formic::automata {

/// Numbers names in the order in which they first occur.
class Names {
public:
    Index number(const std::string& name) {
        const auto [place, is_new] = numbers_.try_emplace(name, size());
        if (is_new) names_.push_back(name);
        return place->second;
    }

    [[nodiscard]] Index find(const std::string& name) const {
        const auto place = numbers_.find(name);
        return place == numbers_.end() ? none : place->second;
    }

    const std::string& operator[](Index number) const { return names_[number]; }
    [[nodiscard]] Index size() const { return static_cast<Index>(names_.size()); }
    [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

private:
    std::vector<std::string> names_;
    std::unordered_map<std::string, Index> numbers_;
};

}  // namespace formic::automata
