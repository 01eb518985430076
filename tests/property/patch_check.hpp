#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "property/editor.hpp"
#include "property/match.hpp"

namespace formic::property {

/// Notes what no code can change, the user values and the inputs that are lists or maps, so as to tell what a
/// patch has made of them.
class PatchCheck {
public:
    explicit PatchCheck(Match& before);

    /// Throws a Difference, or counts what it has seen.
    void verify(Match& after, Editor::Tally& seen) const;
    static Editor::Tally nothing_seen();

private:
    struct Notes {
        std::uint64_t user_value = 0;
        bool had_started = false;
        std::set<std::string> variables;
        std::map<std::string, Items> inputs;
    };

    std::map<Agent, Notes> agents_;
};

}  // namespace formic::property
