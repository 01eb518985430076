// Random behaviours, against what they do in a real world.
#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

/// Writes a behaviour. With a `slip`, that one of its choices comes out otherwise.
class Author {
public:
    explicit Author(std::uint32_t seed, int slip = -1) : shape_(seed), seed_(seed), slip_(slip) {}

    std::string behavior() { return declarations + "stack_limit: 3\nstates: " + children("s", 0) + "\n"; }
    [[nodiscard]] int choices() const { return choices_; }

private:
    // Each choice has dice of its own, so a slip leaves the others alone.
    std::string one_of(const std::vector<std::string>& options) {
        const int number = choices_++;
        return options[(std::mt19937(seed_ * 1000 + number)() + (number == slip_ ? 1 : 0)) % options.size()];
    }

    std::string condition() { return one_of({"x < 5", "armed", "x >= 5", "in(s0) or armed", "not x < 5"}); }

    std::string statement() {
        return one_of({"log 1", "log 2", "n += 1", "n = m", "m = x", "emit a", "raise c", "m += 1",
                       "'if armed { log 3 } else { n *= 2 }'", "'if n > 2 { n = 0 }'"});
    }

    std::string transition(const std::vector<std::string>& siblings) {
        const std::string when = ", when: " + condition();
        std::string text = "{" + one_of({"on: a", "on: b", "on: c", "on: a", "on: b" + when, when.substr(2),
                                         when.substr(2), "immediate: true, once: true" + when});
        const std::string target = one_of(siblings);
        const std::string far = one_of({"s0", "s1"});
        text += ", do: " + statement();
        text += one_of({"", ", to: " + target, ", to: " + target, ", to: " + target + ", force: true",
                        ", to: " + far, ", back: true", ", push: " + siblings.back()});
        return text + "}";
    }

    std::string children(const std::string& prefix, int depth) {
        std::vector<std::string> names(2 + shape_() % 2);
        for (std::size_t i = 0; i < names.size(); ++i) names[i] = prefix + std::to_string(i);
        std::string text = "{";
        for (const std::string& name : names) text += name + ": {" + body(name, names, depth) + "}, ";
        return text + "}";
    }

    std::string body(const std::string& name, const std::vector<std::string>& siblings, int depth) {
        const std::uint32_t kind = shape_() % 8;
        if (kind == 0 && name != siblings.front()) return "final: true";
        std::string text = one_of({"enter", "exit", "update", "suspend", "resume"}) + ": ";
        text += statement() + ", transitions: [";
        if (kind == 1 && name == siblings.back()) text += "{on: b, pop: true}, ";
        for (int i = 0; i < 2; ++i) text += transition(siblings) + ", ";
        if (depth > 0 || kind < 4) return text + "]";
        text += "{on: done, to: s0}], " + one_of({"", "history: shallow, ", "history: deep, "});
        if (kind < 7) return text + "states: " + children(name + "_", 1);
        text += "parallel: true, states: {left: {states: " + children(name + "l", 1);
        return text + "}, right: {states: " + children(name + "r", 1) + "}}";
    }

    std::mt19937 shape_;
    std::uint32_t seed_;
    int slip_;
    int choices_ = 0;
};

std::uint32_t seeds() {
    const char* const given = std::getenv("FORMIC_SEEDS");
    return given != nullptr ? std::stoul(given) : 30;
}

using RandomBehaviors = Workshop;
constexpr equivalence::FlatBudget small{.search = {.states = 150}};

TEST_F(RandomBehaviors, RunAsTheirMinimalFormsDo) {
    std::uint32_t written = 0;
    for (std::uint32_t seed = 0; seed < seeds(); ++seed) {
        overwrite(old_path, Author(seed).behavior());
        const Result<equivalence::Rewritten> minimal =
            equivalence::rewrite_minimal(old_path, new_path, small);
        if (!minimal) {
            ASSERT_THAT(minimal.error().message(),
                        ::testing::AnyOf(HasSubstr("can fault"), HasSubstr("budget")));
            continue;
        }
        ++written;
        overwrite(new_path, minimal->yaml);
        ASSERT_NO_FATAL_FAILURE(expect_to_run_alike(8));
    }
    EXPECT_GT(written, seeds() / 2);
}

TEST_F(RandomBehaviors, ASlipIsProvenHarmlessOrShown) {
    std::array<std::uint32_t, 3> verdicts{};
    for (std::uint32_t seed = 0; seed < 2 * seeds(); ++seed) {
        Author author(seed);
        overwrite(old_path, author.behavior());
        overwrite(new_path,
                  Author(seed, static_cast<int>(std::mt19937(seed)() % author.choices())).behavior());
        const auto comparison = equivalence::compare(old_path, new_path, folder / "difference.yaml", small);
        if (!comparison) {
            ASSERT_THAT(comparison.error().message(), HasSubstr("budget"));
            continue;
        }
        ++verdicts[static_cast<std::size_t>(comparison->verdict)];
        if (comparison->verdict == Verdict::Equivalent) {
            ASSERT_NO_FATAL_FAILURE(expect_to_run_alike(8));
        } else if (comparison->scenario.find("expect") != std::string::npos) {
            ASSERT_EQ(formic("test", comparison->scenario), 1) << printed();
            ASSERT_THAT(printed(), HasSubstr("expected"));
        }
    }
    EXPECT_GT(verdicts[0], seeds() / 3);
    EXPECT_GT(verdicts[1], seeds() / 3);
    EXPECT_LT(verdicts[2], seeds() / 5);
}

}  // namespace
}  // namespace formic::testing
