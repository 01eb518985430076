// A handful of agents follow plans, more run in lists, and a crowd in sweeps. All must get the same bits.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

constexpr std::size_t handful = 12;
constexpr std::array floats{"a", "b", "c", "x", "y"};

/// Random state machines whose code compares and moves numbers, mostly in the simplest ways.
class Machine {
public:
    explicit Machine(std::uint32_t seed) : random_(seed) {}

    std::string write(std::size_t parents) {
        std::string text =
            "inputs: {x: 0, y: 0, n: int}\nparams: {k: 2}\nvars: {a: 0, b: 1, c: -2}\nstates:\n";
        for (std::size_t parent = 0; parent < parents; ++parent) {
            text += "  p" + std::to_string(parent) + ":\n" + body("    ", "p", parents, 1) + "    states:\n";
            for (int leaf = 0; leaf < 3; ++leaf)
                text += "      s" + std::to_string(leaf) + ":\n" + body("        ", "s", 3, 2);
        }
        return text;
    }
    float number() {
        constexpr float endless = std::numeric_limits<float>::infinity();
        const std::array usual{0.0F, -0.0F, 1.0F, -1.0F, 2.0F, 0.3F, -2.5F, 7.0F};
        const std::array rare{endless, -endless, std::nanf(""), -std::nanf(""), 1e-44F, 3e38F};
        return random_() % 24 == 0 ? rare[random_() % rare.size()] : usual[random_() % usual.size()];
    }
    std::int32_t whole() { return std::array{0, 1, -1, 3, INT32_MAX, INT32_MIN}[random_() % 6]; }

private:
    std::string among(std::initializer_list<const char*> texts) {
        return texts.begin()[random_() % texts.size()];
    }

    /// Each capital stands for a random part, and each `V` for the same var.
    std::string fill(const std::string& form) {
        const std::string var = among({"a", "b", "c"});
        std::string text;
        for (const char letter : form) {
            switch (letter) {
            case 'V': text += var; break;
            case 'F': text += floats[random_() % floats.size()]; break;
            case 'K': text += among({"0", "1", "2", "0.3", "k", "(-1)", "(-0.0)", "(-2.5)"}); break;
            case 'I': text += among({"0", "1", "-1", "2147483647"}); break;
            case 'C': text += among({"<", "<=", ">", ">=", "==", "!="}); break;
            default: text += letter;
            }
        }
        return text;
    }
    std::string statement() {
        return fill(among({"V += K * dt", "V -= F * dt", "V += F * F", "V -= F * F", "V += (F - V) * dt",
                           "V = min(V + K * dt, K)", "V = max(V - F * K, K)", "V = min(V + F * dt, K)",
                           "V = K", "V = F", "V = F - F", "V *= K", "V = clamp(V + F, K, K)",
                           "V = max(min(V, K), K)", "V = F + V * K", "V = abs(F)"}));
    }
    std::string body(const std::string& indent, const std::string& sibling, std::size_t siblings,
                     std::size_t most) {
        std::string text = indent + "enter: " + fill("V = K") + "\n" + indent + "update: |\n";
        for (std::size_t left = random_() % most + 1; left > 0; --left)
            text += indent + "  " + statement() + "\n";
        text += indent + "transitions:\n";
        for (std::size_t left = random_() % most + 1; left > 0; --left) {
            text += indent + "  - " +
                    fill(among({"when: F C K", "when: K C F", "when: F C K and F C K", "when: n C I",
                                "when: F C F", "after: 0.5s", "every: 0.75s"}));
            text += "\n" + indent +
                    (random_() % 6 == 0 ? "    do: " + statement()
                                        : "    to: " + sibling + std::to_string(random_() % siblings)) +
                    "\n";
        }
        return text;
    }

    std::mt19937 random_;
};

std::vector<std::uint32_t> first_agents(const Troop& troop) {
    std::vector<std::uint32_t> words;
    for (const char* const name : {"a", "b", "c"}) {
        const std::vector<float> values = troop.values(name);
        for (std::size_t row = 0; row < handful; ++row)
            words.push_back(std::bit_cast<std::uint32_t>(values[row]));
    }
    for (std::size_t row = 0; row < handful; ++row)
        words.push_back(troop.population.active_states(troop.agents[row])[0].id);
    return words;
}

TEST(TheSizeOfACrowd, ChangesNothingForItsAgents) {
    for (std::uint32_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
        Machine machine(seed);
        const std::string text = machine.write(2 + seed % 4);
        SCOPED_TRACE(text);
        std::array troops{Troop(text, handful), Troop(text, 200), Troop(text, 600)};
        for (int tick = 0; tick < 40 && !HasFailure(); ++tick) {
            const float k = tick % 8 == 0 ? machine.number() : 0;
            for (std::size_t row = 0; row < handful; ++row) {
                const std::array<Value, 3> inputs{machine.number(), machine.number(), machine.whole()};
                for (Troop& troop : troops) {
                    for (std::size_t i = 0; const char* const name : {"x", "y", "n"})
                        troop.set(row, name, inputs[i++]);
                    if (tick == 20 && seed % 2 == 0)
                        *troop.population.set_tick_interval(troop.agents[row], 1 + row % 3);
                }
            }
            for (Troop& troop : troops) {
                if (tick % 8 == 0) *troop.population.set_param("k", k);
                troop.tick(1, tick % 5 == 0 ? 0.1 : 0.25);
            }
            EXPECT_EQ(first_agents(troops[0]), first_agents(troops[1])) << "tick " << tick;
            EXPECT_EQ(first_agents(troops[0]), first_agents(troops[2])) << "tick " << tick;
        }
    }
}

}  // namespace
}  // namespace formic::testing
