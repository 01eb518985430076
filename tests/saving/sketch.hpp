#pragma once

#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace formic::testing {

/// A random behaviour that tells its host all that it does, and that can be edited at random. Each state and
/// step has a number that no edit changes. The host gets `entered`, `exited` and `tree_ended` with that of a
/// state, and `stepped` and the task `work` with those of a state and a step.
///
/// With ids, some sequences start with `opened` and have `closed` as their `finally`, both with their number.
/// Without, each task has `cleaned_up` as its `finally`. Claims are on the `pool` of the agent `keeper`.
class Sketch {
public:
    static constexpr std::size_t pool = 2;

    /// With `has_ids`, every node has its number for an id.
    Sketch(std::uint32_t seed, bool has_ids);

    void edit();
    [[nodiscard]] std::string yaml() const;
    /// Whether the step has ever been below a node that drives it again and again.
    [[nodiscard]] bool may_repeat(int step) const { return repeated_.contains(step); }
    /// Whether the step is now below a claim.
    [[nodiscard]] bool is_claimed(int step) const { return claimed_.contains(step); }
    [[nodiscard]] bool has_state(int state) const;
    [[nodiscard]] std::vector<std::string> variables() const;

private:
    struct TreeStep {
        int number = 0;
        std::string kind;
        int setting = 1;
        std::vector<TreeStep> children{};
    };
    struct Place {
        int number = 0;
        bool parallel = false;
        std::vector<TreeStep> tree{};  ///< None or one. With one, the children are its machines.
        std::vector<Place> children{};
    };
    struct Datum {
        int number = 0;
        bool is_param = false;
        std::string type;
        int initial = 0;
    };

    int roll(std::size_t sides) { return static_cast<int>(random_() % sides); }
    TreeStep new_step(int depth);
    Place new_place(int depth);
    void edit_tree(TreeStep& root);
    void edit_places();
    void edit_data();
    void note_repeated(const TreeStep& step, bool is_below_one);
    void note_claimed(const TreeStep& step, bool is_below_one);
    [[nodiscard]] std::string write(const TreeStep& step, int state) const;
    [[nodiscard]] std::string write(const Place& place) const;

    std::mt19937 random_;
    bool has_ids_;
    int next_number_ = 0;
    Place root_;
    std::vector<Datum> data_;
    std::set<int> repeated_;
    std::set<int> claimed_;
};

}  // namespace formic::testing
