#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/loaded_behavior.hpp"

namespace formic::property {

/// Changes generated behaviours at random, as a designer might.
class Editor {
public:
    explicit Editor(Dice& dice) : dice_(dice) {}

    /// Makes a few edits to the pair. Those that do not compile are taken back.
    std::vector<LoadedBehavior> edit(std::vector<LoadedBehavior> behaviors);

    /// How the names of the vars begin that it adds. Each has `initial: rank + 10`.
    static constexpr std::string_view added = "added_";

    /// What was done, a line for each edit.
    [[nodiscard]] const std::string& story() const { return story_; }

    /// How often each kind of edit was kept.
    using Tally = std::map<std::string_view, std::size_t>;
    static Tally no_edits();
    Tally tally;

private:
    Dice& dice_;
    std::string story_;
    std::size_t names_ = 0;
};

}  // namespace formic::property
