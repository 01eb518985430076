// Runs a chart as an SCXML processor would.
#pragma once

#include <fstream>
#include <initializer_list>
#include <iterator>
#include <set>
#include <string>
#include <string_view>

#include <formic/formic.hpp>

#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"

namespace formic::testing {

inline std::string contents(const std::string& path) {
    std::ifstream stream(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

/// The YAML that a chart, which must load, is converted to.
inline std::string as_yaml(SourceText chart) {
    return formats::write_yaml(loader::read_draft(chart).model.value());
}

class Session {
public:
    explicit Session(const Program& program, std::initializer_list<NamedValue> values = {})
        : population_(*world_.add(program)), agent_(*population_.spawn(values)) {
        tick(0);
    }

    void send(std::string_view event, std::initializer_list<NamedValue> fields = {}) {
        *population_.send(agent_, *population_.event(event), fields);
        tick(0);
    }

    void tick(double dt) {
        const Status status = world_.tick(dt);
        for (const LogLine& line : world_.logged()) log_.append(log_.empty() ? "" : "|").append(line.text);
        for (const Emission& emission : world_.emitted()) {
            emitted_.append(emitted_.empty() ? "" : "|").append(emission.event);
            for (const NamedValue& field : emission.fields)
                emitted_ += " " + std::to_string(static_cast<int>(field.value.as<float>().value_or(0)));
        }
        if (!status) log_ += status.error().message();
    }

    void wait(int milliseconds) {
        for (int i = 0; i < milliseconds; ++i) tick(0.001);
    }

    /// The ids of the active atomic states.
    [[nodiscard]] std::set<std::string> configuration() const {
        std::set<std::string> ids;
        for (const StateId state : population_.active_states(agent_)) {
            const std::string path = population_.path(state);
            // An id may have dots: it is what follows the path of the innermost state around it.
            std::size_t start = 0;
            for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
                const auto outer = population_.state(path.substr(start, dot - start));
                if (outer && population_.path(*outer) == path.substr(0, dot)) start = dot + 1;
            }
            ids.insert(path.substr(start));
        }
        return ids;
    }

    [[nodiscard]] bool is_in(std::string_view id) const {
        return population_.is_in(agent_, *population_.state(id));
    }
    [[nodiscard]] bool running() const { return population_.status(agent_) == AgentStatus::Running; }
    [[nodiscard]] Value get(std::string_view name) const { return *population_.get(agent_, name); }
    /// The lines so far, with `|` between them. A fault is among them.
    [[nodiscard]] const std::string& log() const { return log_; }
    /// The same for the events that the host has got, each with its fields as whole numbers.
    [[nodiscard]] const std::string& emitted() const { return emitted_; }

private:
    World world_;
    Population& population_;
    Agent agent_;
    std::string log_;
    std::string emitted_;
};

}  // namespace formic::testing
