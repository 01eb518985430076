// Says in words why a condition has its value.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/interpret/observer.hpp"

namespace formic::scenario {

struct Condition;
class Stage;

/// Listens to the form of a condition that shows its parts.
class Account final : public runtime::Observer {
public:
    Account(const Condition& condition, Stage& stage);

    void guard_part_shown(const runtime::Field& part, const void* values, runtime::Rows rows) override;
    /// Such as "count(g in agents(grunt), ...) is 2, for g = ann, bob".
    [[nodiscard]] std::string text() const;

private:
    /// The first few elements of a set, each with what was seen of it.
    struct Examples {
        std::vector<std::string> texts;
        std::size_t count = 0;
    };
    /// The whole condition, or one round of a question in it.
    struct Level {
        std::string element{};
        std::vector<std::string> parts{};
        bool has_only_bools = true;
        // Of the question that is being asked at this level.
        std::string element_name{};
        Examples deciding{};
        Examples others{};
    };

    void add_part(const std::string& name, const Value& value);
    void close_round(const std::string& question, bool met);

    const Condition& condition_;
    Stage& stage_;
    std::vector<Level> levels_;
};

}  // namespace formic::scenario
